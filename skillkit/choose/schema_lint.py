"""The lint's checks of a JSON Schema: where it contradicts itself, and what it leaves unsaid."""

import re
from collections.abc import Iterator
from typing import Any

from skillkit.choose.words import spaced
from skillkit.define.schema import subschemas
from skillkit.record import Json

Problem = tuple[str, str]  # a rule's name, and what to do
BOUNDS = [("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems")]
LIMITS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "enum", "const"}
COUNTS = {"limit", "quantity", "count", "percent", "rating", "page"}
STATES_FORMAT = re.compile(r"YY|ISO|RFC|\d{4}|such as|e\.g\.|格式|例如", re.IGNORECASE)
LISTS_CHOICES = re.compile(
    r"\bone of:? +\S+,|(?:options|values) are\b|\beither \S+ or\b|可选值|取值为", re.IGNORECASE
)
# A table and not jsonschema, whose import takes longer than linting a thousand skills.
TYPES = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}


def has_type(value: Any, schema: Json) -> bool:
    declared = schema.get("type", [])
    types = [declared] if isinstance(declared, str) else declared
    if type(value) in (int, float) and "integer" in types and value % 1 == 0:
        return True
    return not types or TYPES.get(type(value), "number") in types


def schema_flaws(parameters: Json) -> Iterator[Problem]:
    for path, schema in subschemas(parameters):
        place = path or "The schema"
        if schema.get("enum") == []:
            yield "enum", f"{place} has an empty enum, so no value fits."
        if wrong := [value for value in schema.get("enum", ()) if not has_type(value, schema)]:
            yield "enum", f"{place} is of type {schema['type']}, but its enum has {wrong[0]!r}."
        for low, high in BOUNDS:
            if low in schema and high in schema and schema[low] > schema[high]:
                yield "bounds", f"{place} has a {low} above its {high}, so no value fits."
        for name in schema.get("required", ()):
            if "properties" in schema and name not in schema["properties"]:
                yield "required", f"{place} requires {name}, which is not among its properties."


def schema_advice(parameters: Json) -> Iterator[Problem]:
    for path, schema in subschemas(parameters):
        kind, text = schema.get("type"), schema.get("description", "")
        words = set(spaced(path.rpartition(".")[2]).lower().split())
        if (default := schema.get("default")) is not None and not admits(schema, default):
            yield (
                "default",
                f"The default of {path}, {default!r:.40}, is not a value that it takes.",
            )
        if kind == "string" and not schema.keys() & {"enum", "const", "format", "pattern"}:
            is_date = words & {"date", "datetime", "birthday"} and "format" not in words
            if is_date and text and not STATES_FORMAT.search(text):
                yield "date-format", f"State the format of {path}, such as YYYY-MM-DD."
            if LISTS_CHOICES.search(text):
                yield (
                    "choices",
                    f"Make the choices of {path} an enum (Literal), so they're checked.",
                )
        is_count = kind in ("integer", "number") and words & COUNTS and "id" not in words
        if is_count and not schema.keys() & LIMITS and not re.search(r"\d", text):
            yield "unbounded", f"State the smallest or largest {path} that makes sense."


def admits(schema: Json, value: Any) -> bool:
    in_range = type(value) not in (int, float) or (
        schema.get("minimum", value) <= value <= schema.get("maximum", value)
    )
    return has_type(value, schema) and value in schema.get("enum", [value]) and in_range
