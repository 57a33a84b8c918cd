"""What each option of a skill may be, so that a slip is caught where the skill is defined."""

import inspect
import math
import re
from collections.abc import Callable
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.record import Json


def _is_names(value: Any) -> bool:
    several = isinstance(value, list | tuple | set | frozenset)
    return isinstance(value, str) or (several and all(isinstance(name, str) for name in value))


def _is_rules(value: Any) -> bool:
    return callable(value) or (isinstance(value, list | tuple) and all(map(callable, value)))


def _is_timeout(value: Any) -> bool:
    return value is None or (type(value) in (int, float) and 0 < value < math.inf)


OPTIONS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(["description", "domain"], ("text", lambda v: isinstance(v, str))),
    **dict.fromkeys(["keywords", "requires", "sensitive"], ("a list of strings", _is_names)),
    **dict.fromkeys(["synonyms", "error_handling"], ("an object", lambda v: isinstance(v, dict))),
    **dict.fromkeys(["allow", "summarize"], ("a function", lambda v: v is None or callable(v))),
    "kind": ('"read" or "write"', lambda v: v in ("read", "write")),
    "timeout": ("a number of seconds above 0", _is_timeout),
    "idempotent": ("true or false", lambda v: isinstance(v, bool)),
    "approval": ("true, false or a function", lambda v: isinstance(v, bool) or callable(v)),
    "permission": ("one name", lambda v: v is None or (isinstance(v, str) and v != "")),
    "rules": ("a list of functions", _is_rules),
}


def check_options(options: Json) -> None:
    name = options["name"]
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise DefinitionError(
            f"Providers refuse the name {name!r}. Give one of up to 64 ASCII letters, "
            'digits, _ or -, as in skill(function, name="get_stock").'
        )
    for option, (wanted, is_valid) in OPTIONS.items():
        if not is_valid(value := options[option]):
            raise DefinitionError(f"{name}: {option} must be {wanted}, not {value!r:.60}.")
    for option in ("allow", "approval", "rules"):
        checks = options[option] if isinstance(options[option], list | tuple) else [options[option]]
        if any(callable(check) and inspect.iscoroutinefunction(check) for check in checks):
            # Nothing would await it, so it would let every call through.
            raise DefinitionError(f"{name}: {option} can't be async.")
