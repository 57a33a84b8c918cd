"""Lesson 13's widget: walk through a reply token by token, and see what else was likely."""

import ipywidgets as widgets

from skillkit.agent import Agent
from skillkit.views import html, inside, timeline, tokens
from skillkit.views.language import tr
from skillkit.widgets.inputs import Choice
from skillkit.widgets.panel import Panel


class TokenTrail(Panel):
    """The agent's model should ask for `logprobs`. Calls are shown, and not executed."""

    def __init__(self, agent: Agent, question: str) -> None:
        super().__init__(tr("A reply, token by token"))
        self.agent = agent
        asking = self.question_row(question, self.ask)
        self.choice = Choice("tool_choice", {"auto": None, "required": "required", "none": "none"})
        self.watch(self.ask, self.choice)
        self.place = widgets.IntSlider(1, min=1, max=1, description=tr("Token"))
        self.place.layout.margin = "2px 16px"
        self.place.observe(lambda _: self.draw(), "value")
        self.back = self.button(tr("Back"), lambda: self.move(-1), at_once=True, repeats=True)
        self.next = self.button(tr("Next"), lambda: self.move(1), at_once=True, repeats=True)
        self.arrange(asking, self.choice, [self.back, self.next, self.place], self.screen)
        self.do(self.ask)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.run = None
        self.screen.show()
        run = self.agent.preview(question, tool_choice=self.choice.value)
        chances = [step["logprob"] for step in tokens.steps_of(run.rounds[0])] or [0]
        self.place.max = len(chances)
        self.place.value = chances.index(min(chances)) + 1  # the least likely token says most
        self.run = run
        self.draw()

    def move(self, steps: int) -> None:
        self.place.value += steps  # the slider keeps it within bounds

    def draw(self) -> None:
        if not (run := self.run):
            return
        reply = run.rounds[0]
        drawn = tokens.draw(reply, self.place.value - 1)
        if not tokens.steps_of(reply):
            self.screen.show(drawn, run)
            return
        read = [inside.as_html(reply.inside, run.redactor().text)] if reply.inside else []
        self.screen.show(drawn, *read, *map(html.badge, timeline.sources(run)))
