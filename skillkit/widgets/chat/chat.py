"""The playground's chat: a conversation, with controls for its skills, model and test cases."""

import sys
from collections.abc import Callable, Iterable
from concurrent import futures
from contextlib import suppress
from contextvars import ContextVar
from importlib.resources import files
from pathlib import Path
from typing import Any

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.course.code_text import substitute
from skillkit.define.caller import Caller
from skillkit.define.skill import as_skill
from skillkit.errors import DefinitionError
from skillkit.evaluation import Report, add_case, evaluate, load_cases
from skillkit.examples import zh
from skillkit.record import Json
from skillkit.recording import file as recording
from skillkit.respond.context import Context
from skillkit.views import html, language, timeline
from skillkit.views.formatting import call_text
from skillkit.views.language import tr
from skillkit.widgets.chat.controls import Settings, SkillPicker
from skillkit.widgets.chat.conversation import Conversation
from skillkit.widgets.chat.skill_file import SkillFile
from skillkit.widgets.chat.turn import Events, Turn

FIRST_WAIT = 3  # seconds for the first reply. A slower one goes on in the chat, with Stop at hand.
_printing_to: ContextVar[PlaygroundTurn | None] = ContextVar("printing_to", default=None)


class Chat(Conversation):
    """A chat with a model that has your skills.

    Args:
        skills: The skills to begin with, or an `Agent` with its plans, context, store and log.
            `add` and `add_file` bring more skills.
        question: A first message.
        model: The first choice in the list of models.
        instructions: The agent's instructions, to begin with.
        caller: Who is asking, for skills that need a permission.
        cases: The .jsonl file to which evaluation cases are added.
    """

    def __init__(
        self,
        skills: Iterable[Callable[..., Any]] | Agent = (),
        question: str = "",
        model: Model | None = None,
        *,
        instructions: str = "",
        caller: Caller | None = None,
        cases: str | Path = "my_cases.jsonl",
    ) -> None:
        super().__init__(tr("Chat"), caller)
        self.cases, self.picker = Path(cases).absolute(), SkillPicker()
        if isinstance(skills, Agent):
            self.given: Agent | None = skills
            instructions = instructions or skills.instructions
            self.settings = Settings(model or skills.model, skills.mode, instructions)
            self.picker.put("agent", skills.skills)
        else:
            self.given, self.settings = None, Settings(model, "native", instructions)
            self.add(*skills)
        actions = [
            self.button(tr("Ask again"), self.ask_again),
            self.button(tr("Save as an eval case"), self.save_case),
            self.button(tr("Reload files"), lambda: self.picker.reload(retry=True)),
            self.button(tr("New chat"), self.clear),
        ]
        self.arrange(self.settings, self.picker, self.transcript, self.entry, actions, self.screen)
        if question:
            self.ask(question, [])
        if self.following:  # a notebook that is recorded or checked must hold the whole reply
            is_checked = recording.mode() in ("only", "record")
            futures.wait([self.following], None if is_checked else FIRST_WAIT)

    def add(self, *skills: Callable[..., Any]) -> None:
        """Add skills, or replace those of the same names. The conversation goes on."""
        self.picker.put("cell", map(as_skill, skills))

    def add_file(self, path: str | Path) -> None:
        """Use a file's skills, and follow its changes. A missing .py file is started for you."""
        path = Path(path).expanduser().absolute()
        if path.suffix == ".py":
            starter = files("skillkit.examples").joinpath("starter.py").read_text("utf-8")
            if language.current == "zh":
                starter = substitute(starter, zh.TEXT)
            with suppress(FileExistsError), path.open("xb") as file:  # "x" never overwrites
                file.write(starter.encode())
        self.picker.files.setdefault(path, SkillFile(path))
        self.picker.reload(retry=True)

    @property
    def agent(self) -> Agent:
        """An agent with the model, mode, instructions and skills that are chosen now."""
        if self.given and (own := self.given.skills) != self.picker.of("agent"):  # a registry's
            self.picker.put("agent", own, replace=True)
        self.picker.reload()
        chosen, model = self.settings, self.settings.model()
        base = self.given or Agent((), model, context=Context())
        agent = base.with_skills(self.picker.switched_on())
        agent.model, agent.mode = model, chosen.mode.value
        agent.instructions = chosen.instructions.value
        return agent

    def evaluate(self) -> Report:
        """Run the saved cases with the present settings, but none that needs an unticked skill."""
        agent, cases = self.agent, load_cases(self.cases)
        unticked = self.picker.skills().keys() - {skill.name for skill in agent.skills}
        kept = [case for case in cases if not case.skills & unticked]
        if left_out := len(cases) - len(kept):
            names = ", ".join(sorted(unticked & {name for case in cases for name in case.skills}))
            words = {"count": left_out, "names": names}
            note = tr("Cases left out: {count}. To run them, tick {names} in the chat.", **words)
            if not kept:
                raise DefinitionError(note)
            print(note)
        return evaluate(agent, kept, caller=self.caller)

    def agent_for_turn(self) -> Agent:
        return self.agent

    def new_turn(self, question: str, history: list[Json]) -> Turn:
        return PlaygroundTurn(question, history)

    def ask_again(self) -> None:
        """Ask the last question again. The first reply stays visible, for comparison."""
        if turn := self._last_turn():
            self.ask(turn.question, turn.before)
            _remark(turn, tr("Asked again below. The model no longer sees this reply."))

    def save_case(self) -> None:
        if not (turn := self.turn) or turn.busy:  # a call that waits for approval can be saved
            self._last_turn()
        elif turn.saved or not turn.run:
            self.screen.show(tr("It is saved already.") if turn.saved else tr("Nothing to save."))
        else:
            case, turn.saved = add_case(self.cases, turn.run), True
            calls = ", ".join(
                call_text(call["name"], call.get("arguments") or call.get("with", {}))
                for call in case.calls
            )
            words = {"file": self.cases.name, "calls": calls or tr("no call")}
            _remark(turn, tr("Saved in {file}. The case expects {calls}.", **words))
            self.scroll_down()

    def _last_turn(self) -> Turn | None:
        if not self.turn:
            self.screen.show(tr("Type a question first."))
        return self.turn if self.turn and self.is_free() else None


def _remark(turn: Turn, remark: str) -> None:
    turn.remark = f"{turn.remark}\n{remark}".strip()
    turn.draw()


class PlaygroundTurn(Turn):
    """It also shows what its skills print. From their threads, that would reach no cell."""

    def read(self, start: Callable[[], Events]) -> None:
        if not isinstance(sys.stdout, Stdout):
            sys.stdout = Stdout(sys.stdout)
        _printing_to.set(self)  # each skill's thread inherits it
        super().read(start)

    def printed(self, text: str) -> None:
        if not (self.parts and isinstance(step := self.parts[-1], timeline.Step)):
            self.parts.append(step := timeline.Step(tr("Printed"), ""))
        step.text += text if len(step.text) < html.LONGEST else ""


class Stdout:
    """Passes on all but what is printed inside a turn."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> Any:
        if not (turn := _printing_to.get()):
            return self.stream.write(text)
        turn.printed(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)
