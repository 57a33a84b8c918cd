"""Turn a schema as people write it into JSON Schema 2020-12, and make a validator for it.

People write Python's type names, YAML's `yes`, OpenAPI's `nullable` and older drafts. `normalize`
gives the schema that a model is shown, and `for_validation` the one that a value must satisfy.
"""

import re
from datetime import date, datetime
from typing import Any

from skillkit.define.schema import DEFINITIONS, MANY, MAX_DEPTH, NAMED, choices, map_children
from skillkit.errors import DefinitionError
from skillkit.record import Json

JSON_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
TYPE_NAMES = {name: name for name in JSON_TYPES} | {
    **{"str": "string", "int": "integer", "float": "number", "double": "number"},
    **{"bool": "boolean", "list": "array", "tuple": "array", "dict": "object", "none": "null"},
}
FLAGS = ("additionalProperties", "uniqueItems", "nullable", "required")
FLAG_WORDS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
COMBINING = {"$ref", "allOf", "anyOf", "oneOf"}
COUNTS = {"minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"}
MAY_BE_NULL = ("default", "const", "type")  # any other keyword that is null was left blank
SHAPES: dict[str, tuple[str, Any]] = {
    **dict.fromkeys([*MANY, "enum", "required"], ("a list", list | tuple)),
    **dict.fromkeys([*NAMED, "dependencies"], ("an object", dict)),
    **dict.fromkeys(["description", "pattern", "$ref"], ("text", str)),
}
# Keywords that only describe. A mistake in one of them must not stop a skill.
ANNOTATIONS = {"title", "description", "default", "examples", "deprecated", "$comment", "$schema"}
ANNOTATIONS |= {"readOnly", "writeOnly"}
# Browsers or Python accept these in a pattern. The validator would refuse or misread them.
RESPELLED = {r"\Z": "$", r"\<": r"\x3c", r"\>": r"\x3e", "{": r"\{", "}": r"\}", "-": r"\x2d"}
PATTERN_PIECE = re.compile(
    r"\\[pPux]\{[^{}]*\}|\{(?:\d+,?|\d*,\d+)\}"  # these braces have a meaning
    r"|\\.|[{}]|(?<=\\[wds])-|-(?=\\[wds])"  # in [\w-.], the hyphen is only a hyphen
)
# The only formats that are checked: how each is written, its pattern, and its class.
DATES: dict[str, tuple[str, str, Any]] = {
    "date": ("YYYY-MM-DD", r"\d{4}-\d\d-\d\d", date),
    "date-time": ("YYYY-MM-DDTHH:MM:SS", r"\d{4}-\d\d-\d\d[T ]\d\d:", datetime),
}


def normalize(schema: Any, where: str) -> Any:
    """A checked copy of a written schema. `where` names it in an error."""
    # Some providers refuse an array without `items`, but adding it would switch this keyword off.
    add_items = "unevaluatedItems" not in repr(schema)

    def translate(part: Any, place: str, depth: int) -> Any:
        if isinstance(part, bool):
            return part
        if not isinstance(part, dict):
            raise DefinitionError(f'{place} must be a schema such as {{"type": "string"}}.')
        if depth > MAX_DEPTH:
            raise DefinitionError(f"{place} is nested more than {MAX_DEPTH} levels deep.")
        part = {k: v for k, v in part.items() if v is not None or k in MAY_BE_NULL}
        part |= {key: as_flag(part[key]) for key in FLAGS if key in part}
        _lift_required(part, depth)
        _check_shapes(part, place)
        _update_arrays_and_bounds(part)
        _update_links(part)
        _rename_types(part, place, add_items)
        if needs := part.get("dependencies"):  # each is a list of keys, or a schema
            inner = {
                k: translate(v, place, depth + 1) for k, v in needs.items() if type(v) is not list
            }
            part["dependencies"] = needs | inner
        return map_children(part, lambda child, key: translate(child, f"{place}.{key}", depth + 1))

    schema = translate(schema, where, 0)
    make_validator(for_validation(schema), where)  # finds a bad bound, pattern or $ref
    return schema


def as_flag(value: Any) -> Any:
    """Where only true or false makes sense, YAML's `yes` and `no` mean those."""
    return FLAG_WORDS.get(value.lower(), value) if isinstance(value, str) else value


def _lift_required(schema: Json, depth: int) -> None:
    """`"required": true` on a property belongs in the list of the object that has it."""
    if depth and isinstance(schema.get("required"), bool):
        del schema["required"]
    properties, listed = schema.get("properties"), schema.get("required", [])
    if isinstance(properties, dict) and isinstance(listed, list):
        parts = {name: part for name, part in properties.items() if isinstance(part, dict)}
        if marked := [name for name in parts if as_flag(parts[name].get("required")) is True]:
            schema["required"] = [*listed, *(name for name in marked if name not in listed)]


def _check_shapes(schema: Json, where: str) -> None:
    """Check what we read ourselves. The validator checks all the other keywords."""
    for key in schema.keys() & SHAPES.keys():
        wanted, types = SHAPES[key]
        if not isinstance(schema[key], types):
            raise DefinitionError(f"{where}: {key} must be {wanted}, not {schema[key]!r:.60}.")
    if not all(isinstance(name, str) for name in schema.get("required", ())):
        raise DefinitionError(f"{where}: required must list the names of properties.")


def _update_arrays_and_bounds(schema: Json) -> None:
    """Older drafts write a tuple as a list under `items`, and an open bound as a flag."""
    if isinstance(schema.get("items"), list):
        first, rest = schema.pop("items"), schema.pop("additionalItems", None)
        schema |= {"prefixItems": first} if first else {}
        schema |= {} if rest is None else {"items": rest}
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(schema.get(flag), bool) and schema.pop(flag) and bound in schema:
            schema[flag] = schema.pop(bound)
    # Gemini writes a count as text.
    schema |= {k: int(v) for k, v in schema.items() if k in COUNTS and str(v).isdecimal()}


def _update_links(schema: Json) -> None:
    """Older drafts have other keywords for an anchor, and for a reference to the root."""
    schema.pop("$recursiveAnchor", None)
    if "$recursiveRef" in schema:
        schema["$ref"] = schema.pop("$recursiveRef")
    if "$ref" in schema:
        schema["$ref"] = re.sub(r"/items/(?=\d)", "/prefixItems/", schema["$ref"])
    if str(schema.get("$id")).startswith("#") and "/" not in (anchor := schema.pop("$id")[1:]):
        schema |= {"$anchor": anchor} if anchor else {}


def _rename_types(schema: Json, where: str, add_items: bool) -> None:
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
    if "array" in types and add_items:
        schema.setdefault("items", {})


def for_validation(schema: Any) -> Any:
    """A copy with only what a value must satisfy, and with common mistakes corrected."""
    old_draft = isinstance(schema, dict) and "draft-0" in str(schema.get("$schema"))

    def convert(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        if old_draft and "$ref" in part and part is not schema:  # they ignore a $ref's other keys
            part = {key: value for key, value in part.items() if key in ("$ref", *DEFINITIONS)}
        part = {key: value for key, value in part.items() if key not in ANNOTATIONS}
        for name, needed in part.pop("dependencies", {}).items():  # now two keywords
            keyword = "dependentRequired" if isinstance(needed, list) else "dependentSchemas"
            part[keyword] = {**part.get(keyword, {}), name: needed}
        part.pop("additionalItems", None)  # it means nothing unless `items` is a list
        _fix_common_mistakes(part)
        if part.pop("nullable", False) is True and (keys := sorted(COMBINING & part.keys())):
            part["anyOf"] = [{key: part.pop(key) for key in keys}, {"type": "null"}]
        return map_children(part, lambda child, _: convert(child))

    return convert(schema)


def _fix_common_mistakes(schema: Json) -> None:
    if "format" in schema and str(schema["format"]) not in DATES:
        del schema["format"]
    if "required" in schema:
        schema["required"] = list(dict.fromkeys(schema["required"]))
    if "pattern" in schema:
        schema["pattern"] = PATTERN_PIECE.sub(
            lambda m: RESPELLED.get(m[0], m[0]), schema["pattern"]
        )
    if schema.get("enum") and "const" not in schema:
        if schema.get("type") == "array" and not choices(schema):  # it is meant for the items
            schema["items"] = {"allOf": [{"enum": schema.pop("enum")}, schema.get("items", {})]}
        else:
            schema["enum"] = choices(schema) or schema["enum"]


def make_validator(schema: Any, where: str) -> Any:
    """A validator for a schema from `for_validation`. It never fetches a `$ref`."""
    import jsonschema_rs  # slow to load, and a skill made from a function needs it only when called

    formats: Any = {name: _date_check(pattern, kind) for name, (_, pattern, kind) in DATES.items()}
    try:
        return jsonschema_rs.Draft202012Validator(
            schema, formats=formats, validate_formats=True, offline=True
        )
    except jsonschema_rs.ValidationError as error:
        place = "".join(f".{step}" for step in error.instance_path if step != "properties")
        is_ref = error.kind.name == "$ref"
        advice = " A $ref's target is not in this schema. Put it under $defs." if is_ref else ""
        raise DefinitionError(f"{where}{place}: {error.message:.200}.{advice}") from None
    except ValueError as error:  # it holds a Python object, such as a set
        raise DefinitionError(f"{where} is not JSON: {error}.") from None


def _date_check(pattern: str, kind: Any) -> Any:
    def is_real(text: str) -> bool:
        try:  # the pattern matters too: pydantic would read bare digits as a Unix time
            return bool(re.match(pattern, text.upper()) and kind.fromisoformat(text.upper()))
        except ValueError:
            return False

    return is_real
