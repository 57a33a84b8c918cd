"""Walk a JSON Schema: its parts, its references, and the values that it lists."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any
from urllib.parse import unquote

from skillkit.record import Json

MAX_DEPTH = 32
TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
TYPES |= {list: "array", dict: "object"}
# Keywords that hold one schema, a list of schemas, or schemas by name.
ONE = {"items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"}
ONE |= {"unevaluatedProperties", "unevaluatedItems"}
MANY = {"anyOf", "oneOf", "allOf", "prefixItems"}
DEFINITIONS = ("$defs", "definitions")
NAMED = {"properties", "patternProperties", "dependentSchemas", *DEFINITIONS}


class Excerpt(dict[str, Any]):
    """The part of a large schema that a model is shown. Calls are checked against `whole()`."""

    whole: Callable[[], Json]


def map_children(schema: Json, change: Callable[[Any, str], Any]) -> Json:
    """A copy in which each schema directly inside is replaced by `change(child, its name)`."""
    copy = dict(schema)
    for key, value in schema.items():
        if key in ONE:
            copy[key] = change(value, key)
        elif key in MANY:
            copy[key] = [change(child, key) for child in value]
        elif key in NAMED:
            copy[key] = {str(name): change(child, name) for name, child in value.items()}
    return copy


def subschemas(schema: Any, path: str = "") -> Iterator[tuple[str, Json]]:
    """The schema and every schema inside it, each with a path such as `address.city`."""
    if not isinstance(schema, dict):  # `true` is a schema too
        return
    yield path, schema
    for key, value in schema.items():
        if key in ONE:
            yield from subschemas(value, f"{path}[]")
        elif key in MANY:
            for part in value:
                yield from subschemas(part, path)
        elif key in NAMED:
            for name, part in value.items():
                yield from subschemas(part, f"{path}.{name}" if path else name)


def resolve(ref: str, root: Json, missing: Any = True) -> Any:
    """What a `$ref` points to, or `missing` if it is not inside `root`. Nothing is fetched."""
    address, _, fragment = unquote(ref).partition("#")
    if address:
        root = _find(root, lambda part: str(part.get("$id", "")).endswith(address))
    if fragment and not fragment.startswith("/"):
        return _find(root, lambda part: part.get("$anchor") == fragment)
    steps = [step.replace("~1", "/").replace("~0", "~") for step in fragment.split("/")[1:]]
    return part_at(root, steps, missing)


def part_at(data: Any, steps: list[Any], missing: Any) -> Any:
    """The part of JSON data that these keys and positions lead to, or `missing`."""
    try:
        for step in steps:
            data = data[int(step) if isinstance(data, list) else str(step)]
    except LookupError, TypeError, ValueError:
        return missing
    return data


def _find(root: Json, matches: Callable[[Json], bool]) -> Json:
    return next((part for _, part in subschemas(root) if matches(part)), {})


def flatten(schema: Any, root: Json, seen: set[str] | None = None) -> Json:
    """One schema in place of a `$ref` or an `allOf`. It describes a value, and may allow more."""
    if not isinstance(schema, dict):
        return {}
    if "$ref" not in schema and "allOf" not in schema:
        return schema
    seen, parts = seen or set(), list(schema.get("allOf", ()))
    if "$ref" in schema and schema["$ref"] not in seen:
        seen.add(schema["$ref"])
        parts.append(resolve(schema["$ref"], root))
    parts.append({key: part for key, part in schema.items() if key not in ("$ref", "allOf")})
    merged: Json = {}
    for part in (flatten(part, root, seen) for part in parts):
        properties = dict(merged.get("properties", {}))
        for name, later in part.get("properties", {}).items():
            can_merge = isinstance(later, dict) and isinstance(properties.get(name), dict)
            properties[name] = properties[name] | later if can_merge else later
        required = [*merged.get("required", ()), *part.get("required", ())]
        merged |= part | {"properties": properties, "required": list(dict.fromkeys(required))}
    return merged


def inline_refs(root: Json, limit: int = 2000) -> Json:
    """A copy with each `$ref` replaced by its target. Only a recursive one stays.

    Nested references can grow to millions of copies. Past `limit`, none is replaced.
    """
    recursive: set[str] = set()
    inlined = count()

    def inline(schema: Any, inside: tuple[str, ...]) -> Any:
        if not isinstance(schema, dict):
            return schema
        schema = map_children(schema, lambda child, _: inline(child, inside))
        if (ref := schema.get("$ref")) in inside:
            recursive.add(f"{unquote(ref)}/")
        elif ref and isinstance(target := resolve(ref, root), dict):
            if next(inlined) > limit:
                raise RecursionError
            del schema["$ref"]
            schema = inline(target, (*inside, ref)) | schema
        return schema

    try:
        schema: Json = inline({k: v for k, v in root.items() if k not in DEFINITIONS}, ("#",))
        targets = {
            (key, name): inline(target, ("#", f"#/{key}/{name}"))
            for key in DEFINITIONS
            for name, target in root.get(key, {}).items()
        }
    except RecursionError:
        return root
    for (key, name), target in targets.items():
        if any(ref.startswith(f"#/{key}/{name}/") for ref in recursive):
            schema.setdefault(key, {})[name] = target
    return schema


def levels(data: Any) -> Iterator[list[Any]]:
    """The objects and lists in JSON data, one level of nesting at a time."""
    level = [data]
    while level := [each for each in level if isinstance(each, dict | list)]:
        yield level
        level = [x for each in level for x in (each.values() if isinstance(each, dict) else each)]


def types_of(schema: Json) -> list[str]:
    written = schema.get("type", [])
    return [written] if isinstance(written, str) else list(written)


def has_type(value: Any, schema: Json) -> bool:
    """Whether the value has a type that the schema names. Here 2.0 is not an integer."""
    types, found = types_of(schema), TYPES.get(type(value))
    return not types or found in types or (found == "integer" and "number" in types)


def choices(schema: Json) -> list[Any]:
    """The values that the schema lists. In `{"type": "integer", "enum": ["1"]}`, "1" means 1."""
    listed = [schema["const"]] if "const" in schema else schema.get("enum", [])
    if "const" in schema or any(has_type(choice, schema) for choice in listed):
        return list(listed)
    meant = []
    for choice in listed:
        with suppress(ValueError):
            meant.append(json.loads(choice.lower()) if type(choice) is str else json.dumps(choice))
    return [choice for choice in meant if has_type(choice, schema)]
