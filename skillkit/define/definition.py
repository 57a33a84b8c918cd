"""The three spellings of a written definition, read into the fields of a skill."""

from functools import lru_cache
from typing import Any

from skillkit.define.dialects import as_flag, standard
from skillkit.errors import DefinitionError
from skillkit.record import Json

SPELLINGS = {
    "skill_name": "name",
    "skill_description": "description",
    "return_value": "returns",
    "input_schema": "parameters",
    "inputSchema": "parameters",
}
FIELDS = (
    *("name", "description", "returns", "error_handling", "kind", "timeout", "idempotent"),
    *("domain", "keywords", "requires", "permission", "approval", "sensitive", "synonyms"),
)
KNOWN = (*FIELDS, *SPELLINGS, "parameters", "required", "http")


def read_definition(definition: Any) -> Json:
    """The keyword arguments for `Skill`, and the `http` section if there is one."""
    if not isinstance(definition, dict):
        raise DefinitionError(f"A definition is an object with a name, not {definition!r:.60}.")
    if isinstance(definition.get("function"), dict):  # OpenAI's spelling
        definition = definition | definition["function"]
    given = {SPELLINGS.get(k, k): value for k, value in definition.items() if value is not None}
    if not (name := given.get("name")):
        raise DefinitionError('A definition needs a "name" (or "skill_name").')
    if in_python := given.keys() & {"allow", "rules", "summarize"}:
        raise DefinitionError(f"{name}: give {min(in_python)} to Skill.from_dict as an option.")
    for key in given.keys() - KNOWN:
        if meant := _misspelling_of(str(key)):  # a lost "permission" would leave a skill open
            raise DefinitionError(f"{name}: unknown key {key!r}. Did you mean {meant!r}?")
    fields = {key: given[key] for key in (*FIELDS, "http") if key in given}
    fields |= {key: as_flag(given[key]) for key in ("idempotent", "approval") if key in given}
    return {"description": "", **fields, "schema": _read_parameters(given, f"{name}: parameters")}


def _read_parameters(given: Json, where: str) -> Json:
    written = given.get("parameters") or {}
    if isinstance(written, list):
        written = _from_list(written, where)
    if isinstance(written, dict) and "required" in given:  # often written one level too high
        written = {"required": given["required"], **written}
    schema = standard(written, where)
    is_object = isinstance(schema, dict) and schema.get("type", "object") == "object"
    if not is_object or (schema and not schema.keys() & {"type", "properties", "$ref", "allOf"}):
        raise DefinitionError(f'{where} must be {{"type": "object", "properties": ...}} or a list.')
    return {"type": "object", "properties": {}, **schema}


def _from_list(entries: list[Any], where: str) -> Json:
    properties, required = {}, []
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
            raise DefinitionError(f'{where}: each needs a "name", and {entry!r:.60} has none.')
        if name in properties:
            raise DefinitionError(f"{where}: {name!r} is listed twice.")
        properties[name] = {key: value for key, value in entry.items() if key != "name"}
        if isinstance(flag := as_flag(entry.get("required")), bool):
            del properties[name]["required"]
            required += [name] if flag else []
    return {"type": "object", "properties": properties, "required": required}


@lru_cache(maxsize=256)
def _misspelling_of(key: str) -> str:
    from difflib import get_close_matches

    return "".join(get_close_matches(key.lower(), KNOWN, n=1, cutoff=0.8))
