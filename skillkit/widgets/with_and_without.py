"""Lesson 1's widget: one question, put to the same model without skills and with them."""

from collections.abc import Callable, Iterable
from typing import Any

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.record import Run
from skillkit.views import html, timeline
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel


class WithAndWithout(Panel):
    def __init__(
        self, skills: Iterable[Callable[..., Any]], question: str, model: Model | None = None
    ) -> None:
        super().__init__(tr("One question, asked twice"))
        self.bare, self.skilled = Agent([], model), Agent(skills, model)
        self.question = self.line(tr("Question"), question, on_enter=self.ask)
        ask = self.button(tr("Ask"), self.ask, button_style="primary")
        self.arrange([self.question, ask], self.screen)
        self.do(self.ask)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.screen.show()
        bare = _column(tr("Without skills"), self.bare.run(question))
        self.screen.show(html.columns(bare, ""))
        skilled = _column(tr("With skills"), self.skilled.run(question))
        self.screen.show(html.columns(bare, skilled))


def _column(title: str, run: Run) -> html.Html:
    return html.join(html.tag("div", html.tag("b", title)), timeline.draw(run))
