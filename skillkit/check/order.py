"""Declared dependencies: which calls must come first, and which may run together."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from skillkit.check.arguments import check_arguments
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Call, Json


def check_requires(call: Call, succeeded: Collection[Call], skills: Mapping[str, Skill]) -> None:
    """Refuse `call` unless each skill that it requires has succeeded, on the same thing."""
    skill = skills[call.name]
    for name in skill.requires:
        # Checking order 1 must not open the way to a refund of order 2.
        theirs = skills[name].parameters.get("required", ()) if name in skills else ()
        shared = [key for key in skill.parameters.get("required", ()) if key in theirs]
        earlier = (_as_it_ran(done, skills) for done in succeeded if done.name == name)
        if not any(all(done.get(k) == call.arguments[k] for k in shared) for done in earlier):
            same = f" with the same {' and '.join(shared)}" if shared else ""
            raise CallError(f"Call {name}{same} first.", check="order", requires=name)


def _as_it_ran(call: Call, skills: Mapping[str, Skill]) -> Json:
    """A history holds the arguments as they were sent: "5" where the skill got 5."""
    with suppress(CallError, KeyError):
        return check_arguments(skills[call.name], call.arguments).arguments
    return call.arguments


def batches(calls: list[Call], skills: Mapping[str, Skill]) -> Iterator[list[Call]]:
    """Group a reply's calls: independent reads side by side, each write alone and in order."""
    reads: list[Call] = []
    for call in _required_reads_first(calls, skills):
        skill = skills.get(call.name)
        is_write = skill is not None and skill.kind == "write"
        waits = skill is not None and any(r.name == n for n in skill.requires for r in reads)
        if reads and (is_write or waits):
            yield reads
            reads = []
        if is_write:
            yield [call]
        else:
            reads.append(call)
    if reads:
        yield reads


def _required_reads_first(calls: list[Call], skills: Mapping[str, Skill]) -> Iterator[Call]:
    waiting, placed = calls[::-1], set[str]()

    def place(call: Call) -> Iterator[Call]:
        for name in skills[call.name].requires if call.name in skills else ():
            if name not in placed and name in skills and skills[name].kind == "read":
                needed = [other for other in reversed(waiting) if other.name == name]
                waiting[:] = [other for other in waiting if other.name != name]
                for other in needed:
                    yield from place(other)
        placed.add(call.name)
        yield call

    while waiting:
        yield from place(waiting.pop())
