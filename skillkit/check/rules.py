"""Business rules: refuse arguments that are well formed but make no sense."""

from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Json


def check_rules(skill: Skill, values: Json) -> None:
    """A rule raises a CallError to say why. One that returns False refuses the call too."""
    for rule in skill.rules:
        if rule(values) is False:
            raise CallError(f"These arguments break a rule of {skill.name}.")
