"""Score calls by BFCL's rules for Python functions, quirks included, so that figures compare."""

import re
from collections.abc import Sequence
from typing import Any

from benchmarks.bfcl_data import Entry, sent_name
from skillkit.record import Call, Json

OPTIONAL = ""  # among a parameter's allowed values, this means that it may be left out
PYTHON_TYPES: dict[str, type] = {
    "any": str,
    "array": list,
    "boolean": bool,
    "dict": dict,
    "float": float,
    "integer": int,
    "string": str,
    "tuple": list,
}


def mistake(entry: Entry, calls: Sequence[Call]) -> str | None:
    """Why the calls are wrong, or None if they are right. Their order is free."""
    if len(calls) != len(entry.answers):
        return f"count: {len(calls)} calls where {len(entry.answers)} are due"
    unmatched = list(calls)
    for answer in entry.answers:
        [(name, allowed)] = answer.items()
        function = next((f for f in entry.functions if f["name"] == name), entry.functions[0])
        faults = {
            index: _fault(call.arguments, function["parameters"], allowed)
            for index, call in enumerate(unmatched)
            if call.name == sent_name(function["name"])
        }
        matches = [index for index, fault in faults.items() if fault is None]
        if not matches:
            return next(iter(faults.values()), f"name: no call to {sent_name(name)}")
        del unmatched[matches[0]]
    return None


def _fault(arguments: Json, schema: Json, allowed: Json) -> str | None:
    needed = [key for key, values in allowed.items() if OPTIONAL not in values]
    for key in [*schema.get("required", []), *needed]:
        if key not in arguments:
            return f"missing: {key}"
    for key, value in arguments.items():
        if key not in schema["properties"] or key not in allowed:
            return f"unexpected: {key}"
        if not _accepts(value, schema["properties"][key], allowed[key]):
            return f"value: {key}={value!r} is not one of {allowed[key]}"
    return None


def _accepts(value: Any, schema: Json, allowed: list[Any]) -> bool:
    declared = PYTHON_TYPES[schema["type"]]
    if declared is float and type(value) is int:
        value = float(value)
    if type(value) not in (declared, _type_of(allowed)):
        return False
    item_type = PYTHON_TYPES[schema["items"]["type"]] if declared is list else None
    if _type_of(allowed) not in (declared, None):
        # An answer of another type than declared names a variable, and must match as it stands.
        return value in allowed and (
            type(value) is not list or _items_fit(value, item_type, allowed)
        )
    if declared is dict:
        return any(_same_dict(value, option) for option in allowed)
    if declared is not list:
        return _plain(value) in map(_plain, allowed)
    same = _same_dict if item_type is dict else lambda a, b: _plain(a) == _plain(b)
    return _items_fit(value, item_type, allowed) and any(
        len(value) == len(option) and all(map(same, value, option, strict=True))
        for option in allowed
    )


def _items_fit(items: list[Any], declared: type | None, allowed: list[Any]) -> bool:
    """Inside a list, BFCL doesn't take 1 for 1.0."""
    return any(
        not isinstance(option, list)
        or all(type(item) in (declared, _type_of(option)) for item in items)
        for option in allowed
    )


def _same_dict(value: Any, allowed: Any) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(allowed, dict)
        and all(_plain(value[key]) in map(_plain, allowed.get(key, [])) for key in value)
        and all(key in value or OPTIONAL in options for key, options in allowed.items())
    )


def _type_of(allowed: list[Any]) -> type | None:
    return next((type(option) for option in allowed if option != OPTIONAL), None)


def _plain(value: Any) -> Any:
    """Text is compared without case, spaces or light punctuation."""
    if not isinstance(value, str):
        return value
    return re.sub(r"[ ,./\-_*^]", "", value).lower().replace("'", '"')
