"""Validation: a library checks the value, and we explain each error so that a model can fix it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from skillkit.define.dialects import DATES, for_validation, make_validator
from skillkit.define.schema import (
    TYPES,
    choices,
    flatten,
    inline_refs,
    levels,
    part_at,
    subschemas,
    types_of,
)
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Json
from skillkit.serialize import plain, to_json

MAX_CHOICES = 30
MAX_PATHS = 2000  # ways through a schema's unions that we try in order to explain a fault
Path = tuple[str | int, ...]


class Fault(NamedTuple):
    """Where a value is wrong, and a sentence that says how."""

    path: Path
    text: str


class Validator:
    """A schema, ready to judge values. `prefix` is the name of the whole value in a sentence."""

    def __init__(self, schema: Json, prefix: Path = ()) -> None:
        self.schema, self.prefix = for_validation(schema), prefix
        self.library = make_validator(self.schema, "The schema")

    def faults(self, value: Any) -> list[Fault]:
        try:
            if self.library.is_valid(value):
                return []
            if self._is_slow_to_explain(value):
                return [self._fault((), "must fit the schema, but some part does not")]
            return [f for error in self.library.iter_errors(value) for f in self._explain(error)]
        except ValueError:  # such as half of an emoji
            return [self._fault((), "must be valid Unicode text and JSON values")]

    def _is_slow_to_explain(self, value: Any) -> bool:
        """The library tries every branch at every level of a recursive union."""
        parts = [part for _, part in subschemas(inline_refs(self.schema))]
        unions = [part[key] for part in parts for key in ("anyOf", "oneOf") if key in part]
        # Only a branch that leads to a $ref can repeat.
        widest = max((sum("$ref" in repr(b) for b in union) for union in unions), default=0)
        depth = sum(1 for _ in levels(value))
        return depth > 1 and widest ** (depth - 1) > MAX_PATHS

    def _explain(self, error: Any) -> Iterator[Fault]:
        path, keyword, facts = tuple(error.instance_path), error.kind.name, error.kind.as_dict()
        schema = part_at(self.schema, error.schema_path[:-1], {})  # not found below an inner $id
        schema = schema if isinstance(schema, dict) else {}
        known = schema.get("properties", {})
        if keyword == "required":
            options = choices(flatten(known.get(facts["property"]), self.schema))
            hint = f" (one of {listed(options)})" if options else ""
            yield self._fault((*path, facts["property"]), f"is required{hint}")
        elif keyword in ("additionalProperties", "unevaluatedProperties"):
            for key in facts["unexpected"]:
                yield unknown_key((*self.prefix, *path, key), list(known))
        elif keyword in ("anyOf", "oneOf") and all(facts["context"]):
            firsts = [next(self._explain(errors[0])).text for errors in facts["context"]]
            useful = [text for text in firsts if " must be null, " not in text] or firsts
            yield Fault((*self.prefix, *path), ", or ".join(dict.fromkeys(useful))[:400])
        elif keyword == "falseSchema":
            yield self._fault(path, "is not allowed")
        else:
            yield self._fault(path, f"must {_demand(error, schema)}, not {show(error.instance)}")

    def _fault(self, path: Path, text: str) -> Fault:
        return Fault((*self.prefix, *path), f"{name_of((*self.prefix, *path))} {text}")


def _demand(error: Any, schema: Json) -> str:
    keyword = str(error.schema_path[-1]) if error.schema_path else error.kind.name
    if keyword not in schema:
        return f"satisfy {keyword}"
    if keyword in ("type", "enum", "const") and (allowed := choices(schema)):
        return f"be one of {listed(allowed)}"
    if keyword == "type":
        return f"be {' or '.join(types_of(schema))}"
    if keyword == "format":
        return f"be a real date written {DATES[schema['format']][0]}"
    if keyword == "oneOf":
        return "fit exactly one of its alternatives"
    return f"satisfy {keyword} {show(schema[keyword], 120)}"


def check_result(skill: Skill, result: Any) -> None:
    """Raises a CallError if the skill declares a `return_value` and this is not one."""
    if not skill.returns:
        return
    data = plain(result, decimal=str if skill.returns.get("type") == "string" else float)
    if faults := Validator(skill.returns, ("result",)).faults(data):
        message = f"{skill.name} ran, but did not return what it declares: {faults[0].text}."
        raise CallError(message, check="result")


def unknown_key(path: Path, known: list[str]) -> Fault:
    return Fault(path, f"{name_of(path)} is unknown (valid: {', '.join(known) or 'none'})")


def name_of(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in path)
    return "".join(steps).removeprefix(".") or "the arguments"


def show(value: Any, limit: int = 80) -> str:
    """The value for a message. It is never cut: a log can't find and hide half of a secret."""
    kind = TYPES.get(type(value), type(value).__name__)
    try:
        text = to_json(value)
    except ValueError, TypeError, RecursionError:
        return f"this {kind}"
    return text if len(text) <= limit else f"a long {kind}"


def listed(allowed: list[Any]) -> str:
    more = f" and {len(allowed) - MAX_CHOICES} more" if len(allowed) > MAX_CHOICES else ""
    return ", ".join(map(show, allowed[:MAX_CHOICES])) + more
