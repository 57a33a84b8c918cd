"""The conversions that lose nothing: the same value, spelled as another JSON type."""

from contextlib import suppress
from decimal import Context, Decimal
from typing import Any

from skillkit.read.values import NUMBER, Cursor, finite
from skillkit.record import Json

TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
TYPES |= {list: "array", dict: "object"}
NULLS = ("null", "None")
EXACT_FLOATS = 2**53  # from here on, a float no longer holds every whole number


def convert(value: Any, types: list[str]) -> Any:
    """The value as one of these JSON types. Raises ValueError if that would be a guess."""
    if isinstance(value, str) and "string" not in types:
        value = read_text(value)
    found = TYPES.get(type(value))
    if found in types or (found == "integer" and "number" in types):
        return value
    if found == "number" and "integer" in types and value % 1 == 0 and abs(value) < EXACT_FLOATS:
        return int(value)
    raise ValueError


def read_text(text: str) -> Any:
    """The number, boolean, null, list or object that a string spells."""
    text = text.strip()
    if text in NULLS:
        return None
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text.startswith(("[", "{")):  # by the same rules as a call's own JSON
        cursor = _ExactCursor(text)
        value = cursor.value()
        if cursor.peek():
            raise ValueError
        return value
    if not NUMBER.fullmatch(text):  # "007" and "1,000" are not numbers
        raise ValueError
    return _exact(text)


def _exact(text: str) -> float:
    number = finite(text)
    if Decimal(text, Context(traps=[])) != Decimal(repr(number)):
        raise ValueError
    return number


class _ExactCursor(Cursor):
    """Refuses a number with more digits than it can keep."""

    def value(self, depth: int = 0) -> Any:
        if self.peek() and (number := self.take(NUMBER)):
            return _exact(number[0])
        return super().value(depth)


def choices(schema: Json) -> list[Any]:
    """The allowed values. An enum at odds with its type counts as far as it can be converted."""
    listed = [schema["const"]] if "const" in schema else schema.get("enum", [])
    if not listed or not (types := types_of(schema)):
        return list(listed)
    if {TYPES.get(kind) for kind in map(type, listed)} <= set(types):
        return list(listed)
    usable = []
    for choice in listed:
        with suppress(ValueError):
            numeral = types == ["string"] and type(choice) in (int, float)
            usable.append(str(choice) if numeral else convert(choice, types))
    return usable


def is_among(value: Any, allowed: list[Any]) -> bool:
    """Like `in`, except that true is not 1."""
    return any(value == c and isinstance(value, bool) == isinstance(c, bool) for c in allowed)


def types_of(schema: Json) -> list[str]:
    written = schema.get("type", [])
    return [written] if isinstance(written, str) else list(written)
