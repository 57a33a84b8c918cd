"""Learn how a language model calls functions, and let one call yours."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skillkit.agent import Agent
    from skillkit.agent_file import load_agent
    from skillkit.ask.model import Model
    from skillkit.choose.lint import lint
    from skillkit.choose.plans import Plan
    from skillkit.choose.router import Router
    from skillkit.choose.tokens import budget, count_tokens
    from skillkit.define.caller import Caller
    from skillkit.define.files import load_skills
    from skillkit.define.skill import Skill, skill
    from skillkit.errors import CallError, DefinitionError, ModelError, SkillkitError
    from skillkit.execute.composite import composite
    from skillkit.execute.executor import execute
    from skillkit.observe.audit import AuditLog
    from skillkit.read.calls import make_call
    from skillkit.read.reply import read_reply
    from skillkit.record import Call, Run
    from skillkit.recording import replay
    from skillkit.respond.context import Context
    from skillkit.serialize import Image

# Each name is imported on first use, so a file that only defines skills loads nothing else.
_HOMES = {
    "agent": ["Agent"],
    "agent_file": ["load_agent"],
    "ask.model": ["Model"],
    "choose.lint": ["lint"],
    "choose.plans": ["Plan"],
    "choose.router": ["Router"],
    "choose.tokens": ["budget", "count_tokens"],
    "define.caller": ["Caller"],
    "define.files": ["load_skills"],
    "define.skill": ["Skill", "skill"],
    "errors": ["CallError", "DefinitionError", "ModelError", "SkillkitError"],
    "execute.composite": ["composite"],
    "observe.audit": ["AuditLog"],
    "read.calls": ["make_call"],
    "read.reply": ["read_reply"],
    "record": ["Call", "Run"],
    "recording": ["replay"],
    "respond.context": ["Context"],
    "serialize": ["Image"],
}

__all__ = [
    "Agent",
    "AuditLog",
    "Call",
    "CallError",
    "Caller",
    "Context",
    "DefinitionError",
    "Image",
    "Model",
    "ModelError",
    "Plan",
    "Router",
    "Run",
    "Skill",
    "SkillkitError",
    "budget",
    "composite",
    "count_tokens",
    "execute",
    "lint",
    "load_agent",
    "load_skills",
    "make_call",
    "read_reply",
    "replay",
    "skill",
]


def __getattr__(name: str) -> Any:
    if name == "execute":  # a package that can be called
        return import_module("skillkit.execute")
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"skillkit.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'skillkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
