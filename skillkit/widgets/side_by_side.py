"""The widgets of lessons 1 and 4: one question, put to two agents."""

from collections.abc import Callable, Iterable
from typing import Any

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.record import Json, Run
from skillkit.views import html, timeline
from skillkit.views.formatting import as_json
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel

Functions = Iterable[Callable[..., Any]]


class SideBySide(Panel):
    """It asks each agent in turn. A subclass draws the runs that have ended so far."""

    def __init__(self, title: str, agents: list[Agent], question: str) -> None:
        super().__init__(title)
        self.agents = agents
        self.arrange(self.question_row(question, self.ask), self.screen)
        self.do(self.ask)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.screen.show()
        runs: list[Run] = []
        for agent in self.agents:
            runs.append(agent.run(question))
            self.draw(runs)

    def draw(self, runs: list[Run]) -> None:
        raise NotImplementedError


class WithAndWithout(SideBySide):
    """The same model without skills and with them."""

    def __init__(self, skills: Functions, question: str, model: Model | None = None) -> None:
        agents = [Agent([], model), Agent(skills, model)]
        super().__init__(tr("One question, asked twice"), agents, question)

    def draw(self, runs: list[Run]) -> None:
        bare, *skilled = map(_titled, [tr("Without skills"), tr("With skills")], runs)
        self.screen.show(html.columns(bare, *skilled or [html.Html()]))


class BothModes(SideBySide):
    """Native and prompt mode, with what went over the wire."""

    def __init__(self, skills: Functions, question: str, model: Model | None = None) -> None:
        skills = list(skills)
        agents = [Agent(skills, model, mode) for mode in ("native", "prompt")]
        super().__init__(tr("One question, in both modes"), agents, question)

    def draw(self, runs: list[Run]) -> None:
        self.screen.show(html.columns(*map(_outcome, runs)), html.columns(*map(_wire, runs)))


def _titled(title: str, run: Run) -> html.Html:
    return html.join(html.tag("div", html.tag("b", title)), timeline.draw(run))


def _outcome(run: Run) -> html.Html:
    counts = [
        (number, round_.tokens("prompt") or "?", round_.tokens("completion") or "?")
        for number, round_ in enumerate(run.rounds, 1)
    ]
    tokens = html.table(["Request", "Tokens read", "Tokens written"], counts)
    return html.join(_titled(tr("{mode} mode", mode=run.mode), run), tokens)


def _wire(run: Run) -> html.Html:
    """The last request, which holds the whole conversation."""
    request = run.rounds[-1].request
    steps = [_message(message) for message in request["messages"]]
    if "tools" in request:
        steps.insert(0, timeline.Step("tools", as_json(request["tools"]), is_data=True))
    title = html.tag("b", tr("The last request in {mode} mode", mode=run.mode))
    drawn = html.join(html.tag("div", title), *map(timeline.draw_step, steps))
    return html.redacted(drawn, run.redactor().known_values)


def _message(message: Json) -> timeline.Step:
    fields = {key: value for key, value in message.items() if key != "role" and value}
    lines = (f"{key}: {as_json(value)}" for key, value in fields.items())
    text = fields["content"] if fields.keys() == {"content"} else "\n".join(lines)
    tone: html.Tone = "model" if message["role"] == "assistant" else "plain"
    return timeline.Step(message["role"], text, tone, is_data=True)
