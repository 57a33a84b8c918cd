"""Read a written definition, in any provider's format, into the options of a skill."""

import logging
import re
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from skillkit.define.dialects import as_flag, normalize
from skillkit.define.schema import levels
from skillkit.errors import DefinitionError
from skillkit.record import Json

log = logging.getLogger("skillkit")
SPELLINGS = {"skill_name": "name", "skill_description": "description", "return_value": "returns"}
SPELLINGS |= dict.fromkeys(["input_schema", "inputSchema"], "parameters")
SPELLINGS |= dict.fromkeys(["parametersJsonSchema", "parameters_json_schema"], "parameters")
GUARDS = ("requires", "permission", "approval", "sensitive")
FLAGS = ("approval", "idempotent", "repeatable", "strict", "whole")
OPTIONS = (
    *("name", "description", "returns", "error_handling", "kind", "timeout", "retry_delays"),
    *("domain", "keywords", "related", "synonyms", "version", *GUARDS, *FLAGS),
)
KNOWN = (*OPTIONS, *SPELLINGS, "parameters", "required", "http")
# Keys that other programs write, which are safe to ignore because they guard nothing.
NOTES = {"type", "title", "id", "author", "authors", "license", "tags", "category", "metadata"}
NOTES |= {"example", "examples", "input_examples", "annotations", "icons", "_meta", "$schema"}
NOTES |= {"outputSchema", "output_schema", "response", "cache_control", "defer_loading"}
# Other libraries' names for a guard. They are refused: if ignored, the skill would have no guard.
GUARD_WORDS = r"app?rov|confirm|permis|premis|human|hitl|sensitiv|权限|审批|批准|确认|敏感"
OTHER_GUARD = re.compile(
    GUARD_WORDS + r"|permit|consent|(?<!p)review|guard|rule|polic|allow|den(y|ied)|scope|role|admin"
    r"|auth(?!ors?(\b|_))|access|acl|restrict|secur|secret|danger|destruct|consequen|interrupt"
    r"|[ns]abled|requir|needs|prereq|precond|depends|valid",
    re.IGNORECASE,
)
NESTED_GUARD = re.compile(GUARD_WORDS, re.IGNORECASE)
OTHER_PARAMETERS = re.compile(r"^(params?|parameter|arg|input|propert|schema)", re.IGNORECASE)
OBJECT_KEYWORDS = {"type", "properties", "$ref", "$schema", "allOf", "anyOf", "oneOf"}


def read_definition(definition: Any) -> Json:
    """The keyword arguments for `Skill`, and the `http` section if there is one."""
    given = _with_our_keys(definition)
    if not (name := given.get("name")):
        raise DefinitionError('A definition needs a "name" (or "skill_name").')
    if in_python := given.keys() & {"allow", "rules", "summarize"}:
        raise DefinitionError(f"{name}: give {min(in_python)} to Skill.from_dict as an option.")
    if blank := [key for key in GUARDS if key in given and given[key] is None]:
        raise DefinitionError(f"{name}: {blank[0]} is blank. Give it a value, or remove it.")
    unknown = {str(key): value for key, value in given.items() if key not in KNOWN}
    for key, value in unknown.items():
        if value and "parameters" not in given and OTHER_PARAMETERS.match(key):
            raise DefinitionError(f"{name}: unknown key {key!r}. Did you mean 'parameters'?")
    _check_ignored(unknown, name)
    options = {key: given[key] for key in (*OPTIONS, "http") if given.get(key) is not None}
    options |= {key: as_flag(options[key]) for key in FLAGS if key in options}
    options |= {"version": str(options["version"])} if "version" in options else {}
    return {"description": "", **options, "schema": _parameters(given, f"{name}: parameters")}


def _with_our_keys(definition: Any) -> Json:
    if not isinstance(definition, dict):
        raise DefinitionError(f"A definition is an object with a name, not {definition!r:.60}.")
    pairs = list(definition.items())
    if isinstance(inner := definition.get("function"), dict):  # OpenAI's spelling
        pairs = [*(pair for pair in pairs if pair[0] != "function"), *inner.items()]
    given: Json = {}
    for key, value in pairs:
        if key in GUARDS and given.get(key, value) != value:
            raise DefinitionError(f"{key} is given twice, with different values.")
        if value is not None or key in GUARDS:
            given[SPELLINGS.get(key) or key] = value
    return given


def _check_ignored(unknown: Json, where: str) -> None:
    """Refuse a key that may be meant as a guard. Say that any other one is ignored."""
    for key, value in unknown.items():
        if key not in NOTES and (meant := _misspelling_of(key)):
            raise DefinitionError(f"{where}: unknown key {key!r}. Did you mean {meant!r}?")
        is_switch = isinstance(as_flag(value), bool) and key != "deprecated"
        if key not in NOTES and (is_switch or OTHER_GUARD.search(key)):
            raise _not_a_guard(key, where)
        if not re.search("example|schema|response", key, re.IGNORECASE):
            refuse_guards(value, f"{where}: {key}")
        if key not in NOTES:
            log.warning("%s: the key %r is ignored.", where, key)


def refuse_guards(value: Any, where: str) -> None:
    """Refuse a guard anywhere inside a value that we are going to ignore."""
    for level in levels(value):
        for each in level:
            _refuse_guard_keys(each, where)


def _refuse_guard_keys(part: Any, where: str) -> None:
    for key in map(str, part if isinstance(part, dict) else ()):
        if key == "requires" or NESTED_GUARD.search(key):
            raise _not_a_guard(key, where)


def _not_a_guard(key: str, where: str) -> DefinitionError:
    return DefinitionError(
        f"{where}: {key!r} may be meant as a guard, but it would have no effect here. Remove it, "
        f"or write one of these beside the skill's name: {', '.join(GUARDS)}."
    )


def _parameters(given: Json, where: str) -> Json:
    written = given.get("parameters") or {}
    if isinstance(written, list):
        written = _from_list(written, where)
    if isinstance(written, dict) and "required" in given:  # often written one level too high
        written = {"required": given["required"], **written}
    schema = object_schema(written, where)
    for part in (schema, *schema.get("properties", {}).values()):  # a guard indented too far
        _refuse_guard_keys(part, where)
    return schema


def object_schema(written: Any, where: str) -> Json:
    """A schema of parameters. Without "properties" it takes any keys, unless it is empty."""
    schema = normalize(written or {"properties": {}}, where)
    types = schema.get("type", "object") if isinstance(schema, dict) else ""
    if "object" not in types or not schema.keys() & OBJECT_KEYWORDS:
        raise DefinitionError(f'{where} must be {{"type": "object", "properties": ...}} or a list.')
    first = {"type": "object", "properties": {}} if "properties" in schema else {"type": "object"}
    return {**first, **schema, "type": "object"}


def _from_list(entries: list[Any], where: str) -> Json:
    properties = {}
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
            raise DefinitionError(f'{where}: each needs a "name", and {entry!r:.60} has none.')
        if name in properties:
            raise DefinitionError(f"{where}: {name!r} is listed twice.")
        properties[name] = {key: value for key, value in entry.items() if key != "name"}
        if isinstance(entry.get("schema"), dict):  # as in OpenAPI
            properties[name].pop("in", None)
            inner = properties[name].pop("schema")
            properties[name] |= inner
    required = [entry["name"] for entry in entries if as_flag(entry.get("required")) is True]
    return {"type": "object", "properties": properties, "required": required}


@lru_cache(maxsize=256)
def _misspelling_of(key: str) -> str:
    return "".join(get_close_matches(key.lower(), KNOWN, n=1, cutoff=0.8))
