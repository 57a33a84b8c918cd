"""A skill made of other skills, each of which keeps its own checks."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from skillkit.check.access import check_data, check_use
from skillkit.check.arguments import Checked, check_arguments
from skillkit.check.order import check_requires
from skillkit.check.plain import plain
from skillkit.check.returns import check_result
from skillkit.check.rules import check_rules
from skillkit.define.caller import Caller
from skillkit.define.skill import CHECKED_CALL, Function, Skill, skill
from skillkit.errors import CallError, DefinitionError
from skillkit.execute.attempts import as_call_error
from skillkit.record import Call, Json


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
        whole = skill(function, **inherited | options, runner=partial(_run, by_name))
        whole.sensitive += tuple(name for part in parts for name in part.sensitive)
        for part in parts:
            if problem := _gets_round(whole, part, by_name):
                raise DefinitionError(problem)
        return whole

    return decorate


def _gets_round(whole: Skill, part: Skill, parts: dict[str, Skill]) -> str | None:
    """Why `whole` may not call `part`, if it may not."""
    if missing := {part.name, *part.requires} - parts.keys():
        return f"List {min(missing)} among the parts of {whole.name}."
    if part.kind == "write" and whole.kind == "read":
        return f"{whole.name} can't be a read: its part {part.name} is a write."
    if part.kind == "write" and whole.idempotent and not part.idempotent:
        return f"{whole.name} can't be idempotent: its part {part.name} is not."
    if part.approval and whole.approval is not True:
        return f"{whole.name} needs approval=True: its part {part.name} needs approval."
    return None


def _run(parts: dict[str, Skill], whole: Skill, work: Function, caller: Caller | None) -> Any:
    for part in parts.values():  # first, so that a refusal doesn't come half-way
        check_use(part, caller)
    steps = Steps(whole, parts, caller)
    return _under(steps.watching, work)


@dataclass
class Steps:
    """One run of a composite, and the calls to its parts that have succeeded."""

    whole: Skill
    parts: dict[str, Skill]
    caller: Caller | None
    done: list[Call] = field(default_factory=list)

    def call(self, part: Skill, args: tuple[Any, ...], kwargs: Json) -> Any:
        with _calls_through(None):  # a rule may use a skill as an ordinary function
            checked = self._check(part, plain(_by_name(part, args, kwargs)))

        def finished(result: Any) -> None:
            self.done.append(Call(part.name, checked.arguments))
            check_result(part, result)

        work = partial(part.invoke, checked.values, self.caller)
        return _under(partial(_calls_through, None), work, finished)

    def _check(self, part: Skill, arguments: Json) -> Checked:
        if problem := _gets_round(self.whole, part, self.parts):
            raise CallError(problem, check="permission")
        check_use(part, self.caller)
        checked = check_arguments(part, arguments)
        check_data(part, self.caller, checked.values)
        check_requires(Call(part.name, checked.arguments), self.done, self.parts)
        check_rules(part, checked.values)
        return checked

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Check each call to a part. A failure after a write must not invite a second one."""
        try:
            with _calls_through(self.call):
                yield
        except Exception as error:
            written = [call.name for call in self.done if self.parts[call.name].kind == "write"]
            if not written or self.whole.idempotent:
                raise
            failure = as_call_error(error)
            message = f"{failure} (Already done, so don't repeat it: {', '.join(written)}.)"
            raise CallError(message, check="outcome unknown", **failure.details) from error


def _by_name(part: Skill, args: tuple[Any, ...], kwargs: Json) -> Json:
    """The arguments of a Python call, by name. Who is asking is not the composite's to say."""
    signature = inspect.signature(part.function)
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


def _under(context: Function, work: Function, finished: Function = lambda _: None) -> Any:
    """Do the work inside the context, even if it only happens once it is awaited or iterated."""

    async def awaited() -> Any:
        with context():
            value = await result
        finished(value)
        return value

    def stepped() -> Iterator[Any]:
        items = []
        while True:
            with context():
                items.append(next(result, result))
            if items[-1] is result:
                finished(items[:-1])
                return
            yield items[-1]

    async def stepped_async() -> AsyncIterator[Any]:
        items = []
        while True:
            with context():
                items.append(await anext(result, result))
            if items[-1] is result:
                finished(items[:-1])
                return
            yield items[-1]

    with context():
        result = work()
    if inspect.isawaitable(result):
        return awaited()
    if isinstance(result, Iterator | AsyncIterator):
        return stepped() if isinstance(result, Iterator) else stepped_async()
    finished(result)
    return result
