"""Rewrite a skill's schema into one that a provider accepts.

Only the request changes. The rewritten schema may allow more than the original, and each call is
still checked against the original.
"""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any

from skillkit.ask.endpoint import Endpoint
from skillkit.define.schema import TYPES, flatten, inline_refs, map_children, subschemas, types_of
from skillkit.providers import Provider
from skillkit.read.http_reply import encode
from skillkit.read.reply import objects, without
from skillkit.record import Json

# OpenAI, Anthropic and Kimi refuse the whole request if a tool has one of these at its root.
NOT_AT_ROOT = frozenset({"anyOf", "oneOf", "allOf", "$ref", "not", "enum", "const"})
STRICT_KEYWORDS = {"type", "title", "description", "properties", "required", "items", "anyOf"}
STRICT_KEYWORDS |= {"enum", "$ref", "$defs", "definitions", "pattern", "minItems", "maxItems"}
STRICT_KEYWORDS |= {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
STRICT_KEYWORDS |= {"additionalProperties"}
ANY_OBJECT: Json = {"properties": {}, "additionalProperties": True}


class OpenEnded(ValueError):
    """Strict mode can't describe a value of any type, or an object with any keys."""


def rewrite_tools(body: Json, provider: Provider, strict: bool) -> Json:
    """The request's `tools` and `functions`, for this provider."""
    fields = {}
    if functions := body.get("functions"):
        fields["functions"] = [_function(each, provider, False) for each in functions]
    if tools := body.get("tools"):
        fields["tools"] = tools = list(tools)
        for place, tool in enumerate(tools):
            function = tool.get("function")  # a provider's own tool has none
            if function and (changed := _function(function, provider, strict)) is not function:
                tools[place] = tool | {"function": changed}
    return fields


def response_format(schema: Json, endpoint: Endpoint) -> Json:
    """The request's field that holds an answer to a schema."""
    fields: Json = {"parameters": schema}
    if not endpoint.built_in:  # which reads any schema
        fields = _function(fields, endpoint.provider, strict=True)
    described = {"name": "answer", "schema": fields["parameters"], "strict": "strict" in fields}
    return {"type": "json_schema", "json_schema": described}


def _function(function: Json, provider: Provider, strict: bool) -> Json:
    schema, strict = function.get("parameters"), function.get("strict", strict)
    if not isinstance(schema, dict):
        return function
    if not strict and provider.schemas == "full" and NOT_AT_ROOT.isdisjoint(schema):
        return function
    fields = _rewritten(encode(schema), provider.schemas, strict and provider.takes_strict)
    return (without(function, "strict") if strict else function) | fields


@lru_cache(maxsize=2048)  # each round sends the same schemas again
def _rewritten(text: bytes, dialect: str, strict: bool) -> Json:
    schema = json.loads(text)
    if not NOT_AT_ROOT.isdisjoint(schema):
        schema = _one_object(inline_refs(schema))
    if dialect == "simple":
        schema = _simple(inline_refs(schema))
    if dialect != "full":
        schema = schema if "properties" in schema else ANY_OBJECT | schema
        for _, part in subschemas(schema):
            if "array" in types_of(part):
                part.setdefault("items", {})
    if strict:
        with suppress(OpenEnded):  # then the server does not enforce it, but skillkit still does
            closed = {"additionalProperties": "properties" not in schema} | schema
            return {"parameters": _strict(_simple(inline_refs(closed))), "strict": True}
    return {"parameters": schema}


def _one_object(root: Json) -> Json:
    """One object with the properties of all the alternatives. Its description tells them apart."""
    schema = flatten(root, root)
    merged = without(schema, *NOT_AT_ROOT)
    listed = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
    branches = [_one_object(each) for each in listed if isinstance(each, dict)]
    variants: dict[str, list[Any]] = {}
    for branch in branches:
        for name, variant in branch["properties"].items():
            if variant not in variants.setdefault(name, []):
                variants[name].append(variant)
    properties = {name: v[0] if len(v) == 1 else {"anyOf": v} for name, v in variants.items()}
    needs = [branch.get("required", []) for branch in branches]
    if shared := [name for name in variants if all(name in each for each in needs)]:
        merged["required"] = list(dict.fromkeys([*merged.get("required", ()), *shared]))
    if len({frozenset(each) for each in needs}) > 1 and all(needs):
        sets = " or ".join(f"({', '.join(each)})" for each in needs)
        merged = _described(merged, f"Give {sets}.")
    return merged | {"type": "object", "properties": properties | merged.get("properties", {})}


def _described(schema: Json, words: str) -> Json:
    return schema | {"description": f"{schema.get('description', '')} {words}".lstrip()}


def _simple(schema: Any) -> Any:
    """Say allOf, oneOf and const with keywords that every server knows."""
    if not isinstance(schema, dict):
        return schema
    schema = map_children(schema, lambda child, _: _simple(child))
    is_recursive = any("$ref" in part for part in [schema, *objects(schema.get("allOf"))])
    if "allOf" in schema and not is_recursive:
        merged = flatten(schema, {})
        schema = {k: v for k, v in merged.items() if v or k not in ("properties", "required")}
    if "oneOf" in schema:
        schema.setdefault("anyOf", schema.pop("oneOf"))
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if len(kinds := {TYPES.get(type(each)) for each in schema.get("enum", ())}) == 1:
        schema.setdefault("type", kinds.pop())
    if "anyOf" in schema and "type" in schema:  # Kimi wants the type in each alternative
        shared = {"type": schema.pop("type")}
        schema["anyOf"] = [shared | each for each in schema["anyOf"] if isinstance(each, dict)]
    return schema


def _strict(schema: Any) -> Json:
    """OpenAI's strict form: every property is required, and null stands for one left out."""
    if not isinstance(schema, dict) or not schema.keys() & {"type", "anyOf", "$ref"}:
        raise OpenEnded
    if "$ref" in schema:  # a recursive one, which may have no keyword beside it
        return {"$ref": schema["$ref"]}
    strict = {key: value for key, value in schema.items() if key in STRICT_KEYWORDS}
    takes_any_key = strict.pop("additionalProperties", not schema.get("properties")) is not False
    is_object, is_array = "object" in types_of(schema), "array" in types_of(schema)
    if (is_object and takes_any_key) or (is_array and "items" not in schema):
        raise OpenEnded
    strict = map_children(strict, lambda child, _: _strict(child))
    if is_object:
        required = schema.get("required", ())
        properties = {
            name: part if name in required else _nullable(part)
            for name, part in strict.get("properties", {}).items()
        }
        strict |= {"properties": properties, "required": list(properties)}
        strict["additionalProperties"] = False
    others = without(schema, *STRICT_KEYWORDS)  # the model can still read these as words
    rest = {key: value for key, value in others.items() if value is not None and key[0] != "$"}
    return _described(strict, json.dumps(rest, ensure_ascii=False)) if rest else strict


def _nullable(schema: Json) -> Json:
    null = {"type": "null"}
    if "null" in types_of(schema) or null in schema.get("anyOf", ()):
        return schema
    return {"anyOf": [schema, null]}
