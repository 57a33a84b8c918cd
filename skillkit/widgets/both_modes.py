"""Lesson 4's widget: one question in native and in prompt mode, with what went over the wire."""

from collections.abc import Callable, Iterable
from typing import Any

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.record import Json, Run
from skillkit.views import html, timeline
from skillkit.views.formatting import as_json
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel


class BothModes(Panel):
    def __init__(
        self, skills: Iterable[Callable[..., Any]], question: str, model: Model | None = None
    ) -> None:
        super().__init__(tr("One question, in both modes"))
        skills = list(skills)
        self.agents = [Agent(skills, model, mode) for mode in ("native", "prompt")]
        self.question = self.line(tr("Question"), question, on_enter=self.ask)
        ask = self.button(tr("Ask"), self.ask, button_style="primary")
        self.arrange([self.question, ask], self.screen)
        self.do(self.ask)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.screen.show()
        runs: list[Run] = []
        for agent in self.agents:
            runs.append(agent.run(question))
            self.screen.show(html.columns(*map(_outcome, runs)), html.columns(*map(_wire, runs)))


def _outcome(run: Run) -> html.Html:
    title = html.tag("div", html.tag("b", tr("{mode} mode", mode=run.mode)))
    counts = [
        (number, round_.tokens("prompt") or "?", round_.tokens("completion") or "?")
        for number, round_ in enumerate(run.rounds, 1)
    ]
    tokens = html.table(["Request", "Tokens read", "Tokens written"], counts)
    return html.join(title, timeline.draw(run), tokens)


def _wire(run: Run) -> html.Html:
    """The last request, which holds the whole conversation."""
    request = run.rounds[-1].request
    steps = [_message(message) for message in request["messages"]]
    if "tools" in request:
        steps.insert(0, timeline.Step("tools", as_json(request["tools"]), is_data=True))
    title = html.tag("b", tr("The last request in {mode} mode", mode=run.mode))
    return html.join(html.tag("div", title), *map(timeline.draw_step, steps))


def _message(message: Json) -> timeline.Step:
    fields = {key: value for key, value in message.items() if key != "role" and value}
    lines = (f"{key}: {as_json(value)}" for key, value in fields.items())
    text = fields["content"] if fields.keys() == {"content"} else "\n".join(lines)
    tone: html.Tone = "model" if message["role"] == "assistant" else "plain"
    return timeline.Step(message["role"], text, tone, is_data=True)
