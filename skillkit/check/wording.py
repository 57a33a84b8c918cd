"""How a place and a value are named in a message to the model."""

import json
from typing import Any

from skillkit.check.convert import TYPES

MAX_CHOICES = 30
Path = tuple[str | int, ...]


def name_of(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in path)
    return "".join(steps).removeprefix(".") or "the arguments"


def show(value: Any, limit: int = 80) -> str:
    """The value whole or not at all: a log couldn't recognise part of a secret to hide it."""
    kind = TYPES.get(type(value), type(value).__name__)
    try:
        text = json.dumps(value, ensure_ascii=False)
    except (ValueError, TypeError, RecursionError):
        return f"this {kind}"
    return text if len(text) <= limit else f"a long {kind}"


def listed(allowed: list[Any]) -> str:
    more = f" and {len(allowed) - MAX_CHOICES} more" if len(allowed) > MAX_CHOICES else ""
    return ", ".join(map(show, allowed[:MAX_CHOICES])) + more
