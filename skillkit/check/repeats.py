"""The repeat guard: notice a model that is going round in circles."""

from collections.abc import Mapping

from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Call, Round

READ_TRIES = 2


def check_repeat(call: Call, rounds: list[Round], skills: Mapping[str, Skill]) -> None:
    """Refuse `call`, from the last round, if earlier rounds make it pointless or harmful."""
    skill = skills[call.name]
    if not any(c.name == call.name for round_ in rounds[:-1] for c in round_.calls):
        return
    same: list[tuple[Round, Call]] = []
    for round_ in rounds:
        wrote = [c for c in round_.calls if _may_have_written(c, skills)]
        asked_again = _all_again(wrote, rounds[-1], skills)
        for earlier in round_.calls:
            if _is_same(earlier, call, skill):
                if earlier.attempts and round_ is not rounds[-1]:
                    same.append((round_, earlier))
            elif _may_have_written(earlier, skills) and not asked_again:
                same.clear()  # the world has changed since, so the call may make sense again
    if skill.kind == "read":
        if len({round_.id for round_, _ in same}) >= READ_TRIES:
            raise CallError("This same call was made twice already. Use that.", check="repeat")
    elif done := [earlier for _, earlier in same if _may_have_written(earlier, skills)]:
        outcome = "may have been done" if done[-1].error else "was done"
        raise CallError(f"Not run again: this same call {outcome} already.", check="repeat")


def _may_have_written(call: Call, skills: Mapping[str, Skill]) -> bool:
    is_write = call.name in skills and skills[call.name].kind == "write"
    return is_write and call.attempts > 0 and call.check in (None, "result", "outcome unknown")


def _all_again(wrote: list[Call], latest: Round, skills: Mapping[str, Skill]) -> bool:
    """A reply that asks for a whole round's writes again is one repeat, not fresh work."""
    asked = [c for c in latest.calls if c.name in skills and skills[c.name].kind == "write"]
    return (
        len(wrote) == len(asked) > 1
        and wrote[0] is not asked[0]
        and all(_is_same(a, b, skills[a.name]) for a, b in zip(wrote, asked, strict=True))
    )


def _is_same(first: Call, second: Call, skill: Skill) -> bool:
    """Leaving an argument out and sending its default are the same call."""
    defaults = skill.defaults
    return first.name == second.name and defaults | first.arguments == defaults | second.arguments
