"""Permissions: who may use a skill, and on which data. The model has no say in either."""

from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Json


def may_use(skill: Skill, caller: Caller | None) -> bool:
    """A skill that guards anything is closed to a run with no caller."""
    if caller is None:
        return skill.permission is None and skill.allow is None
    return skill.permission is None or skill.permission in caller.permissions


def check_use(skill: Skill, caller: Caller | None) -> None:
    if not may_use(skill, caller):
        raise CallError(f"This user may not use {skill.name}.", check="permission")


def check_data(skill: Skill, caller: Caller | None, values: Json) -> None:
    if skill.allow and not (caller and skill.allow(caller, values)):
        raise CallError(f"This user may not use {skill.name} on that data.", check="permission")
