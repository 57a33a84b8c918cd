"""A skill made of other skills, each of which keeps its own checks."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from skillkit.check.guards import check_permission
from skillkit.check.pipeline import check
from skillkit.check.validation import check_result
from skillkit.define.caller import Caller
from skillkit.define.signature import signature_of
from skillkit.define.skill import CHECKED_CALL, GUARDED_PARTS, Function, Skill, skill
from skillkit.errors import CallError, DefinitionError, as_call_error
from skillkit.execute.attempts import CURRENT, final_failure
from skillkit.record import Call, Json, Round, Run
from skillkit.redact import Redactor
from skillkit.serialize import plain, to_data, to_text
from skillkit.state import Job, RunState

END = object()  # stands for the end of a generator


def composite(*parts: Skill, **options: Any) -> Callable[[Function], Skill]:
    """Make a skill from a function that calls these skills: `@composite(weather, traffic)`."""
    if not parts or not all(isinstance(part, Skill) for part in parts):
        raise DefinitionError("List the parts, each made with @skill: @composite(first, second).")
    by_name = {part.name: part for part in parts}
    inherited = {
        "timeout": sum(part.timeout for part in parts),
        # A part's arguments are not known beforehand, so a person is asked if any part might ask.
        "approval": any(part.approval for part in parts),
        "permission": next((part.permission for part in parts if part.permission), None),
    }

    def decorate(function: Function) -> Skill:
        whole = skill(function, **inherited | options, runner=partial(_run, parts))
        whole.sensitive += tuple(name for part in parts for name in part.sensitive)
        for part in parts:
            if problem := _why_not_allowed(whole, part, by_name):
                raise DefinitionError(problem)
        return whole

    return decorate


def _why_not_allowed(whole: Skill, part: Skill, parts: dict[str, Skill]) -> str | None:
    """Why `whole` may not call `part`, if it may not."""
    if missing := {part.name, *part.requires} - parts.keys():
        return f"List {min(missing)} among the parts of {whole.name}."
    if part.kind == "write" and whole.kind == "read":
        return f"{whole.name} can't be a read: its part {part.name} is a write."
    if part.kind == "write" and whole.idempotent and not part.idempotent:
        return f"{whole.name} can't be idempotent: its part {part.name} is not."
    if part.kind == "write" and whole.repeatable and not (part.repeatable or part.idempotent):
        return f"{whole.name} can't be repeatable: its part {part.name} is not."
    if part.approval and whole.approval is not True:
        return f"{whole.name} needs approval=True: its part {part.name} needs approval."
    return None


def _run(parts: tuple[Skill, ...], whole: Skill, work: Function, caller: Caller | None) -> Any:
    steps = Steps(whole, parts, caller)
    for part in parts:  # check all first, so that no write is left half done
        check_permission(Job(Call(part.name), part), steps.state)
    return _run_within(steps.watching, work)


class Steps:
    """One run of a composite. Its parts' calls form a small run, with the usual checks."""

    def __init__(self, whole: Skill, parts: tuple[Skill, ...], caller: Caller | None) -> None:
        self.whole, self.parts = whole, {part.name: part for part in parts}
        self.calls: list[Call] = []
        run = Run("", [], caller=caller, rounds=[Round({}, calls=self.calls)])
        self.state = RunState(run, self.parts, outer_calls=[])
        self.writes: list[Call] = []  # becomes `call.parts`, unless this runs in another process
        self.redactor = Redactor()
        if current := CURRENT.get():
            call, outer = current
            self.writes, self.redactor = call.parts, outer.run.redactor()
            self.state.event_loop = outer.event_loop
            self.state.outer_calls = [each for each in outer.run.calls if each is not call]
            if not whole.idempotent:  # a composite inside another must see that one's writes too
                self.state.outer_calls.append(Call(call.name, parts=call.parts))

    def call(self, part: Skill, args: tuple[Any, ...], kwargs: Json) -> Any:
        if problem := _why_not_allowed(self.whole, part, self.parts):
            raise CallError(problem, check="permission")
        call = Call(part.name, plain(_by_name(part, args, kwargs)))
        call.add_secrets_to(self.redactor)  # the composite's code may have fetched or made a secret
        with _calls_through(None):  # a rule may use a skill as an ordinary function
            job = check(Job(call, part), self.state)
        call.attempts = 1
        self.calls.append(call)
        self.writes += [call] if call.is_write else []

        def finished(result: Any) -> None:
            self.redactor.learn(to_data(result))
            call.check = "result"  # it stays so if the next line raises
            check_result(part, result)
            call.check, call.content = None, to_text(result)

        work = partial(part.invoke, job.values, self.state.run.caller)
        return _run_within(partial(_part_running, call), work, finished)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Check each call to a part. If it fails after a write, tell the model not to try again."""
        guarded = [
            part for part in self.parts.values() if part.allow or part.rules or part.requires
        ]
        GUARDED_PARTS.extend(guarded)
        try:
            with _calls_through(self.call):
                yield
        except Exception as error:
            written = [call for call in self.calls if call.may_have_written]
            failure = as_call_error(error)
            done = ", ".join(call.name for call in written if call.check != "outcome unknown")
            if done and not self.whole.idempotent:
                message = f"{failure} (Already done, so don't repeat it: {done}.)"
                raise CallError(message, check="outcome unknown", **failure.details) from error
            if written and not failure.maybe_done:
                failure.maybe_done, failure.ended = True, not failure.transient
            raise
        finally:
            for part in guarded:
                GUARDED_PARTS.remove(part)


@contextmanager
def _part_running(call: Call) -> Iterator[None]:
    """Note a part's failure, even if the composite's code goes on to catch it."""
    try:
        with _calls_through(None):
            yield
    except Exception as error:
        failure = as_call_error(error)
        final = final_failure(call, failure, failure.maybe_done)
        call.error, call.check = str(final), final.check
        raise


def _by_name(part: Skill, args: tuple[Any, ...], kwargs: Json) -> Json:
    """The arguments of a Python call, by name. The composite may not choose the Caller."""
    signature = signature_of(part.function)
    named: Json = {}
    for name, value in signature.bind_partial(*args, **kwargs).arguments.items():
        is_rest = signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
        named |= value if is_rest else {name: value}
    return {name: value for name, value in named.items() if name not in part.signature.callers}


@contextmanager
def _calls_through(check: Function | None) -> Iterator[None]:
    token = CHECKED_CALL.set(check)
    try:
        yield
    finally:
        CHECKED_CALL.reset(token)


def _run_within(context: Function, work: Function, finished: Function = lambda _: None) -> Any:
    """Do the work inside the context, even if it only happens once it is awaited or iterated."""
    with context():
        result = work()
    if inspect.isawaitable(result):
        return _awaited(result, context, finished)
    if isinstance(result, Iterator):
        return _iterated(result, context, finished)
    if isinstance(result, AsyncIterator):
        return _iterated_async(result, context, finished)
    finished(result)
    return result


async def _awaited(result: Any, context: Function, finished: Function) -> Any:
    with context():
        value = await result
    finished(value)
    return value


def _iterated(items: Iterator[Any], context: Function, finished: Function) -> Iterator[Any]:
    seen = []
    while True:
        with context():
            item = next(items, END)
        if item is END:
            break
        seen.append(item)
        yield item
    finished(seen)


async def _iterated_async(items: Any, context: Function, finished: Function) -> AsyncIterator[Any]:
    seen = []
    while True:
        with context():
            item = await anext(items, END)
        if item is END:
            break
        seen.append(item)
        yield item
    finished(seen)
