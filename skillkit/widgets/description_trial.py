"""Lesson 11's widget: reword one skill's description, and see which cases it wins and loses."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.define.skill import as_skill, skill
from skillkit.evaluation import Report, compare, evaluate
from skillkit.evaluation.report import Outcome
from skillkit.views import html
from skillkit.views.formatting import call_text
from skillkit.views.language import tr
from skillkit.widgets.inputs import Choice
from skillkit.widgets.panel import Panel
from skillkit.workers import raise_if_stopped


class DescriptionTrial(Panel):
    """`before` is the report of `skills` as they are. Its cases are asked again."""

    def __init__(
        self,
        skills: Iterable[Callable[..., Any]],
        before: Report,
        name: str,
        description: str,
        model: Model | None = None,
    ) -> None:
        super().__init__(tr("Put a description on trial"))
        self.skills = {each.name: each for each in map(as_skill, skills)}
        self.before, self.model = before, model or Model()
        self.name = Choice(tr("Skill"), {each: each for each in self.skills}, name)
        self.description = self.line(tr("Description"), description, on_enter=self.trial)
        start = self.button(tr("Evaluate"), self.trial, button_style="primary")
        self.watch(self.show_original, self.name)
        self.arrange(self.name, [self.description, start], self.screen)
        self.do(self.trial)

    def show_original(self) -> None:
        self.description.write(self.skills[self.name.value].description)

    def trial(self) -> None:
        name, description = self.name.value, self.description.value.strip()
        reworded = self.skills | {name: skill(self.skills[name], description=description)}
        agent = Agent(reworded.values(), self.model)
        after = Report(self.before.name, [])
        title = html.tag("p", html.code(f"{name}: {description}"))
        for outcome in self.before.scored:  # one at a time, to show progress and to stop
            self.screen.show(title, self.table(after))
            outcomes = evaluate(agent, [outcome.case]).outcomes
            raise_if_stopped()  # a case that was cut short is not a wrong answer
            after.outcomes += outcomes
        result = compare(self.before, after)
        figures = tr(
            "Exact match went from {before:.0%} to {after:.0%}, a change of {change}.",
            before=result.before.exact.value,
            after=result.after.exact.value,
            change=result.exact,
        )
        self.screen.show(title, self.table(after), html.box(figures, " ", result.verdict))

    def table(self, after: Report) -> html.Html:
        pairs = zip_longest(self.before.scored, after.outcomes)
        rows = (
            [old.redactor().text(old.case.question), _mark(old), _mark(new) if new else "…"]
            for old, new in pairs
        )
        return html.table(["Question", "Before", "After"], rows)


def _mark(outcome: Outcome) -> html.Html:
    hide = outcome.redactor().data
    calls = [call_text(c["name"], hide(c["arguments"])) for c in outcome.calls if c["ran"]]
    verdict = html.badge(tr("right"), "good") if outcome.exact else html.badge(tr("wrong"), "bad")
    return html.join(verdict, html.code(", ".join(calls)) if calls else tr("(no call)"))
