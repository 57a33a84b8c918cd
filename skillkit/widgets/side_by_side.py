"""The widgets of lessons 1 and 4: one question, put to two agents."""

from collections.abc import Callable, Iterable
from typing import Any

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.errors import ModelError
from skillkit.record import Json, Run
from skillkit.views import html, timeline
from skillkit.views.formatting import as_json
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel, failure

Functions = Iterable[Callable[..., Any]]


class SideBySide(Panel):
    """It asks each agent in turn, and gives each a column. One's failure doesn't stop the next."""

    def __init__(self, title: str, agents: dict[str, Agent], question: str) -> None:
        super().__init__(title)
        self.agents = agents
        self.arrange(self.question_row(question, self.ask), self.screen)
        self.do(self.ask)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.screen.show()
        runs, errors, columns = list[Run](), list[ModelError](), list[html.Html]()
        for title, agent in self.agents.items():
            heading = html.tag("div", html.tag("b", title))
            try:
                runs.append(agent.run(question))
                columns.append(html.join(heading, self.column(runs[-1])))
            except ModelError as error:
                errors.append(error)
                runs.append(error.run)
                done = timeline.draw(error.run) if error.run.calls else ""
                columns.append(html.join(heading, failure(error), done))
            empty = [html.Html()] * (len(self.agents) - len(runs))
            self.screen.show(html.columns(*columns, *empty), *self.below(runs))
            if runs[-1].status == "stopped":
                return
        is_alike = len(errors) == len(runs) and len(set(map(str, errors))) == 1
        if is_alike and not any(run.calls for run in runs):  # there is nothing to compare
            self.screen.show()
            raise errors[0]

    def column(self, run: Run) -> html.Html:
        return timeline.draw(run)

    def below(self, runs: list[Run]) -> list[html.Html]:
        return []


class WithAndWithout(SideBySide):
    """The same model without skills and with them."""

    def __init__(self, skills: Functions, question: str, model: Model | None = None) -> None:
        agents = {tr("Without skills"): Agent([], model), tr("With skills"): Agent(skills, model)}
        super().__init__(tr("One question, asked twice"), agents, question)


class BothModes(SideBySide):
    """Native and prompt mode, with what went over the wire."""

    def __init__(self, skills: Functions, question: str, model: Model | None = None) -> None:
        skills, modes = list(skills), ("native", "prompt")
        agents = {tr("{mode} mode", mode=mode): Agent(skills, model, mode) for mode in modes}
        super().__init__(tr("One question, in both modes"), agents, question)

    def column(self, run: Run) -> html.Html:
        counts = [
            (number, round_.tokens("prompt") or "?", round_.tokens("completion") or "?")
            for number, round_ in enumerate(run.rounds, 1)
        ]
        tokens = html.table(["Request", "Tokens read", "Tokens written"], counts)
        return html.join(timeline.draw(run), tokens)

    def below(self, runs: list[Run]) -> list[html.Html]:
        return [html.columns(*(_wire(run) for run in runs if run.rounds))]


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
