"""A schema as people write it, checked and put into standard JSON Schema."""

import re
from typing import Any

from skillkit.define.schema import BOUNDS, MANY, MAX_DEPTH, NAMED, follow, map_children
from skillkit.errors import DefinitionError
from skillkit.record import Json

JSON_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
TYPE_NAMES = {name: name for name in JSON_TYPES} | {
    **{"str": "string", "int": "integer", "float": "number", "double": "number"},
    **{"bool": "boolean", "list": "array", "tuple": "array", "dict": "object", "none": "null"},
}
FLAGS = ("additionalProperties", "uniqueItems", "nullable")
NULLABLE = ("default", "const", "type")  # any other keyword that is null was left blank
SHAPES: dict[str, tuple[str, tuple[type, ...]]] = {
    **dict.fromkeys([*MANY, "enum", "required"], ("a list", (list, tuple))),
    **dict.fromkeys(NAMED, ("an object", (dict,))),
    **dict.fromkeys(BOUNDS, ("a number", (int, float))),
    **dict.fromkeys(["description", "pattern", "format", "$ref"], ("text", (str,))),
}


def standard(schema: Any, where: str, root: Any = None, depth: int = 0) -> Any:
    """A checked copy of a written schema, with `float`, `dict` and the like spelled JSON's way."""
    root = root or schema
    if isinstance(schema, bool):
        return schema
    if not isinstance(schema, dict):
        raise DefinitionError(f'{where} must be a schema such as {{"type": "string"}}.')
    if depth > MAX_DEPTH:
        raise DefinitionError(f"{where} is nested more than {MAX_DEPTH} levels deep.")
    schema = {k: v for k, v in schema.items() if v is not None or k in NULLABLE}
    if isinstance(schema.get("items"), list):  # how older drafts write a tuple
        schema["prefixItems"] = schema.pop("items")
    schema |= {key: as_flag(schema[key]) for key in FLAGS if key in schema}
    _check_keywords(schema, where, root)
    _rename_types(schema, where)
    return map_children(schema, lambda part, key: standard(part, f"{where}.{key}", root, depth + 1))


def as_flag(value: Any) -> Any:
    """Where only true or false makes sense, YAML's `yes` and `no` mean those."""
    words = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
    return words.get(value.lower(), value) if isinstance(value, str) else value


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
        for pattern in filter(None, (schema.get("pattern"), *schema.get("patternProperties", ()))):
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
    if types == ["boolean"] and "default" in schema:
        schema["default"] = as_flag(schema["default"])
    if "array" in types:
        schema.setdefault("items", {})  # some providers refuse an array without it
