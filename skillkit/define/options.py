"""What each option of a skill may be, so that a mistake is found where the skill is defined."""

import math
import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.record import Json

# The timeout of the skill that is being run, for a function that has a timeout of its own to set.
TIME_LIMIT: ContextVar[float] = ContextVar("time_limit", default=60.0)


def _is_names(value: Any) -> bool:
    several = isinstance(value, list | tuple | set | frozenset)
    return isinstance(value, str) or (several and all(isinstance(name, str) for name in value))


def _is_rules(value: Any) -> bool:
    return callable(value) or (isinstance(value, list | tuple) and all(map(callable, value)))


def _is_timeout(value: Any) -> bool:
    return value is None or (type(value) in (int, float) and 0 < value < math.inf)


def _is_delays(value: Any) -> bool:
    several = isinstance(value, list | tuple)
    return several and all(type(each) in (int, float) and 0 <= each < math.inf for each in value)


def _is_function(value: Any) -> bool:
    return value is None or callable(value)


OPTIONS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(["description", "domain", "version"], ("text", lambda v: isinstance(v, str))),
    **dict.fromkeys(
        ["keywords", "requires", "sensitive", "related"], ("a list of strings", _is_names)
    ),
    **dict.fromkeys(["synonyms", "error_handling"], ("an object", lambda v: isinstance(v, dict))),
    **dict.fromkeys(["allow", "summarize", "succeeded"], ("a function", _is_function)),
    **dict.fromkeys(
        ["idempotent", "repeatable", "strict", "whole"],
        ("true or false", lambda v: isinstance(v, bool)),
    ),
    "kind": ('"read" or "write"', lambda v: v in ("read", "write")),
    "timeout": ("a number of seconds above 0", _is_timeout),
    "retry_delays": ("a list of seconds", _is_delays),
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
