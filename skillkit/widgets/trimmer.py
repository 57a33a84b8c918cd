"""Lesson 9's widget: shrink a conversation's budget, and see what the model is still sent."""

from collections.abc import Callable

import ipywidgets as widgets

from skillkit.record import Json
from skillkit.respond.context import Context, size
from skillkit.views import html
from skillkit.views.formatting import clip
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel

Trim = Callable[[list[Json], int], list[Json]]


class Trimmer(Panel):
    """`by_hand(messages, budget)` is the reader's own way, shown beside a Context's."""

    def __init__(self, messages: list[Json], by_hand: Trim, budget: int) -> None:
        super().__init__(tr("What still fits?"))
        self.messages, self.by_hand = messages, by_hand
        most = max(budget, size(messages)) // 50 * 50 + 50
        self.budget = widgets.IntSlider(budget, min=50, max=most, step=50, description=tr("Budget"))
        self.budget.layout.width = "95%"
        self.watch(self.draw, self.budget)
        self.arrange(self.budget, self.screen)
        self.do(self.draw)

    def draw(self) -> None:
        budget = self.budget.value
        mine = self._column(tr("By hand"), self.by_hand(list(self.messages), budget))
        fitted = self._column("Context", Context(max_tokens=budget).fit(self.messages))
        self.screen.show(html.columns(mine, fitted))

    def _column(self, title: str, sent: list[Json]) -> html.Html:
        count = tr("{count:,} tokens", count=size(sent))
        faults = [html.badge(fault, "bad") for fault in find_faults(self.messages, sent)]
        verdict = faults or [html.badge(tr("goal kept, calls paired"), "good")]
        if size(sent) > self.budget.value:
            verdict.append(html.badge(tr("over the budget"), "warn"))
        heading = html.tag("div", html.tag("b", title), " ", html.muted(count), " ", *verdict)
        return html.join(heading, *(_row(m, is_note=m not in self.messages) for m in sent))


def find_faults(whole: list[Json], sent: list[Json]) -> list[str]:
    asked = {call["id"] for message in sent for call in message.get("tool_calls") or ()}
    answered = {message["tool_call_id"] for message in sent if message["role"] == "tool"}
    faults = [] if whole[0] in sent else [tr("the goal is lost")]
    if asked != answered:
        faults.append(tr("a call and its result are parted"))
    return faults


def _row(message: Json, is_note: bool) -> html.Html:
    called = [call["function"] for call in message.get("tool_calls") or ()]
    text = message.get("content") or " ".join(f"{f['name']} {f['arguments']}" for f in called)
    tones: dict[str, html.Tone] = {"assistant": "model", "tool": "good"}
    tone = "warn" if is_note else tones.get(message["role"], "plain")
    return html.box(html.tag("b", message["role"]), " ", html.code(clip(text, 600)), tone=tone)
