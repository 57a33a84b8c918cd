"""Constrained decoding: a grammar, in llguidance's notation, that a reply has to follow.

It holds a call to the shape of its tool: the name, the keys and the types. Limits such as a maximum
are left to the executor. A grammar can't refuse, so it would turn a request for 150 into 15.
"""

import json
from typing import Any

from skillkit.define.schema import choices, flatten, map_children, types_of
from skillkit.local.prompt import CLOSE, LIMITS, OPEN
from skillkit.record import Json
from skillkit.serialize import compact

MAX_DEPTH = 8  # any JSON goes below this, and where a schema refers to itself
NOTES = ("description", "default", *LIMITS)  # shown in the prompt, and not enforced
KINDS = ("string", "integer", "number", "boolean", "null", "array", "object")
# A little space is allowed. With no limit, a small model may go on writing it for ever.
OPTIONS = {"whitespace_pattern": r"[ \n]{1,20}", "lenient": True}


def for_reply(functions: list[Json], must_call: bool, parallel: bool, answer: Json | None) -> str:
    """An answer, or calls to these functions. With a schema for `answer`, the answer is JSON."""
    calls = f'call (SPACE? "{OPEN}" call)*' if parallel else "call"
    if must_call:
        start = f'"{OPEN}" {calls}'
    elif answer is not None:
        start = as_rule(simplify(answer, answer)) + (f' | "{OPEN}" {calls}' if functions else "")
    else:
        start = f"TEXT | opening {calls}" if functions else "NO_CALL"
    rules = [
        "%llguidance {}",
        f"start: {start}",
        r"TEXT: /(.|\n)*/",
        r"SPACE: /[ \n]{1,2}/",
        f'NO_CALL: TEXT & ~(TEXT "{OPEN}" TEXT)',
        f'opening[lazy]: TEXT "{OPEN}"',
    ]
    return "\n".join(rules + (call_rules(functions) if functions else []))


def with_end(grammar: str, token: int) -> str:
    """Let a reply end in this token.

    Where a file names no end of turn, the engine guesses one and forbids the others.
    A model that may not stop repeats its call.
    """
    return grammar.replace("\nstart:", f"\nstart: reply <[{token}]>?\nreply:", 1)


def call_rules(functions: list[Json]) -> list[str]:
    tools = {
        f"tool{number}": f"{json.dumps(compact(function['name']), ensure_ascii=False)} "
        f'/, ?"arguments": ?/ {as_rule(function["parameters"])}'
        for number, function in enumerate(functions)
    }
    call = rf'call: SPACE? /\{{"name": ?/ ({" | ".join(tools)}) "}}" SPACE? "{CLOSE}"'
    return [call, *(f"{name}: {rule}" for name, rule in tools.items())]


def as_rule(simple: Json) -> str:
    return "%json " + json.dumps(shape_of(simple) | {"x-guidance": OPTIONS})


def simplify(schema: Any, root: Json, outer: tuple[Any, ...] = ()) -> Json:
    """The schema with no references, and only keywords that every grammar can express.

    The engine would ignore a grammar that it can't compile, and so leave the model free.
    """
    ref = schema.get("$ref") if isinstance(schema, dict) else None
    if len(outer) >= MAX_DEPTH or (ref and ref in ("#", *outer)):
        return {}
    schema, outer = flatten(schema, root), (*outer, ref)
    simple = {key: schema[key] for key in NOTES if key in schema}
    if listed := choices(schema):
        return simple | {"enum": listed}
    kinds = [kind for kind in types_of(schema) if kind in KINDS]
    if "properties" in schema and not kinds:
        kinds = ["object"]
    branches = schema.get("anyOf") or schema.get("oneOf")
    if len(kinds) > 1:
        branches = [
            {k: v for k, v in schema.items() if k not in NOTES} | {"type": k} for k in kinds
        ]
    elif kinds:
        return simple | {"type": kinds[0]} | contents(kinds[0], schema, root, outer)
    if branches:
        simple["anyOf"] = [simplify(branch, root, outer) for branch in branches]
    return simple


def contents(kind: str, schema: Json, root: Json, outer: tuple[Any, ...]) -> Json:
    """What a list or an object holds."""
    if kind == "array" and "prefixItems" not in schema:
        return {"items": simplify(schema.get("items"), root, outer)}
    if kind != "object":
        return {}
    required = list(schema.get("required", ()))
    properties = dict(schema.get("properties", {}))
    for branch in [*schema.get("anyOf", ()), *schema.get("oneOf", ())]:
        properties = flatten(branch, root).get("properties", {}) | properties
    properties |= {name: {} for name in required if name not in properties}
    is_open = schema.get("additionalProperties", "properties" not in schema and not properties)
    return {
        "properties": {name: simplify(part, root, outer) for name, part in properties.items()},
        "required": required,
        "additionalProperties": is_open is not False or "patternProperties" in schema,
    }


def shape_of(simple: Json) -> Json:
    """A simplified schema without its notes."""
    shape = {key: value for key, value in simple.items() if key not in NOTES}
    return map_children(shape, lambda child, _: shape_of(child) if type(child) is dict else child)
