"""How a place and a value are named in a message to the model."""

import json
from typing import Any

Path = tuple[str | int, ...]


def name_of(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in path)
    return "".join(steps).removeprefix(".") or "the arguments"


def show(value: Any, limit: int = 60) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=repr)
    except (ValueError, TypeError, RecursionError):
        text = f"this {type(value).__name__}"
    return text if len(text) <= limit else text[:limit] + "…"


def listed(allowed: list[Any]) -> str:
    return show(allowed, limit=400).removeprefix("[").removesuffix("]")
