"""Read a JSON Schema as far as the prompt and the decoder need to."""

import json
from typing import Any

from skillkit.record import Json

TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def variants(schema: Any, root: Json, depth: int = 0) -> list[Json]:
    """The forms that a value may take, each with one `type` or an `enum`, references resolved."""
    if not isinstance(schema, dict) or depth > 8:
        schema = {}
    rest = {k: v for k, v in schema.items() if k not in ("$ref", "allOf", "anyOf", "oneOf")}
    if "$ref" in schema:
        target: Any = root
        for step in str(schema["$ref"]).split("/")[1:]:
            target = target.get(step, {}) if isinstance(target, dict) else {}
        return [form | rest for form in variants(target, root, depth + 1)]
    parts = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    if parts and "properties" not in schema:
        return [rest | form for part in parts for form in variants(part, root, depth + 1)]
    if "const" in rest:
        return [rest | {"enum": [rest["const"]]}]
    if rest.get("enum") and "type" not in rest:
        return [rest]
    named = rest.get("type", "object" if "properties" in rest else None)
    kinds = [kind for kind in TYPES if kind in (named if isinstance(named, list) else [named])]
    return [rest | {"type": kind} for kind in kinds or TYPES if kinds or kind != "integer"]


def fields(schema: Json) -> tuple[Json, Json]:
    """An object's required properties, and its optional ones."""
    properties, needed = schema.get("properties") or {}, schema.get("required") or []
    required = {key: value for key, value in properties.items() if key in needed}
    required |= {key: {} for key in needed if key not in properties}
    return required, {key: value for key, value in properties.items() if key not in needed}
