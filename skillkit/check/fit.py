"""Walk a value beside its schema: convert what loses nothing, and name each fault."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from skillkit.check.convert import EXACT_FLOATS, NULLS, TYPES, choices, convert, is_among, types_of
from skillkit.check.wording import Path, listed, name_of, show
from skillkit.define.schema import MAX_DEPTH, flatten
from skillkit.record import Json

DATES: dict[str, tuple[Any, str, str]] = {
    "date": (date, "YYYY-MM-DD", r"\d{4}-\d\d-\d\d"),
    "date-time": (datetime, "YYYY-MM-DDTHH:MM:SS", r"\d{4}-\d\d-\d\d[T ]\d\d:"),
}
NOTES = {"description", "title", "default"}


@dataclass
class Fit:
    """One walk. Afterwards `mended` lists the conversions, and `faults` what can't be mended."""

    root: Json
    lenient: bool = True  # arguments are converted; results are taken as they are
    floats: bool = False  # whether a "number" is going to become a Python float
    mended: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    tried: dict[Any, tuple[Any, "Fit"]] = field(default_factory=dict)

    def value(self, value: Any, schema: Any, path: Path = ()) -> Any:
        if len(path) > MAX_DEPTH:
            return self._fault(path[:1], f"is nested more than {MAX_DEPTH} levels deep")
        if schema is False:
            return self._fault(path, "is not allowed")
        schema = flatten(schema, self.root)
        if "anyOf" in schema or "oneOf" in schema:
            return self._best_branch(value, schema, path)
        sent, types, allowed = value, types_of(schema), choices(schema)
        try:
            value = self._convert(value, types, allowed)
        except ValueError:
            wanted = f"one of {listed(allowed)}" if allowed else " or ".join(types) or "JSON"
            return self._fault(path, f"must be {wanted}, not {show(sent)}")
        if type(value) is not type(sent):
            self.mended.append(f"{name_of(path)}: read {show(sent)} as {show(value)}")
        if isinstance(value, dict):
            return self._object(value, schema, path)
        if isinstance(value, list):
            return self._array(value, schema, path)
        if isinstance(value, str) and schema.get("format") in DATES:
            self._date(value, *DATES[schema["format"]], path)
        if self.floats and types == ["number"] and not _fits_a_float(value):
            self._fault(path, "has more digits than a float can hold")
        return value

    def _convert(self, value: Any, types: list[str], allowed: list[Any]) -> Any:
        if types:
            if isinstance(value, str) and not self.lenient and "string" not in types:
                raise ValueError
            value = convert(value, types)
        elif allowed and not is_among(value, allowed) and self.lenient:
            value = convert(value, [TYPES[type(c)] for c in allowed if not isinstance(c, str)])
        if type(value) not in TYPES or (isinstance(value, float) and not math.isfinite(value)):
            raise ValueError
        if allowed and not is_among(value, allowed):
            raise ValueError
        return value

    def _object(self, value: Json, schema: Json, path: Path) -> Json:
        known, required = schema.get("properties", {}), schema.get("required", ())
        # Unless the schema says otherwise, an object that lists its keys takes no others.
        closed = self.lenient and bool(known or not path)
        others = schema.get("additionalProperties", not closed)
        fitted = {}
        for key, item in value.items():
            part = known[key] if key in known else _by_pattern(key, schema, others)
            if part is False and key not in required:
                self._fault((*path, key), f"is unknown (valid: {', '.join(known) or 'none'})")
                continue
            before = len(self.faults)
            fitted[key] = self.value(item, part or {}, (*path, key))
            if self.faults[before:] and self.lenient and key not in required and _is_null(item):
                del self.faults[before:], fitted[key]
                self.mended.append(f"{name_of((*path, key))}: read null as not given")
        for key in required:
            if key not in value:
                options = choices(flatten(known.get(key), self.root))
                hint = f" (one of {listed(options)})" if options else ""
                self._fault((*path, key), f"is required{hint}")
        return fitted

    def _array(self, value: list[Any], schema: Json, path: Path) -> list[Any]:
        first, rest = schema.get("prefixItems", ()), schema.get("items", {})
        if "enum" in schema and not choices(schema):  # written on the list, meant for its items
            rest = {"allOf": [{"enum": schema["enum"]}, rest]}
        return [
            self.value(item, first[index] if index < len(first) else rest, (*path, index))
            for index, item in enumerate(value)
        ]

    def _date(self, text: str, kind: Any, form: str, pattern: str, path: Path) -> None:
        with suppress(ValueError):  # the pattern matters: pydantic reads bare digits as a Unix time
            if re.match(pattern, text) and kind.fromisoformat(text):
                return
        self._fault(path, f"must be a real date written {form}, not {show(text)}")

    def _best_branch(self, value: Any, schema: Json, path: Path) -> Any:
        """Of the alternatives that fit, take the one that needs the fewest conversions."""
        keyword = "anyOf" if "anyOf" in schema else "oneOf"
        shared = {key: part for key, part in schema.items() if key != keyword and key not in NOTES}
        exact = {"type": TYPES.get(type(value))}
        if exact in schema[keyword] and not shared:  # the usual `X | None`, without any trials
            return self.value(value, exact, path)
        trials = []
        for branch in filter(lambda branch: branch is not False, schema[keyword]):
            key = (path, id(branch), repr(shared))
            if key not in self.tried:  # or a recursive union would take exponential time
                self.tried[key] = value, Fit(self.root, faults=["its schema refers to itself"])
                trial = Fit(self.root, self.lenient, self.floats, tried=self.tried)
                both = {"allOf": [shared, branch]} if shared else branch
                self.tried[key] = trial.value(value, both, path), trial
            trials.append(self.tried[key])
            if not trials[-1][1].faults and not trials[-1][1].mended:
                break
        if fitting := [pair for pair in trials if not pair[1].faults]:
            value, best = min(fitting, key=lambda pair: len(pair[1].mended))
            self.mended += best.mended
            return value
        faults = [t.faults[0] for _, t in trials if " must be null, " not in t.faults[0]]
        faults = faults or [f"{name_of(path)} must be null"]
        self.faults.append(", or ".join(dict.fromkeys(faults))[:400])
        return value

    def _fault(self, path: Path, text: str) -> None:
        self.faults.append(f"{name_of(path)} {text}")


def _by_pattern(key: str, schema: Json, otherwise: Any) -> Any:
    patterns = schema.get("patternProperties", {}).items()
    return next((part for pattern, part in patterns if re.search(pattern, key)), otherwise)


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip() in NULLS)


def _fits_a_float(number: float) -> bool:
    return abs(number) <= EXACT_FLOATS or (abs(number) < 1e308 and float(number) == number)
