"""The agent: skills and a model, with thin ways into the one loop."""

import copy
import os
import threading
import time
from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Sequence
from concurrent import futures
from typing import Any, TypedDict, Unpack

from skillkit import loop
from skillkit.ask.model import Model
from skillkit.ask.modes import ToolChoice, check_mode, chosen_name
from skillkit.choose.plans import Plan
from skillkit.choose.toolset import Routing, Toolset
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.errors import CallError, DefinitionError
from skillkit.output import expect, output_of, restore
from skillkit.record import Call, Decision, Event, Json, Run, text_of
from skillkit.respond.context import Context
from skillkit.respond.history import calls_in, conversation
from skillkit.state import HandOver, Observer, RunState
from skillkit.store import Store, waiting_call
from skillkit.workers import EXIT_SECONDS, POLL_SECONDS, Stop, in_thread, running_writes

Question = str | Sequence[Json]
Stream = Generator[Event | Run]
AsyncStream = AsyncGenerator[Event | Run]


class Options(TypedDict, total=False):
    """What every way of asking takes besides the question."""

    history: Sequence[Json] | None  # the `messages` of an earlier run
    tool_choice: ToolChoice  # "auto", "none", "required" or a skill's name
    caller: Caller | None  # who is asking, for permissions
    stop: threading.Event | None  # set it from any thread to end the run
    output: Any  # a type that pydantic takes; `run.output` is then the answer as that type


class DecisionOptions(TypedDict, total=False):
    """What every way of resuming takes besides the run and the yes or no."""

    call: str | None  # the id of the call that the person saw
    by: str  # who decided
    reason: str  # why. The model is told the reason for a no.
    stop: threading.Event | None
    output: Any  # the run's type again, if this process can't find it by its name


class Agent:
    """Lets a model call skills. It keeps no conversation, so one agent serves many users.

    Args:
        skills: A list of skills or functions. Another iterable, such as a registry, is read
            again for each run.
        mode: How skills are offered: "native", "prompt" or "legacy".
        router: Chooses the skills to offer. By default there is one above 15 skills.
        plan: Fixed orders of skills, one for each type of task.
        context: Trims a long conversation.
        executor: Runs the skills, for example on a cluster.
        observers: Functions that are told of each call, such as an audit log.
        hand_over: Passes a call that got no answer to a person.
        store: A SQLite file in which to keep runs, so that any process can load and resume them.
        guards: Refuse invented ids and writes that nobody asked for. By default this is on for
            the built-in model only. A skill's own permission, rules and approval always hold.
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
        store: str | os.PathLike[str] | None = None,
        guards: bool | None = None,
    ) -> None:
        self.model = Model(model) if model is None or isinstance(model, str) else model
        self.mode, self.instructions, self.max_rounds = check_mode(mode), instructions, max_rounds
        self.plans = [plan] if isinstance(plan, Plan) else list(plan or ())
        self.router, self.context, self.executor, self.guards = router, context, executor, guards
        self.observers, self.hand_over = observers, hand_over
        self.store = _open_store(store)
        self._set_skills(skills)

    def _set_skills(self, skills: Iterable[Callable[..., Any]]) -> None:
        self._toolset = Toolset(skills, self.router)
        for name in {name for plan in self.plans for stage in plan.stages() for name in stage}:
            if name not in self._toolset.skills:
                raise DefinitionError(f"A plan has the step {name!r}, but no skill has that name.")

    @property
    def skills(self) -> list[Skill]:
        return list(self._current_toolset().skills.values())

    def with_skills(self, skills: Iterable[Callable[..., Any]]) -> Agent:
        """A copy with other skills. It shares this agent's model, plans, store and observers."""
        other = copy.copy(self)
        other._set_skills(skills)
        return other

    def __repr__(self) -> str:
        names = list(self._toolset.skills)
        listed = names if len(names) <= 8 else [*names[:7], f"and {len(names) - 7} more"]
        return f"Agent([{', '.join(listed)}], mode={self.mode!r})"

    # Asking.

    def run(self, question: Question, **options: Unpack[Options]) -> Run:
        """Answer the question, executing the calls that the model asks for on the way."""
        return _finish(*self._start(question, options))

    async def arun(self, question: Question, **options: Unpack[Options]) -> Run:
        """Like `run`, without blocking the event loop. Async skills run on that loop."""
        return await _afinish(*self._start(question, options))

    def stream(self, question: Question, **options: Unpack[Options]) -> Stream:
        """Yield text, calls and results as they come, and last the finished run."""
        return _stream(*self._start(question, options))

    def astream(self, question: Question, **options: Unpack[Options]) -> AsyncStream:
        """Like `stream`, for `async for`."""
        return _astream(*self._start(question, options))

    def propose(self, question: Question, **options: Unpack[Options]) -> list[Call]:
        """The valid calls that `run` would execute first. None is executed."""
        return self.preview(question, **options).pending

    def preview(self, question: Question, **options: Unpack[Options]) -> Run:
        """Like `propose`, with the whole record. The calls are in `run.pending`."""
        state, events = self._start(question, options)
        state.proposing, state.observers, state.store = True, (), Store()
        return _finish(state, events)

    # Going on with a run.

    def load(self, run_id: str, output: Any = None) -> Run:
        """A run from the store, as it was last saved by any process. `output` is as in `resume`."""
        run = self.store.load(run_id)
        restore(run, output, self._toolset.skills)
        if (known := output_of(run)) and run.status in ("answered", "round_limit"):
            try:
                run.output = known.read(run.answer, [])
            except CallError as error:  # such as a date that had to be in the future
                if output is not None:
                    raise DefinitionError(f"The answer does not fit output=: {error}") from None
                run.notes.append(f"The output stays plain data, as it is no longer valid: {error}")
        return run

    def resume(self, run: Run, approve: bool = True, **options: Unpack[DecisionOptions]) -> Run:
        """Go on with a paused run: execute or decline the call in `run.pending`, at most once.

        Name that call with `call=`, and say who decided and why with `by=` and `reason=`.
        """
        return _finish(*self._resume(run, approve, options))

    async def aresume(
        self, run: Run, approve: bool = True, **options: Unpack[DecisionOptions]
    ) -> Run:
        """Like `resume`, without blocking the event loop. Async skills run on that loop."""
        return await _afinish(*self._resume(run, approve, options))

    def stream_resumed(
        self, run: Run, approve: bool = True, **options: Unpack[DecisionOptions]
    ) -> Stream:
        """Like `resume`, with events as from `stream`."""
        return _stream(*self._resume(run, approve, options))

    def astream_resumed(
        self, run: Run, approve: bool = True, **options: Unpack[DecisionOptions]
    ) -> AsyncStream:
        """Like `stream_resumed`, for `async for`."""
        return _astream(*self._resume(run, approve, options))

    def _start(self, question: Question, options: Options) -> tuple[RunState, loop.Events]:
        _check_names(options, Options)
        messages = conversation(question, options.get("history"))
        asked = [text_of(message) for message in messages if message["role"] == "user"]
        run = Run(asked[-1] if asked else "", messages, self.model.label, self.mode)
        run.caller, run.provider = options.get("caller"), self.model.endpoint.preset
        state = self._state(run, options.get("stop"))
        if options.get("output") is not None:
            expect(run, options["output"], state.skills)
        state.tool_choice = options.get("tool_choice")
        if (name := chosen_name(state.tool_choice)) and name not in loop.allowed_skills(state):
            raise DefinitionError(
                f"tool_choice is 'auto', 'none', 'required' or an available skill, not {name!r}."
            )
        return state, loop.start(state)

    def _resume(
        self, run: Run, approve: bool, options: DecisionOptions
    ) -> tuple[RunState, loop.Events]:
        _check_names(options, DecisionOptions)
        if not isinstance(approve, bool):
            raise DefinitionError(f"approve is True or False, not {approve!r}.")
        call = waiting_call(run, options.get("call"))
        decision = Decision(approve, str(options.get("by") or ""), str(options.get("reason") or ""))
        state = self._state(run, options.get("stop"))
        restore(run, options.get("output"), state.skills)
        if run.output_type and not output_of(run):
            raise DefinitionError(
                f"Nothing was run: this run's answer must be {run.output_type['label']}, which "
                "can't be found here, or has changed. Give that type with output=."
            )
        return state, loop.resume(state, call, decision)

    def _state(self, run: Run, stop: threading.Event | None) -> RunState:
        toolset, own_ids = self._current_toolset(), {call.id for call in run.calls}
        run.sensitive = tuple(sorted({*run.sensitive, *toolset.sensitive}))
        state = RunState(
            run,
            toolset.skills,
            history=[call for call in calls_in(run.messages) if call.id not in own_ids],
            stop=Stop(stop),
            model=self.model,
            toolset=toolset,
            instructions=self.instructions,
            max_rounds=self.max_rounds,
            plans=self.plans,
            grounding=self.guards,
            context=self.context,
            pool=self.executor,
            observers=self.observers,
            hand_over=self.hand_over,
            store=self.store,
        )
        state.note_sensitive(state.history)
        return state

    def _current_toolset(self) -> Toolset:
        toolset = self._toolset = self._toolset.refreshed()
        return toolset


def _open_store(path: str | os.PathLike[str] | None) -> Store:
    if path is None or path == ":memory:":
        return Store()
    from skillkit.sqlite_store import SqliteStore

    return SqliteStore(path)


def _check_names(given: Any, known: type) -> None:
    if unknown := given.keys() - known.__annotations__.keys():
        raise TypeError(f"Unknown option {min(unknown)!r}. Use {', '.join(known.__annotations__)}.")


def _finish(state: RunState, events: loop.Events) -> Run:
    for _ in events:
        pass
    return state.run


def _stream(state: RunState, events: loop.Events) -> Stream:
    state.streaming = True
    yield from events
    yield state.run


# The async ways run the same loop on a thread. Only they need asyncio, so they import it.


async def _afinish(state: RunState, events: loop.Events) -> Run:
    return await _wait_for(state, _in_thread(state, lambda: _finish(state, events)))


async def _astream(state: RunState, events: loop.Events) -> AsyncStream:
    """One step at a time, so that nothing runs ahead of a reader who has left."""
    stream, step = _stream(state, events), None
    try:
        while item := await _wait_for(state, step := _in_thread(state, lambda: next(stream, None))):
            yield item
    finally:
        if step:
            step.add_done_callback(lambda _: stream.close())


def _in_thread[T](state: RunState, work: Callable[[], T]) -> futures.Future[T]:
    import asyncio

    state.event_loop = asyncio.get_running_loop()
    return in_thread(work)


async def _wait_for[T](state: RunState, work: futures.Future[T]) -> T:
    """Await work that a thread does. Cancelling stops this run, and no other."""
    import asyncio

    try:
        return await asyncio.wrap_future(work)
    except asyncio.CancelledError:
        state.stop.set()
        # Ctrl-C closes the event loop next, which would cut an async write off in the middle.
        deadline = time.monotonic() + EXIT_SECONDS
        while _is_writing_on_event_loop(state) and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS / 5)
        raise


def _is_writing_on_event_loop(state: RunState) -> bool:
    own = {id(call) for call in state.run.calls}
    writes = running_writes.copy().items()
    return any(id(call) in own and task.runs_on(state.event_loop) for task, call in writes)
