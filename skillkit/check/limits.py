"""The rest of JSON Schema, such as bounds and patterns, checked by the jsonschema library."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from skillkit.check.convert import choices, is_among
from skillkit.check.wording import Path, name_of, show
from skillkit.define.schema import BOUNDS, MANY, NAMED, ONE, map_children
from skillkit.record import Json

WALKED = {"properties", "items", "prefixItems", "additionalProperties", "$defs", "definitions"}
KEYWORDS = (BOUNDS | ONE | MANY | NAMED) - WALKED - {"anyOf"}
KEYWORDS |= {"pattern", "uniqueItems", "dependentRequired", "$dynamicRef"}


def broken_limits(value: Any, schema: Json, path: Path = ()) -> list[str]:
    """A sentence for each of the first few limits that the value breaks."""
    try:
        validator = _validator(json.dumps(schema))
        errors = list(islice(validator.iter_errors(value), 10)) if validator else []
    except Exception as error:  # a flawed schema must not let the call through
        return [f"the skill's schema can't be applied ({error!s:.100})"]
    return [f"{name_of((*path, *e.absolute_path))} {_explain(e)}" for e in errors]


def _has_limits(schema: Any) -> bool:
    """Whether the schema says more than `Fit` checks. Most don't, and skip a slow import."""
    if not isinstance(schema, dict):
        return False
    found = [not KEYWORDS.isdisjoint(schema)]
    map_children(schema, lambda child, _: found.append(_has_limits(child)))
    return any(found)


def _explain(error: Any) -> str:
    if error.validator in ("anyOf", "oneOf") and error.context:
        return _explain(min(error.context, key=lambda e: e.validator == "type"))
    limit = f"{error.validator} {show(error.validator_value, 120)}"
    return f"must satisfy {limit}, not {show(error.instance)}"


@lru_cache(maxsize=1024)
def _validator(schema: str) -> Any:
    if not _has_limits(json.loads(schema)):
        return None
    from referencing import Registry

    return _validator_class()(json.loads(schema), registry=Registry())  # empty: fetches nothing


@lru_cache(maxsize=1)
def _validator_class() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def enum(_: Any, __: Any, value: Any, schema: Json) -> Iterator[ValidationError]:
        if (allowed := choices(schema)) and not is_among(value, allowed):
            yield ValidationError("not one of the choices")

    return validators.extend(Draft202012Validator, {"enum": enum})  # type: ignore[no-untyped-call]
