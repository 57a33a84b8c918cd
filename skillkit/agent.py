"""The agent: skills and a model, with thin ways into the one loop."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent import futures
from typing import Any, TypedDict, Unpack

from skillkit.ask.model import Model
from skillkit.ask.modes import MODES, ToolChoice, chosen_name
from skillkit.check.gate import Gate
from skillkit.choose.menu import Menu, Routing
from skillkit.choose.offer import text_of
from skillkit.choose.plans import Plan
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.execute.executor import Executor
from skillkit.execute.workers import in_thread
from skillkit.loop import HandOver, Loop, Observer
from skillkit.record import Call, Event, Json, Run
from skillkit.respond.context import Context
from skillkit.respond.history import start
from skillkit.respond.messages import succeeded_in

Question = str | Sequence[Json]
Stream = Generator[Event | Run, None, None]
_resuming = threading.Lock()


class Options(TypedDict, total=False):
    """What every way of asking takes besides the question."""

    history: Sequence[Json] | None  # the `messages` of an earlier run
    tool_choice: ToolChoice  # "auto", "none", "required" or a skill's name
    caller: Caller | None  # who is asking, for permissions
    stop: threading.Event | None  # set it from any thread to end the run


class Agent:
    """Lets a model call skills. It keeps no conversation, so one agent serves many users.

    `skills` is a list. Another iterable, such as a registry, is read anew for each run.
    """

    def __init__(
        self,
        skills: Iterable[Callable[..., Any]] = (),
        model: Model | str | None = None,
        mode: str = "native",
        instructions: str = "",
        *,
        router: Routing = None,
        plan: Plan | Sequence[Plan] = (),
        max_rounds: int = 5,
        context: Context | None = None,
        executor: futures.Executor | None = None,
        observers: Sequence[Observer] = (),
        hand_over: HandOver | None = None,
    ) -> None:
        if mode not in MODES:
            raise DefinitionError(f"There is no mode {mode!r}. Choose from: {', '.join(MODES)}.")
        self.model = Model(model) if model is None or isinstance(model, str) else model
        self.mode, self.instructions, self.max_rounds = mode, instructions, max_rounds
        self.plans = [plan] if isinstance(plan, Plan) else list(plan or ())
        self.context, self.executor = context, executor
        self.observers, self.hand_over = observers, hand_over
        if not isinstance(skills, Iterable) or isinstance(skills, str):
            raise DefinitionError("Give the skills as a list: Agent([my_skill]).")
        self._source = None if isinstance(skills, list | tuple | Iterator) else skills
        self._menu, self._routing = Menu(skills, router), router
        for name in {name for plan in self.plans for stage in plan.stages() for name in stage}:
            if name not in self._menu.skills:
                raise DefinitionError(f"A plan has the step {name!r}, but no skill has that name.")

    @property
    def skills(self) -> list[Skill]:
        return list(self._current_menu().skills.values())

    def run(self, question: Question, **options: Unpack[Options]) -> Run:
        """Answer the question, executing the calls that the model asks for on the way."""
        return _finish(self._start(question, **options))

    async def arun(self, question: Question, **options: Unpack[Options]) -> Run:
        """Like `run`, without blocking the event loop. Async skills run on that loop."""
        import asyncio

        loop = self._start(question, **options)
        loop.executor.event_loop = asyncio.get_running_loop()
        try:
            return await asyncio.wrap_future(in_thread(lambda: _finish(loop)))
        except asyncio.CancelledError:
            loop.executor.stop.set()
            raise

    def stream(self, question: Question, **options: Unpack[Options]) -> Stream:
        """Yield text, calls and results as they come, and last the finished run."""
        return _streamed(self._start(question, **options))

    def propose(self, question: Question, **options: Unpack[Options]) -> list[Call]:
        """The valid calls that `run` would execute first. None is executed."""
        return self.preview(question, **options).pending

    def preview(self, question: Question, **options: Unpack[Options]) -> Run:
        """Like `propose`, with the whole record. The calls are in `run.pending`."""
        loop = self._start(question, **options)
        loop.proposing, loop.observers = True, ()
        return _finish(loop)

    def resume(self, run: Run, approve: bool = True) -> Run:
        """Go on with a paused run, executing or declining the call in `run.pending`."""
        return _finish(self._resumed(run, approve, None))

    def stream_resumed(
        self, run: Run, approve: bool = True, stop: threading.Event | None = None
    ) -> Stream:
        """Like `resume`, with events as from `stream`."""
        yield from _streamed(self._resumed(run, approve, stop))

    def _resumed(self, run: Run, approve: bool, stop: threading.Event | None) -> Loop:
        with _resuming:  # a double click must not run the call twice
            if run.status != "paused":
                raise SkillkitError(f"Only a paused run can be resumed. This one is {run.status}.")
            run.status = "running"
        call, run.pending = run.pending[0], []
        loop = self._loop(run, stop)
        del run.messages[-len(run.rounds[-1].calls) :]  # they are written again, with the outcome
        if approve is True:
            loop.executor.approved = call
        else:
            call.error, call.check = "A person declined this call. Don't try it again.", "approval"
        return loop

    def _start(
        self,
        question: Question,
        history: Sequence[Json] | None = None,
        tool_choice: ToolChoice = None,
        caller: Caller | None = None,
        stop: threading.Event | None = None,
    ) -> Loop:
        conversation = start(question, history)
        asked = [message for message in conversation if message["role"] == "user"]
        run = Run(text_of(asked[-1]) if asked else "", conversation, self.model.label, self.mode)
        run.caller, run.provider = caller, self.model.endpoint.preset
        loop = self._loop(run, stop)
        loop.tool_choice = tool_choice
        if (name := chosen_name(tool_choice)) and name not in loop.executor.gate.allowed():
            raise DefinitionError(
                f"tool_choice is 'auto', 'none', 'required' or an available skill, not {name!r}."
            )
        return loop

    def _loop(self, run: Run, stop: threading.Event | None) -> Loop:
        menu = self._current_menu()
        gate = Gate(run, menu.skills, self.plans, succeeded_in(run.messages))
        executor = Executor(gate, stop or threading.Event(), self.executor)
        return Loop(
            run,
            self.model,
            menu,
            executor,
            self.instructions,
            self.max_rounds,
            self.context,
            self.observers,
            self.hand_over,
        )

    def _current_menu(self) -> Menu:
        menu = self._menu
        if self._source is not None and (functions := list(self._source)) != menu.functions:
            menu = self._menu = Menu(functions, self._routing)
        return menu


def _streamed(loop: Loop) -> Stream:
    loop.streamed = True
    yield from loop.events()
    yield loop.run


def _finish(loop: Loop) -> Run:
    for _ in loop.events():
        pass
    return loop.run
