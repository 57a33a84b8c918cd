"""The conversions that lose nothing: the same value, spelled as another JSON type."""

import json
import math
from decimal import Decimal
from typing import Any

TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
TYPES |= {list: "array", dict: "object"}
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
    if text.lower() in ("true", "false", "null", "none"):
        return {"true": True, "false": False}.get(text.lower())
    try:
        return json.loads(text, parse_float=_exact_float, object_pairs_hook=_unique_keys)
    except RecursionError:
        raise ValueError from None


def _exact_float(text: str) -> float:
    number = float(text)
    if not math.isfinite(number) or Decimal(repr(number)) != Decimal(text):
        raise ValueError
    return number


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError
    return dict(pairs)
