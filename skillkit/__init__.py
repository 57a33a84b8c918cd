"""Learn how a language model calls functions, and let one call yours."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skillkit.agent import Agent
    from skillkit.ask.model import Model
    from skillkit.choose.plans import Plan
    from skillkit.choose.router import Router
    from skillkit.define.caller import Caller
    from skillkit.define.skill import Skill, skill
    from skillkit.errors import CallError, DefinitionError, ModelError, SkillkitError
    from skillkit.execute.composite import composite
    from skillkit.record import Call, Run
    from skillkit.recording import replay
    from skillkit.respond.context import Context

# Each name is imported on first use, so a file that only defines skills loads nothing else.
_HOMES = {
    "agent": ["Agent"],
    "ask.model": ["Model"],
    "recording": ["replay"],
    "choose.plans": ["Plan"],
    "choose.router": ["Router"],
    "define.caller": ["Caller"],
    "define.skill": ["Skill", "skill"],
    "errors": ["CallError", "DefinitionError", "ModelError", "SkillkitError"],
    "execute.composite": ["composite"],
    "record": ["Call", "Run"],
    "respond.context": ["Context"],
}

__all__ = [
    "Agent",
    "Call",
    "CallError",
    "Caller",
    "Context",
    "DefinitionError",
    "Model",
    "ModelError",
    "Plan",
    "Router",
    "Run",
    "Skill",
    "SkillkitError",
    "composite",
    "replay",
    "skill",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"skillkit.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'skillkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
