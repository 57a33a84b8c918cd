"""Lesson 15's widget: choose how sure a tuned model must be, and see which questions it keeps."""

import ipywidgets as widgets

from skillkit.agent import Agent
from skillkit.evaluation import Report
from skillkit.local.tuned import from_text
from skillkit.record import Json
from skillkit.views import html
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel, Screen


class ConfidenceDial(Panel):
    """`agent` has a tuned model with no partner and `min_confidence=0`, and `report` is its own."""

    def __init__(self, agent: Agent, report: Report, question: str) -> None:
        super().__init__(tr("How sure is sure enough?"))
        self.agent, self.reply = agent, Screen()
        self.cases = [(each, self.inside(each.case.question)) for each in report.scored]
        self.least = widgets.IntSlider(90, min=0, max=100, description=tr("At least %"))
        self.least.layout.width = "95%"
        self.watch(self.draw, self.least)
        self.arrange(self.question_row(question, self.ask), self.reply, self.least, self.screen)
        self.do(self.ask)
        self.draw()

    def inside(self, question: str) -> Json:
        return self.agent.preview(question).rounds[0].inside

    def keeps(self, inside: Json) -> bool:
        calls = [] if inside["cut_off"] else from_text(inside["output"])
        is_whole = calls and not any(None in call["arguments"].values() for call in calls)
        return bool(is_whole and inside["confidence"] >= self.least.value / 100)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.reply.show()
        if not (inside := self.inside(question)):
            self.reply.show(html.box(tr("It hands this over without reading it."), tone="warn"))
            return
        sure = tr("{confidence:.1%} sure", confidence=inside["confidence"])
        self.reply.show(html.box(html.code(inside["output"]), " ", html.badge(sure), tone="model"))

    def draw(self) -> None:
        rows, kept = [], []
        for outcome, inside in self.cases:
            verdict = html.badge(tr("handed over"))
            if self.keeps(inside):
                kept.append(outcome.exact)
                right, wrong = html.badge(tr("right"), "good"), html.badge(tr("wrong"), "bad")
                verdict = right if outcome.exact else wrong
            wrote = html.code(inside["output"])
            rows.append([outcome.case.question, wrote, f"{inside['confidence']:.1%}", verdict])
        counts = {"kept": len(kept), "wrong": kept.count(False), "others": len(rows) - len(kept)}
        total = tr("Kept: {kept}. Wrong among those: {wrong}. Handed over: {others}.", **counts)
        table = html.table(["Question", "It wrote", "Confidence", ""], rows)
        self.screen.show(html.tag("div", html.box(total), role="status"), table)
