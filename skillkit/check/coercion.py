"""Coercion: change a value to the type that its schema wants, but only if nothing is lost."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Context, Decimal
from functools import cached_property, lru_cache
from typing import Any

from skillkit.check.validation import Fault, Path, name_of, show, unknown_key
from skillkit.define.dialects import COMBINING, make_validator
from skillkit.define.schema import MAX_DEPTH, TYPES, has_type, resolve, subschemas, types_of
from skillkit.read.values import NUMBER, Cursor, finite
from skillkit.record import Json

NULLS = ("null", "None")
EXACT_FLOATS = 2**53  # from here on, a float no longer holds every whole number
# With one of these keywords, the schema itself says which keys an object may have.
DECIDES_KEYS = {"additionalProperties", "unevaluatedProperties", "propertyNames"}
CONDITIONS = {"if", "then", "else", "not", "dependentSchemas", "dependentRequired"}


def convert(value: Any, types: list[str]) -> Any:
    """The value as one of these JSON types. Raises ValueError if that would be a guess."""
    for reading in (value, *readings(value)):
        if has_type(reading, {"type": types}):
            return reading
    raise ValueError


def readings(value: Any) -> Iterator[Any]:
    """The same value in other JSON types: "2.0" is also 2.0 and 2."""
    if isinstance(value, str):
        try:
            value = _read_text(value.strip())
        except ValueError:
            return
        yield value
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT_FLOATS:
        yield int(value)


def _read_text(text: str) -> Any:
    if text in NULLS:
        return None
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if not text.startswith(("[", "{")) and not NUMBER.fullmatch(text):
        raise ValueError  # "007" and "1,000" are not numbers
    cursor = _ExactCursor(text)  # the same rules as for a call's own JSON
    value = cursor.value()
    if cursor.peek():
        raise ValueError
    return value


class _ExactCursor(Cursor):
    """Refuses a number that has more digits than a float can keep."""

    def value(self, depth: int = 0) -> Any:
        if not (self.peek() and (digits := self.take(NUMBER))):
            return super().value(depth)
        number = finite(digits[0])
        if Decimal(digits[0], Context(traps=[])) != Decimal(repr(number)):
            raise ValueError
        return number


@dataclass
class Coercion:
    """Converts the arguments of one call, following their schema.

    `mended` lists the conversions. `faults` lists what a validator would accept but we
    refuse: a key that the schema never names, and a number that would lose digits.
    """

    root: Json
    floats: bool = False  # whether a "number" is going to become a Python float
    mended: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def value(self, value: Any, schemas: list[Any], path: Path = ()) -> Any:
        """A converted copy. There are several `schemas` if the value's type is a union."""
        if len(path) > MAX_DEPTH:
            return self._refuse(path[:1], f"is nested more than {MAX_DEPTH} levels deep")
        if type(value) not in TYPES or (isinstance(value, float) and not math.isfinite(value)):
            return self._refuse(path, f"must be JSON, not {show(value)}")
        if not self._is_wanted(value, schemas):
            value = self._convert(value, schemas, path)
        if isinstance(value, dict):
            return self._object(value, self._parts(value, schemas), path)
        if isinstance(value, list):
            parts = self._parts(value, schemas)
            return [self.value(v, _of_item(parts, i), (*path, i)) for i, v in enumerate(value)]
        if type(value) in (int, float) and abs(value) >= EXACT_FLOATS:
            self._check_digits(value, self._parts(value, schemas), path)
        return value

    def _convert(self, value: Any, schemas: list[Any], path: Path) -> Any:
        for reading in readings(value):
            if self._is_wanted(reading, schemas):
                self.mended.append(f"{name_of(path)}: read {show(value)} as {show(reading)}")
                return reading
        return value  # the validator will say what is wrong with it

    def _object(self, value: Json, parts: list[Json], path: Path) -> Json:
        known = list(dict.fromkeys(key for part in parts for key in part.get("properties", ())))
        required = {key for part in parts for key in part.get("required", ())}
        # Unless the schema says otherwise, an object that lists its keys takes no others.
        closed = known or (not path and "properties" in self.root)
        closed = closed and all(DECIDES_KEYS.isdisjoint(part) for part in parts)
        converted = {}
        for key, item in value.items():
            schemas = [schema for part in parts for schema in _of_key(part, key)]
            if key not in required and self._means_not_given(item, schemas):
                self.mended.append(f"{name_of((*path, key))}: read null as not given")
                continue
            if closed and not schemas and key not in required and repr(key) not in self._conditions:
                self.faults.append(unknown_key((*path, key), known))
            converted[key] = self.value(item, schemas, (*path, key))
        return converted

    def _means_not_given(self, value: Any, schemas: list[Any]) -> bool:
        is_null = value is None or (isinstance(value, str) and value.strip() in NULLS)
        if not is_null or not any(schemas):
            return False
        return not self._is_wanted(value, schemas) and not self._is_wanted(None, schemas)

    @cached_property
    def _conditions(self) -> str:
        """The text of every `if`, `then` and the like. A key that it names is known anywhere."""
        parts = (part for _, part in subschemas(self.root))
        return repr([part[key] for part in parts for key in part.keys() & CONDITIONS])

    def _check_digits(self, number: float, parts: list[Json], path: Path) -> None:
        types = {name for part in parts for name in types_of(part)}
        if isinstance(number, float):
            if "integer" in types and "number" not in types:
                self._refuse(path, f"must be integer, not {show(number)}")
        elif self.floats and "number" in types and "integer" not in types:
            with suppress(OverflowError):
                if float(number) == number:
                    return
            self._refuse(path, "has more digits than a float can hold")

    def _refuse(self, path: Path, text: str) -> None:
        self.faults.append(Fault(path, f"{name_of(path)} {text}"))

    def _is_wanted(self, value: Any, schemas: list[Any]) -> bool:
        """Whether one of the schemas wants such a value. One that takes anything is ignored."""
        if len(schemas) > 1:
            schemas = [schema for schema in schemas if not self._may_fit(..., schema, {})]
        return not schemas or any(self._may_fit(value, schema, {}) for schema in schemas)

    def _may_fit(self, value: Any, schema: Any, answers: dict[int, bool]) -> bool:
        """Whether the type and the listed choices allow the value. The inside is not looked at."""
        if not isinstance(schema, dict):
            return schema is not False
        if COMBINING.isdisjoint(schema):
            return has_type(value, schema) and _is_listed(value, schema)
        if {"type": TYPES.get(type(value))} in schema.get("anyOf", ()):  # the usual `X | None`
            return True
        if id(schema) not in answers:
            answers[id(schema)] = True  # ends the walk if the schema refers to itself
            unions = [schema[key] for key in ("anyOf", "oneOf") if key in schema]
            groups = [*([part] for part in self._included(schema)), *unions]
            answers[id(schema)] = (
                has_type(value, schema)
                and _is_listed(value, schema)
                and all(any(self._may_fit(value, s, answers) for s in group) for group in groups)
            )
        return answers[id(schema)]

    def _included(self, schema: Json) -> list[Any]:
        target = [resolve(schema["$ref"], self.root)] if "$ref" in schema else []
        return [*schema.get("allOf", ()), *target]

    def _parts(self, value: Any, schemas: list[Any]) -> list[Json]:
        """The schemas, their $ref and allOf parts, and each union's branches that fit the value."""
        if len(schemas) == 1 and isinstance(schemas[0], dict) and COMBINING.isdisjoint(schemas[0]):
            return schemas
        found: dict[int, Json] = {}
        waiting = list(schemas)
        for schema in waiting:
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                branches = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
                branches = [branch for branch in branches if self._may_fit(value, branch, {})]
                tagged = [branch for branch in branches if self._has_tags(value, branch)]
                waiting += self._included(schema) + (tagged or branches)
        return list(found.values())

    def _has_tags(self, value: Any, branch: Any) -> bool:
        """False if a tag such as `"kind": "card"` shows that the object is of another branch."""
        if not isinstance(value, dict) or not isinstance(branch, dict):
            return True
        return all(
            any(_is_listed(reading, tag) for reading in (value[key], *readings(value[key])))
            for part in (branch, *self._included(branch))
            for key, tag in (part.get("properties", {}) if isinstance(part, dict) else {}).items()
            if isinstance(tag, dict) and value.get(key) is not None
        )


def _is_listed(value: Any, schema: Json) -> bool:
    listed = [schema["const"]] if "const" in schema else schema.get("enum")
    if listed is None:
        return "format" not in schema or value not in NULLS  # "null" is text, but it is no date
    # Python says that True == 1, and JSON does not.
    return any(c == value and isinstance(c, bool) == isinstance(value, bool) for c in listed)


def _of_key(schema: Json, key: str) -> list[Any]:
    """The schemas that an object's schema gives for one key."""
    patterns = schema.get("patternProperties", {})
    found = [part for pattern, part in patterns.items() if _matcher(pattern).is_valid(key)]
    if key in schema.get("properties", ()):
        found.append(schema["properties"][key])
    others = schema.get("additionalProperties")
    return found or ([others] if others else [])


def _of_item(parts: list[Json], index: int) -> list[Any]:
    """The schemas that a list's schemas give for one position."""
    return [
        first[index] if index < len(first := part.get("prefixItems", ())) else part.get("items", {})
        for part in parts
    ]


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> Any:
    """JSON Schema's patterns are JavaScript's, which `re` reads differently."""
    return make_validator({"pattern": pattern}, "patternProperties")
