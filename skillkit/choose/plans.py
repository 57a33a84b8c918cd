"""Plan templates: a fixed order of skills for one type of task."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.record import Json, text_of

CHANGE_OF_MIND = ("never mind", "forget it", "changed my mind", "算了", "不用了", "改主意")


@dataclass(frozen=True)
class Plan:
    """The skills of a task in order. A tuple of names is a step whose parts go in any order.

    The plan starts when the user says one of `keywords` (with none, it starts on any message).
    It holds until its steps are done, or the user says one of `exits` or starts another plan.
    """

    name: str
    steps: Sequence[str | tuple[str, ...]]
    keywords: Sequence[str] = ()
    exits: Sequence[str] = CHANGE_OF_MIND

    def __post_init__(self) -> None:
        for field in ("steps", "keywords", "exits"):
            if isinstance(getattr(self, field), str):
                raise DefinitionError(f"Plan {self.name!r}: `{field}` is a list, not one string.")

    def stages(self) -> list[list[str]]:
        return [[step] if isinstance(step, str) else list(step) for step in self.steps]


def legal_next(
    plans: Sequence[Plan], messages: list[Json], succeeded: Collection[str]
) -> list[str] | None:
    """The skills that may come next, or None if no plan holds. `succeeded` has call ids.

    It is worked out from the conversation each time, so that the agent keeps no state.
    """
    plan, stages = None, list[list[str]]()
    for message in messages:
        if message["role"] == "user":
            held = plan if stages else None
            plan = _plan_after(text_of(message), held, plans)
            if plan is not held:
                stages = plan.stages() if plan else []
        for call in message.get("tool_calls") or ():
            if stages and call["id"] in succeeded and call["function"]["name"] in stages[0]:
                stages[0].remove(call["function"]["name"])
                stages = [stage for stage in stages if stage]
    if plan is None:
        return None
    return stages[0] if stages else []


def is_side_read(skill: Skill, plans: Sequence[Plan]) -> bool:
    """A side read is a read that is in no plan. It changes nothing, so it is never refused."""
    steps = (name for plan in plans for stage in plan.stages() for name in stage)
    return skill.kind == "read" and skill.name not in steps


def may_answer(skill: Skill, question: str, plans: Sequence[Plan]) -> bool:
    """Whether to offer a side read too: the user asks something, or names what the skill gives.

    "What is your return policy?" starts the plan for returns, but it is only a question.
    """
    if "?" in question or "？" in question:
        return True
    keywords = {keyword.lower() for plan in plans for keyword in plan.keywords}
    topics = [skill.name.partition("_")[2].replace("_", " "), *skill.keywords]
    return _says(
        question, [t for t in topics if _says(t, [*keywords]) and t.lower() not in keywords]
    )


def _plan_after(text: str, held: Plan | None, plans: Sequence[Plan]) -> Plan | None:
    if held and _says(text, held.exits):
        plans, held = [plan for plan in plans if plan is not held], None
    if held and _says(text, held.keywords):
        return held
    named = next((plan for plan in plans if _says(text, plan.keywords)), None)
    return named or held or next((plan for plan in plans if not plan.keywords), None)


def _says(text: str, phrases: Sequence[str]) -> bool:
    # Only Latin letters mark a word's start, since Chinese is written without spaces.
    return any(re.search(rf"(?<![a-z]){re.escape(p)}", text, re.IGNORECASE) for p in phrases)
