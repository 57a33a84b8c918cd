"""Lesson 7's widget: step forward and back through a run, message by message."""

import ipywidgets as widgets

from skillkit.agent import Agent
from skillkit.record import Json, Run
from skillkit.views import html, timeline
from skillkit.views.formatting import clip
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel

TONES: dict[str, html.Tone] = {"assistant": "model", "tool": "good"}


class Stepper(Panel):
    """It opens on message number `start`."""

    def __init__(self, agent: Agent, question: str, start: int = 1) -> None:
        super().__init__(tr("A run, message by message"))
        self.agent = agent
        self.question = self.line(tr("Question"), question, on_enter=self.ask)
        self.place = widgets.IntSlider(1, min=1, max=1, description=tr("Message"))
        self.place.layout.margin = "2px 16px"
        self.back = self.button(tr("Back"), lambda: self.move(-1), at_once=True, repeats=True)
        self.next = self.button(
            tr("Next"), lambda: self.move(1), at_once=True, repeats=True, button_style="primary"
        )
        self.place.observe(lambda _: self.draw(), "value")
        ask = self.button(tr("Ask"), self.ask)
        self.arrange([self.question, ask], [self.back, self.next, self.place], self.screen)
        self.do(self.ask)
        self.place.value = start

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.run = None
        self.place.max = 1
        self.screen.show()
        self.run = self.agent.run(question)
        self.place.max = len(self.run.messages)
        self.draw()

    def move(self, steps: int) -> None:
        self.place.value += steps  # the slider keeps it within bounds

    def draw(self) -> None:
        if not (run := self.run):
            return
        shown = run.messages[: self.place.value]
        count = tr("Message {number} of {count}", number=len(shown), count=len(run.messages))
        about = html.tag("div", html.tag("b", count), " · ", explain(shown, run), role="status")
        rows = [_row(n, message, _is_added(shown[:n], run)) for n, message in enumerate(shown, 1)]
        earlier = html.tag("div", *rows[:-1], style="opacity:0.7")
        whole = html.box(html.block(shown[-1]))
        steps = html.columns(html.join(earlier, rows[-1]), whole)
        ending = map(timeline.draw_step, timeline.ending(run))
        self.screen.show(about, *ending, steps, timeline.footer(run))


def _replies(messages: list[Json]) -> int:
    return sum(message["role"] == "assistant" for message in messages)


def _is_added(messages: list[Json], run: Run) -> bool:
    """Whether the last message stands in the model's place, though no request brought it."""
    return messages[-1]["role"] == "assistant" and _replies(messages) > len(run.rounds)


def explain(messages: list[Json], run: Run) -> str:
    """Who wrote the last of these messages, and why."""
    *before, last = messages
    if last["role"] == "tool":
        number, name = next(
            (number, call["function"]["name"])
            for number, message in enumerate(before, 1)
            for call in message.get("tool_calls") or ()
            if call["id"] == last["tool_call_id"]
        )
        return tr(
            "Your program answers the call to {name} in message {number}, under the same id.",
            name=name,
            number=number,
        )
    if last["role"] != "assistant":
        return tr("The user asks. So far, this is the whole conversation.")
    if _is_added(messages, run):
        return tr("No request was made for this one. skillkit wrote it, to close the run.")
    request = _replies(messages)
    if run.status == "round_limit" and request == len(run.rounds):
        return tr(
            "The rounds are used up, so request {number} asked for words and offered no skills.",
            number=request,
        )
    if last.get("tool_calls"):
        return tr(
            "Request {number} sent all that came before. The model replies with calls, "
            "and each is owed a result.",
            number=request,
        )
    return tr(
        "Request {number} sent all that came before. The reply has no call, so the loop ends.",
        number=request,
    )


def _row(number: int, message: Json, is_added: bool) -> html.Html:
    lines = [html.tag("b", f"{number}. {message['role']}")]
    if is_added:
        lines.append(html.badge(tr("written by skillkit"), "warn"))
    if message["role"] == "tool":
        lines += [html.muted(message["tool_call_id"]), html.code(clip(message["content"], 300))]
    elif message.get("content"):
        lines.append(html.prose(message["content"]))
    for call in message.get("tool_calls") or ():
        written = f"{call['function']['name']} {call['function']['arguments']}"
        lines += [html.muted(call["id"]), html.code(written)]
    tone = "warn" if is_added else TONES.get(message["role"], "plain")
    return html.box(*(html.tag("div", line) for line in lines), tone=tone)
