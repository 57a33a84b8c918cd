"""Find the way around a JSON Schema: its children, its references, its plainest form."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from skillkit.errors import DefinitionError
from skillkit.record import Json

MAX_DEPTH = 32
# Keywords that hold one schema, a list of schemas, or schemas by name.
ONE = {"items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"}
ONE |= {"unevaluatedProperties", "unevaluatedItems"}
MANY = {"anyOf", "oneOf", "allOf", "prefixItems"}
NAMED = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
BOUNDS |= {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}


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


def follow(ref: str, root: Json) -> Any:
    """What a `$ref` points to. It must be in the same schema: nothing is ever fetched."""
    start, *steps = unquote(ref).split("/")
    target: Any = root if start == "#" else None
    try:
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            target = target[int(key) if isinstance(target, list) else key]
    except (LookupError, TypeError, ValueError):
        target = None
    if not isinstance(target, dict | bool):
        raise DefinitionError(f"$ref {ref!r} is not in this schema. Put its target under $defs.")
    return target


def flatten(schema: Any, root: Json, seen: set[str] | None = None) -> Json:
    """One schema in place of a `$ref` or an `allOf`."""
    if not isinstance(schema, dict):
        return {}
    if "$ref" not in schema and "allOf" not in schema:
        return schema
    seen, parts = seen or set(), list(schema.get("allOf", ()))
    if "$ref" in schema and schema["$ref"] not in seen:
        seen.add(schema["$ref"])
        parts.append(follow(schema["$ref"], root))
    parts.append({key: part for key, part in schema.items() if key not in ("$ref", "allOf")})
    merged: Json = {}
    for part in (flatten(part, root, seen) for part in parts):
        properties = merged.get("properties", {}) | part.get("properties", {})
        required = [*merged.get("required", ()), *part.get("required", ())]
        merged |= part | {"properties": properties, "required": list(dict.fromkeys(required))}
    return merged


def compact(generated: Json) -> Json:
    """Pydantic's schema without titles, and with every reference but a recursive one inlined."""
    recursive: set[str] = set()

    def tidy(schema: Any, inside: tuple[str, ...] = ()) -> Any:
        if not isinstance(schema, dict):
            return schema
        schema = {k: v for k, v in schema.items() if k not in ("title", "discriminator", "$defs")}
        schema = map_children(schema, lambda child, _: tidy(child, inside))
        if (ref := schema.get("$ref")) in inside:
            recursive.add(ref)
        elif ref:
            del schema["$ref"]
            schema = tidy(follow(ref, generated), (*inside, ref)) | schema
        if schema.get("type") == "array":
            schema.setdefault("items", {})
        return schema

    schema: Json = tidy(generated)
    for name, target in generated.get("$defs", {}).items():
        schema.setdefault("$defs", {})[name] = tidy(target, (f"#/$defs/{name}",))
    targets = schema.pop("$defs", {})
    kept = {name: target for name, target in targets.items() if f"#/$defs/{name}" in recursive}
    return schema | {"$defs": kept} if kept else schema
