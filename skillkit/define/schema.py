"""JSON Schema as people and libraries write it, made into the plain form that a model gets."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from skillkit.errors import DefinitionError
from skillkit.record import Json

MAX_DEPTH = 32
JSON_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
TYPE_NAMES = {name: name for name in JSON_TYPES} | {
    **{"str": "string", "int": "integer", "float": "number", "double": "number"},
    **{"bool": "boolean", "list": "array", "tuple": "array", "dict": "object", "none": "null"},
}
# Keywords that hold one schema, a list of schemas, or schemas by name.
ONE = {"items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"}
ONE |= {"unevaluatedProperties", "unevaluatedItems"}
MANY = {"anyOf", "oneOf", "allOf", "prefixItems"}
NAMED = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
BOUNDS |= {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}
SHAPES: dict[str, tuple[str, tuple[type, ...]]] = {
    **dict.fromkeys([*MANY, "enum", "required"], ("a list", (list, tuple))),
    **dict.fromkeys(NAMED, ("an object", (dict,))),
    **dict.fromkeys(BOUNDS, ("a number", (int, float))),
    **dict.fromkeys(["description", "pattern", "format", "$ref"], ("text", (str,))),
}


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


def standard(schema: Any, where: str, root: Any = None, depth: int = 0) -> Any:
    """A checked copy of a written schema, with `float`, `dict` and the like spelled JSON's way."""
    root = root or schema
    if isinstance(schema, bool):
        return schema
    if not isinstance(schema, dict):
        raise DefinitionError(f'{where} must be a schema such as {{"type": "string"}}.')
    if depth > MAX_DEPTH:
        raise DefinitionError(f"{where} is nested more than {MAX_DEPTH} levels deep.")
    schema = {k: v for k, v in schema.items() if v is not None or k in ("default", "const")}
    if isinstance(schema.get("items"), list):  # how older drafts write a tuple
        schema["prefixItems"] = schema.pop("items")
    _check_keywords(schema, where, root)
    _rename_types(schema, where)
    return map_children(schema, lambda part, key: standard(part, f"{where}.{key}", root, depth + 1))


def _check_keywords(schema: Json, where: str, root: Json) -> None:
    for key in schema.keys() & SHAPES.keys():
        wanted, types = SHAPES[key]
        if not isinstance(schema[key], types) or isinstance(schema[key], bool):
            raise DefinitionError(f"{where}: {key} must be {wanted}, not {schema[key]!r:.60}.")
    if not all(isinstance(name, str) for name in schema.get("required", ())):
        raise DefinitionError(f"{where}: required must list the names of properties.")
    if "$ref" in schema:
        follow(schema["$ref"], root)
    try:
        for pattern in (schema.get("pattern", ""), *schema.get("patternProperties", ())):
            re.compile(pattern)
    except re.error as error:
        raise DefinitionError(f"{where}: the pattern can't be read: {error}.") from None


def _rename_types(schema: Json, where: str) -> None:
    written = schema.get("type", "any")
    names = [str(name).lower() for name in (written if isinstance(written, list) else [written])]
    if "any" in names:
        schema.pop("type", None)
        return
    if not names or not TYPE_NAMES.keys() >= set(names):
        raise DefinitionError(f"{where}: unknown type {written!r}. Use {', '.join(JSON_TYPES)}.")
    if schema.pop("nullable", False) is True:
        names.append("null")
    types = list(dict.fromkeys(TYPE_NAMES[name] for name in names))
    schema["type"] = types if len(types) > 1 else types[0]
    if "array" in types:
        schema.setdefault("items", {})  # some providers refuse an array without it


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
