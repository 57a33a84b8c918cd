"""Check a call's arguments before anything runs: coerce them, then validate them."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from skillkit.check.coercion import Coercion
from skillkit.check.validation import Fault, Path, Validator, name_of, show, unknown_key
from skillkit.define.schema import Excerpt
from skillkit.define.signature import Hints
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Json

MAX_FAULTS = 5
MISSING = -1  # in a path, stands for a missing key, so that its error is listed last
ADDS_KEYS = ("additionalProperties", "patternProperties", "$ref", "allOf", "anyOf", "oneOf")
_validators: WeakKeyDictionary[Skill, Validator] = WeakKeyDictionary()


@dataclass
class Checked:
    """Arguments that passed: as JSON, as Python objects, and the repairs that were made."""

    arguments: Json
    values: Json
    mended: list[str]


def check_arguments(skill: Skill, arguments: Json) -> Checked:
    """Raises a CallError that tells the model what to correct."""
    if skill not in _validators:
        _validators[skill] = Validator(_schema_of(skill))
    validator = _validators[skill]
    coercion = Coercion(validator.schema, floats=skill.hints is not None)
    arguments = _unwrapped(skill, arguments, coercion.mended)
    if skill.synonyms and isinstance(arguments, dict):
        arguments = {
            name: _translate(value, skill.synonyms.get(name, {}), name, coercion.mended)
            for name, value in arguments.items()
        }
    arguments = coercion.value(arguments, [validator.schema])
    if faults := coercion.faults + validator.faults(arguments) or _not_taken(skill, arguments):
        _refuse(skill, _in_order(faults, arguments))
    # A copy, so that a skill which changes its arguments can't change the record.
    values = _as_objects(skill, skill.hints, arguments) if skill.hints else copy.deepcopy(arguments)
    return Checked(arguments, values, coercion.mended)


def _schema_of(skill: Skill) -> Json:
    if isinstance(skill.schema, Excerpt):
        return skill.schema.whole()
    return skill.hints.shape() if skill.hints else skill.schema or {}


def _not_taken(skill: Skill, arguments: Json) -> list[Fault]:
    """Even if the schema takes any key, the model can't set the Caller or a `partial`'s value."""
    known = list(skill.parameters["properties"])
    return [unknown_key((name,), known) for name in arguments if not skill.signature.takes(name)]


def _in_order(faults: list[Fault], arguments: Json) -> list[str]:
    """One sentence for each place, in the order in which the model wrote them."""
    order = {path: number for number, path in enumerate(_paths(arguments))}
    first: dict[Path, str] = {}
    for path, text in faults:
        first.setdefault(path, text)
    paths = sorted(first, key=lambda path: order.get(path, order.get((*path[:-1], MISSING), 0)))
    return [first[path] for path in paths]


def _paths(value: Any, path: Path = ()) -> Iterator[Path]:
    yield path
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _paths(item, (*path, key))
        yield (*path, MISSING)


def _unwrapped(skill: Skill, arguments: Json, mended: list[str]) -> Json:
    """Small models put the arguments inside another "arguments", or repeat the whole call there."""
    schema = skill.parameters if skill.schema is None else skill.schema
    is_closed = "properties" in schema and not any(map(schema.get, ADDS_KEYS))
    if not isinstance(arguments, dict) or not is_closed or arguments.keys() & schema["properties"]:
        return arguments
    match [pair for pair in arguments.items() if pair != ("name", skill.name)]:
        case [("arguments" | "parameters" | "properties" as key, dict(inner))]:
            mended.append(f"took the arguments out of {show(key)}")
            return inner
    return arguments


def _translate(value: Any, synonyms: Json, name: str, mended: list[str]) -> Any:
    """Replace a declared synonym, alone or in a list, with the value that it stands for."""
    if isinstance(value, list):
        return [v if isinstance(v, list) else _translate(v, synonyms, name, mended) for v in value]
    if isinstance(value, str) and synonyms.get(value.strip(), value) != value:
        mended.append(f"{name}: read the synonym {show(value)} as {show(synonyms[value.strip()])}")
        return synonyms[value.strip()]
    return value


def _as_objects(skill: Skill, hints: Hints, arguments: Json) -> Json:
    """Pydantic builds the enums, dates and models, and enforces their bounds."""
    try:
        values: Json = hints.adapter.validate_json(json.dumps(arguments))
    except Exception as error:  # a model's own validator may raise anything
        found: list[Json] = getattr(error, "errors", list)() or [{"loc": (), "msg": repr(error)}]
        _refuse(skill, [f"{name_of(each['loc'])}: {each['msg']:.200}" for each in found])
    return values


def _refuse(skill: Skill, faults: list[str]) -> NoReturn:
    more = f"; and {len(faults) - MAX_FAULTS} more" if len(faults) > MAX_FAULTS else ""
    message = f"Invalid arguments for {skill.name}: {'; '.join(faults[:MAX_FAULTS])}{more}."
    raise CallError(message, check="arguments") from None
