"""A chat with a model that has your skills."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.define.caller import Caller
from skillkit.define.collection import Skills
from skillkit.define.skill import as_skill
from skillkit.evaluation.cases import add_case
from skillkit.record import Call, Event, Json, Run
from skillkit.respond.context import Context
from skillkit.views import html
from skillkit.views.formatting import call_text
from skillkit.views.language import tr
from skillkit.widgets.chat.controls import Settings, SkillPicker
from skillkit.widgets.chat.turn import Turn
from skillkit.widgets.panel import Panel, Screen

LAST_KEYS = 0.1  # seconds: Enter can reach the kernel ahead of the letters typed just before it
# A reversed column stays scrolled to its end as it grows, unless the reader has scrolled up.
WINDOW = {"flex": "1 1 0", "flex_flow": "column-reverse", "overflow": "hidden auto"}


class Chat(Panel):
    """Its actions are all quick: a turn runs on threads of its own.

    Args:
        skills: The skills to begin with. `add` and `add_file` bring more.
        question: A first message, which is answered before the chat is shown.
        model: The first choice in the list of models.
        instructions: The agent's instructions, to begin with.
        caller: Who is asking, for skills that need a permission.
        cases: The .jsonl file to which evaluation cases are added.
    """

    def __init__(
        self,
        skills: Iterable[Callable[..., Any]] = (),
        question: str = "",
        model: Model | None = None,
        *,
        instructions: str = "",
        caller: Caller | None = None,
        cases: str | Path = "my_cases.jsonl",
    ) -> None:
        super().__init__(tr("Chat"))
        self.caller, self.cases = caller, Path(cases).absolute()
        self.settings, self.picker = Settings(model or Model(), instructions), SkillPicker()
        self.turns = widgets.VBox(layout={"flex": "1 0 auto", "padding": "0 6px"})
        self.approval = widgets.VBox(layout={"flex": "0 0 auto"})
        self.message = self.line(tr("Message"), "", on_enter=self.send)
        self.message.placeholder = tr("Type here, and press Enter")
        self._following: Future[None] | None = None
        send = self.button(tr("Send"), self.send, button_style="primary")
        rule = f"1px solid {html.colour('plain', 0.3)}"
        # The height is fixed, so that the message box never moves.
        middle = widgets.VBox(
            [widgets.Box([self.turns], layout=WINDOW), self.approval],
            layout={
                "height": "460px",
                "border_top": rule,
                "border_bottom": rule,
                "margin": "6px 0",
            },
        )
        self.arrange(
            self.settings,
            self.picker,
            middle,
            [self.message, send, self.button(tr("Stop"), self.stop, at_once=True)],
            [
                self.button(tr("Ask again"), self.ask_again),
                self.button(tr("Save as an eval case"), self.save_case),
                self.button(tr("Reload files"), self.picker.reload),
                self.button(tr("New chat"), self.clear),
            ],
            self.screen,
        )
        self.add(*skills)
        if question:
            self.do(partial(self._ask, question, []))
        if self._following:
            self._following.result()

    def add(self, *skills: Callable[..., Any]) -> None:
        """Add skills, or replace those of the same names. The conversation goes on."""
        self.picker.from_cells |= {each.name: each for each in map(as_skill, skills)}
        self.picker.draw()

    def add_file(self, path: str | Path) -> None:
        """Use a file's skills, and follow its changes. A missing .py file is started for you."""
        path = Path(path).expanduser().absolute()
        if path.suffix == ".py":
            starter = files("skillkit.examples").joinpath("starter.py").read_bytes()
            with suppress(FileExistsError), path.open("xb") as file:  # "x" never overwrites
                file.write(starter)
        self.picker.from_files.setdefault(path, Skills())
        self.picker.reload()

    @property
    def agent(self) -> Agent:
        """An agent with the model, mode, instructions and skills that are chosen now."""
        self.picker.reload()
        chosen = self.settings
        model, mode, instructions = chosen.model(), chosen.mode.value, chosen.instructions.value
        return Agent(self.picker.switched_on(), model, mode, instructions, context=Context())

    @property
    def runs(self) -> list[Run]:
        """The record of each turn."""
        return [turn.run for turn in self.turns.children if turn.run]

    @property
    def turn(self) -> Turn | None:
        return self.turns.children[-1] if self.turns.children else None

    def send(self) -> None:
        time.sleep(LAST_KEYS)
        if (question := self.message.value.strip()) and self._is_free():
            self._ask(question, self.turn.history if self.turn else [])
            self.message.value = ""

    def ask_again(self) -> None:
        """Ask the last question again. The first reply stays visible, for comparison."""
        if turn := self._last_turn():
            self._ask(turn.question, turn.before)
            self._remark(turn, tr("Asked again below. The model no longer sees this reply."))

    def stop(self) -> None:
        self.screen.show()
        if (turn := self.turn) and (turn.busy or turn.pending):
            turn.stop.set()
            self.approval.children = []
            turn.draw()

    def clear(self) -> None:
        self.stop()
        self.turns.children = []

    def save_case(self) -> None:
        if not (turn := self._last_turn()):
            return
        if turn.saved or not turn.run:
            self.screen.show(tr("It is saved already.") if turn.saved else tr("Nothing to save."))
            return
        case, turn.saved = add_case(self.cases, turn.run), True
        calls = ", ".join(call_text(call["name"], call["arguments"]) for call in case.calls)
        words = {"file": self.cases.name, "calls": calls or tr("no call")}
        self._remark(turn, tr("Saved in {file}. The case expects {calls}.", **words))

    def wait(self, seconds: float = 30) -> None:
        super().wait(seconds)
        if self._following:
            self._following.result(seconds)

    def _ask(self, question: str, history: list[Json]) -> None:
        turn = Turn(self.agent, question, history)
        self.turns.children += (turn,)
        events = turn.agent.stream(question, history=history, caller=self.caller, stop=turn.stop)
        self._follow(turn, events)

    def _follow(self, turn: Turn, events: Iterator[Event | Run]) -> None:
        self.screen.show()
        self.approval.children = []
        self._following = turn.follow(events, then=partial(self._ask_approval, turn))

    def _ask_approval(self, turn: Turn) -> None:
        self.screen.show()
        if not (call := turn.pending):
            return
        request = Screen(layout={"max_height": "260px", "overflow": "auto"})
        title = html.tag("b", tr("Run {name} with these arguments?", name=call.name))
        asked = html.box(title, html.block(call.arguments), tone="warn")
        request.show(html.tag("div", asked, role="status"))
        # The buttons belong to this one call, so a late click can't approve the next.
        decide = partial(self._decide, turn, call)
        yes = self.button(tr("Approve"), partial(decide, True), button_style="success")
        no = self.button(tr("Decline"), partial(decide, False))
        if turn.run and any(earlier.decision for earlier in turn.run.calls):
            self.hold(yes, no)  # they appear where the last click was
        self.run = turn.run
        self.approval.children = [request, widgets.HBox([yes, no])]

    def _decide(self, turn: Turn, call: Call, approve: bool) -> None:
        if turn.run and turn.pending is call:
            events = turn.agent.stream_resumed(turn.run, approve, call=call.id, stop=turn.stop)
            self._follow(turn, events)

    def _is_free(self) -> bool:
        if self.turn and self.turn.busy:
            self.screen.show(tr("Wait for the reply, or press Stop."))
        elif self.turn and self.turn.pending:
            self.screen.show(tr("Approve or decline the call first."))
        else:
            self.screen.show()
            return True
        return False

    def _last_turn(self) -> Turn | None:
        if not self.turn:
            self.screen.show(tr("Type a question first."))
        return self.turn if self.turn and self._is_free() else None

    def _remark(self, turn: Turn, remark: str) -> None:
        turn.remark = f"{turn.remark}\n{remark}".strip()
        turn.draw()
