"""Lesson 8's widget: which of many skills each way of routing would offer for a question."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.choose.router import Router
from skillkit.choose.tokens import budget
from skillkit.define.skill import Skill, as_skill, skill
from skillkit.views import html
from skillkit.views.charts import bars
from skillkit.views.language import tr
from skillkit.widgets.inputs import Tick
from skillkit.widgets.panel import Panel, Screen


class RouteMap(Panel):
    def __init__(
        self, skills: Iterable[Callable[..., Any]], question: str, model: Model | None = None
    ) -> None:
        super().__init__(tr("Which skills would be offered?"))
        self.skills, self.model = [as_skill(each) for each in skills], model or Model()
        self.routers: dict[tuple[bool, bool, bool], Router] = {}
        self.keywords, self.meaning = Tick(tr("Keywords"), True), Tick(tr("Meaning (a download)"))
        self.domain = Tick(tr("A model picks the domain"))
        self.count = widgets.IntSlider(8, min=1, max=16, description=tr("How many"))
        self.reply = Screen()
        ways = [self.keywords, self.meaning, self.domain, self.count]
        question_row = self.question_row(question, self.route, tr("Route"))
        ask = self.button(tr("Offer these to the model"), self.ask)
        self.watch(self.route, *ways)
        self.arrange(question_row, ways, self.screen, [ask], self.reply)
        self.do(self.route)

    def router(self) -> Router:
        ways = (self.keywords.value, self.meaning.value, self.domain.value)
        keywords, meaning, domain = ways
        if ways not in self.routers:
            skills = self.skills if keywords else [skill(s, keywords=()) for s in self.skills]
            self.routers[ways] = Router(skills, meaning, self.model if domain else None)
        return self.routers[ways]

    def route(self) -> list[Skill]:
        self.reply.show()
        if not (question := self.typed(self.question)):
            return []
        if self.meaning.value or self.domain.value:  # these take time, and may fail
            self.screen.show()
        router = self.router()
        chosen = router.select(question, self.count.value)
        matched = router.matches(question, len(self.skills))
        costs = {"All skills": budget(self.skills).total, "Those chosen": budget(chosen).total}
        key = html.join(_match(tr("a match")), html.badge(tr("only fills up"), "warn"))
        shelves = _shelves(router.skills, chosen, matched)
        self.screen.show(shelves, html.tag("p", key), bars("Tokens, estimated", costs))
        return chosen

    def ask(self) -> None:
        if chosen := self.route():
            self.reply.show(Agent(chosen, self.model, router=False).preview(self.question.value))


def _shelves(skills: list[Skill], chosen: list[Skill], matched: list[Skill]) -> html.Html:
    """Every skill under its domain. A chosen one has its rank."""
    columns: dict[str, list[html.Html]] = {}
    for each in skills:
        name = html.muted(each.name)
        if each in chosen:
            ranked = f"{chosen.index(each) + 1}. {each.name}"
            name = _match(ranked) if each in matched else html.badge(ranked, "warn")
        columns.setdefault(each.domain, []).append(html.tag("div", name))
    shelves = (
        html.tag("div", html.tag("b", domain), *names, style="flex:1 1 170px")
        for domain, names in columns.items()
    )
    return html.tag("div", *shelves, style="display:flex;flex-wrap:wrap;gap:8px;margin:8px 0")


def _match(text: str) -> html.Html:
    return html.tag("b", html.badge(text, "good"))  # bold too, since not everyone sees colour
