"""Lesson 10's widget: a run pauses, and a person's button lets the call through or not."""

from collections.abc import Sequence
from copy import copy
from functools import partial

from skillkit.agent import Agent
from skillkit.define.caller import Caller
from skillkit.record import Call, Run
from skillkit.views import html
from skillkit.views.formatting import as_json, call_text
from skillkit.views.language import tr
from skillkit.widgets.inputs import Choice
from skillkit.widgets.panel import Panel


class ApprovalDesk(Panel):
    """`ledger` is the list that the agent's skills write to, so it shows what was really done."""

    def __init__(
        self, agent: Agent, question: str, callers: Sequence[Caller], ledger: Sequence[object]
    ) -> None:
        super().__init__(tr("The approval desk"))
        self.agent, self.ledger = copy(agent), ledger
        self.agent.observers = [*agent.observers, self.follow]
        self.undecided: Run | None = None
        self.question = self.line(tr("Question"), question, on_enter=self.ask)
        self.caller = Choice(tr("Caller"), {caller.id: caller for caller in callers})
        self.watch(self.clear, self.caller)
        self.approve = self.button(
            tr("Approve"), lambda: self.decide(True), at_once=True, button_style="primary"
        )
        self.decline = self.button(tr("Decline"), lambda: self.decide(False), at_once=True)
        ask = self.button(tr("Ask"), self.ask)
        self.arrange(self.caller, [self.question, ask], self.screen, [self.approve, self.decline])
        self.do(self.ask)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.clear()
        try:
            self.agent.run(question, caller=self.caller.value)
        finally:
            self.draw()

    def follow(self, run: Run, call: Call | None) -> None:
        """Show each call once it is done: the model may take minutes to say so, or fail."""
        self.run = run
        if call:
            self.draw()

    def clear(self) -> None:
        """A waiting call belongs to the caller who asked, and goes when another is chosen."""
        self.run = None
        self.draw()

    def decide(self, approve: bool) -> None:
        """A click decides the call on the screen, and never one that comes after it."""
        run, self.undecided = self.undecided, None
        if run:
            self.later(partial(self.resume, run, approve, run.pending[0].id))

    def resume(self, run: Run, approve: bool, call_id: str) -> None:
        if run is not self.run:  # it was cleared just before the click
            return
        try:
            self.agent.resume(run, approve, call=call_id)
        finally:
            if run.status == "paused":
                self.hold(self.approve, self.decline)
            self.draw()

    def draw(self) -> None:
        run = self.run
        self.undecided = run if run and run.status == "paused" else None
        if self.undecided:
            call = self.undecided.pending[0]
            wanted = html.code(call_text(call.name, call.arguments))
            status = html.box(html.tag("b", tr("Your decision:")), " ", wanted, tone="warn")
        else:
            status = html.box(tr("No call is waiting."))
        done = html.tag("div", tr("Really done so far:"), " ", html.code(as_json(self.ledger)))
        self.screen.show(run or "", done, html.tag("div", status, role="status"))
