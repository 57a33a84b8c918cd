"""All that one run works with. The loop, the checks and the executor each get this one object."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from skillkit.ask.model import Model
from skillkit.ask.modes import ToolChoice
from skillkit.choose.plans import Plan
from skillkit.choose.toolset import Toolset
from skillkit.define.skill import Skill
from skillkit.record import Call, Json, Run
from skillkit.respond.context import Context
from skillkit.store import Store
from skillkit.workers import POLL_SECONDS, Stop, Task, in_thread, running_writes

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

    from skillkit.define.collection import Skills

Observer = Callable[[Run, Call | None], None]  # told of each call's outcome, then of the run's end
HandOver = Callable[[Run, Call], str]  # passes a call to a person, and returns the run's answer
_in_progress: set[RunState] = set()


@dataclass(eq=False)
class RunState:
    """One run in progress. Each run has its own state, so one agent serves many users."""

    run: Run
    skills: dict[str, Skill]  # the user's own
    history: list[Call] = field(default_factory=list)  # the calls of earlier turns
    built_in: dict[str, Skill] = field(default_factory=dict)  # a search, or a reader of results
    stop: Stop = field(default_factory=Stop)
    timed_out_write: Task | None = None
    # For a composite's parts: the calls of the run around it.
    outer_calls: list[Call] | None = None

    # The agent's settings. `execute()` and composites ask no model, so they leave most unset.
    model: Model = None  # type: ignore[assignment]
    toolset: Toolset = None  # type: ignore[assignment]
    instructions: str = ""
    max_rounds: int = 0
    plans: Sequence[Plan] = ()
    grounding: bool | None = False  # `Agent(guards=...)`
    context: Context | None = None
    pool: Executor | None = None
    observers: Sequence[Observer] = ()
    hand_over: HandOver | None = None
    store: Store = field(default_factory=Store)

    # How this run was asked for.
    tool_choice: ToolChoice = None
    streaming: bool = False
    proposing: bool = False
    event_loop: AbstractEventLoop | None = None  # the caller's, for async skills

    @contextmanager
    def in_progress(self) -> Iterator[None]:
        _in_progress.add(self)
        try:
            yield
        finally:
            _in_progress.remove(self)

    def skill_named(self, name: str) -> Skill | None:
        return self.skills.get(name) or self.built_in.get(name)

    def note_sensitive(self, calls: list[Call]) -> None:
        """Note which fields to redact, before anything about these calls is logged."""
        for call in calls:
            if (skill := self.skills.get(call.name)) and skill.sensitive:
                # A secret is still a secret when the model gets its field's name wrong.
                misnamed = set(call.arguments) - set(skill.parameters["properties"])
                call.sensitive = (*skill.sensitive, *sorted(misnamed))
                self.run.sensitive = tuple(sorted({*self.run.sensitive, *call.sensitive}))

    def notify(self, call: Call | None) -> None:
        """Tell the observers of a call's outcome, or with None of the run's end."""
        for observe in self.observers:
            observe(self.run, call)

    def notify_step(
        self, step: Literal["decision", "start", "late"], call: Call, **facts: Any
    ) -> None:
        """Tell the observers that also follow the steps of a write, as an audit log does."""
        for observer in self.observers:
            if on_step := getattr(observer, "on_step", None):
                on_step(self.run, call, step, **facts)


@dataclass
class Job:
    """A call on its way through the checks, with the skill that it names."""

    call: Call
    skill: Skill
    values: Json = field(default_factory=dict)  # the arguments as Python objects, once checked
    needs_approval: bool = False


def close_when_unused(skills: Skills) -> None:
    """Stop these skills' MCP servers, once the runs and writes that use them now have ended."""
    names = {skill.name for skill in skills.copy()}
    runs = {state for state in _in_progress.copy() if names & state.skills.keys()}

    def is_used() -> bool:
        writing = {call.name for call in running_writes.copy().values()}
        return bool(runs & _in_progress or names & writing)

    def close() -> None:
        while is_used():
            time.sleep(POLL_SECONDS)
        skills.close()

    if skills.servers and is_used():
        in_thread(close)
    else:
        skills.close()
