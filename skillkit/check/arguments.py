"""Check a call's arguments before anything runs."""

import copy
import json
from dataclasses import dataclass
from typing import Any, NoReturn

from skillkit.check.fit import Fit
from skillkit.check.limits import broken_limits
from skillkit.check.wording import name_of, show
from skillkit.define.hints import Hints
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Json

MAX_FAULTS = 5


@dataclass
class Checked:
    """Arguments that passed: as JSON, as Python objects, and what was mended on the way."""

    arguments: Json
    values: Json
    mended: list[str]


def check_arguments(skill: Skill, arguments: Json) -> Checked:
    """Raises a CallError that tells the model what to correct."""
    fit = Fit(skill.parameters, floats=skill.hints is not None)
    arguments = _unwrapped(skill, arguments, fit.mended)
    if skill.synonyms and isinstance(arguments, dict):
        arguments = {
            name: _translate(value, skill.synonyms.get(name, {}), name, fit.mended)
            for name, value in arguments.items()
        }
    arguments = fit.value(arguments, skill.parameters)
    if fit.faults:
        _refuse(skill, fit.faults)
    if skill.hints:
        return Checked(arguments, _as_objects(skill, skill.hints, arguments), fit.mended)
    if hidden := arguments.keys() & {*skill.signature.bound, *skill.signature.callers}:
        _refuse(skill, [f"{name} is unknown" for name in sorted(hidden)])
    if faults := broken_limits(arguments, skill.parameters):
        _refuse(skill, faults)
    # A copy, so that a skill which changes its arguments can't change the record.
    return Checked(arguments, copy.deepcopy(arguments), fit.mended)


def _unwrapped(skill: Skill, arguments: Json, mended: list[str]) -> Json:
    """Small models put the arguments inside another "arguments", or repeat the whole call there."""
    known = skill.parameters.get("properties", {})
    takes_any = (
        skill.parameters.get("additionalProperties") or "patternProperties" in skill.parameters
    )
    if not isinstance(arguments, dict) or takes_any or arguments.keys() & known.keys():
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
