"""Lesson 7's widget: step forward and back through a run, message by message."""

import ipywidgets as widgets

from skillkit.agent import Agent
from skillkit.record import Json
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
        self.messages: list[Json] = []
        self.source = html.Html()
        self.question = self.line(tr("Question"), question, on_enter=self.ask)
        self.place = widgets.IntSlider(1, min=1, max=1, description=tr("Message"))
        self.place.layout.margin = "2px 16px"
        self.back = self.button(tr("Back"), lambda: self.move(-1), at_once=True)
        self.next = self.button(
            tr("Next"), lambda: self.move(1), at_once=True, button_style="primary"
        )
        self.place.observe(lambda _: self.draw(), "value")
        ask = self.button(tr("Ask"), self.ask)
        self.arrange([self.question, ask], [self.back, self.next, self.place], self.screen)
        self.do(self.ask)
        self.place.value = start

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        run = self.run = self.agent.run(question)
        self.place.value = 1
        self.messages, self.source = run.messages, timeline.footer(run)
        self.place.max = len(run.messages)
        self.draw()

    def move(self, steps: int) -> None:
        self.place.value += steps  # the slider keeps it within bounds

    def draw(self) -> None:
        if not (shown := self.messages[: self.place.value]):
            return
        count = tr("Message {number} of {count}", number=len(shown), count=len(self.messages))
        about = html.tag("div", html.tag("b", count), " · ", explain(shown), role="status")
        rows = [_row(number, message) for number, message in enumerate(shown, 1)]
        earlier = html.tag("div", *rows[:-1], style="opacity:0.7")
        whole = html.box(html.block(shown[-1]))
        self.screen.show(about, html.columns(html.join(earlier, rows[-1]), whole), self.source)


def explain(messages: list[Json]) -> str:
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
    request = sum(message["role"] == "assistant" for message in messages)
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


def _row(number: int, message: Json) -> html.Html:
    lines = [html.tag("b", f"{number}. {message['role']}")]
    if message["role"] == "tool":
        lines += [html.muted(message["tool_call_id"]), html.code(clip(message["content"], 300))]
    elif message.get("content"):
        lines.append(html.prose(message["content"]))
    for call in message.get("tool_calls") or ():
        written = f"{call['function']['name']} {call['function']['arguments']}"
        lines += [html.muted(call["id"]), html.code(written)]
    tone = TONES.get(message["role"], "plain")
    return html.box(*(html.tag("div", line) for line in lines), tone=tone)
