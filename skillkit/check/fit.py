"""Walk a value beside its schema: convert what loses nothing, and name each fault."""

import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any

from skillkit.check.convert import EXACT_FLOATS, TYPES, convert
from skillkit.define.schema import MAX_DEPTH, follow
from skillkit.record import Json

Path = tuple[str | int, ...]
DATES: dict[str, tuple[Any, str]] = {
    "date": (date, "YYYY-MM-DD"),
    "date-time": (datetime, "YYYY-MM-DDTHH:MM:SS"),
}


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
        schema = self._flatten(schema)
        if "anyOf" in schema or "oneOf" in schema:
            return self._best_branch(value, schema, path)
        sent, types, allowed = value, _types(schema), choices(schema)
        try:
            value = self._convert(value, types, allowed)
        except ValueError:
            wanted = f"one of {_listed(allowed)}" if allowed else " or ".join(types) or "JSON"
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
            patterns = schema.get("patternProperties", {}).items()
            matched = (part for pattern, part in patterns if re.search(pattern, key))
            part = known[key] if key in known else next(matched, others)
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
                options = choices(self._flatten(known.get(key) or {}))
                hint = f" (one of {_listed(options)})" if options else ""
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

    def _date(self, text: str, kind: Any, form: str, path: Path) -> None:
        with suppress(ValueError):  # the dashes matter: pydantic reads bare digits as a Unix time
            if re.match(r"\d{4}-\d\d-\d\d", text) and kind.fromisoformat(text):
                return
        self._fault(path, f"must be a real date written {form}, not {show(text)}")

    def _best_branch(self, value: Any, schema: Json, path: Path) -> Any:
        """Of the alternatives that fit, take the one that needs the fewest conversions."""
        keyword = "anyOf" if "anyOf" in schema else "oneOf"
        shared = {key: part for key, part in schema.items() if key != keyword}
        trials = []
        for branch in schema[keyword]:
            key = (path, id(branch), repr(shared))
            if key not in self.tried:  # or a recursive union would take exponential time
                trial = replace(self, mended=[], faults=[])
                both = branch and {"allOf": [shared, branch]} if branch != {} else shared
                self.tried[key] = trial.value(value, both, path), trial
            trials.append(self.tried[key])
        if fitting := [pair for pair in trials if not pair[1].faults]:
            value, best = min(fitting, key=lambda pair: len(pair[1].mended))
            self.mended += best.mended
            return value
        faults = [t.faults[0] for _, t in trials if " must be null, " not in t.faults[0]]
        faults = faults or [f"{name_of(path)} must be null"]
        self.faults.append(", or ".join(dict.fromkeys(faults))[:400])
        return value

    def _flatten(self, schema: Any, depth: int = 0) -> Json:
        """One schema in place of a `$ref` or an `allOf`."""
        if not isinstance(schema, dict) or depth > MAX_DEPTH:
            return {}
        if "$ref" not in schema and "allOf" not in schema:
            return schema
        target = [follow(schema["$ref"], self.root)] if "$ref" in schema else []
        own = {key: part for key, part in schema.items() if key not in ("$ref", "allOf")}
        merged: Json = {}
        for part in (*target, *schema.get("allOf", ()), own):
            part = self._flatten(part, depth + 1)
            properties = merged.get("properties", {}) | part.get("properties", {})
            required = [*merged.get("required", ()), *part.get("required", ())]
            merged |= part | {"properties": properties, "required": list(dict.fromkeys(required))}
        return merged

    def _fault(self, path: Path, text: str) -> None:
        self.faults.append(f"{name_of(path)} {text}")


def choices(schema: Json) -> list[Any]:
    """The allowed values. An enum at odds with its type counts as far as it can be converted."""
    listed = [schema["const"]] if "const" in schema else schema.get("enum", [])
    if not listed or not (types := _types(schema)):
        return list(listed)
    usable = []
    for choice in listed:
        with suppress(ValueError):
            numeral = types == ["string"] and type(choice) in (int, float)
            usable.append(str(choice) if numeral else convert(choice, types))
    return usable


def is_among(value: Any, allowed: list[Any]) -> bool:
    """Like `in`, except that true is not 1."""
    return any(value == c and isinstance(value, bool) == isinstance(c, bool) for c in allowed)


def name_of(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in path)
    return "".join(steps).removeprefix(".") or "the arguments"


def show(value: Any, limit: int = 60) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=repr)
    except (ValueError, TypeError, RecursionError):
        text = f"this {type(value).__name__}"
    return text if len(text) <= limit else text[:limit] + "…"


def _listed(allowed: list[Any]) -> str:
    return show(allowed, limit=400).removeprefix("[").removesuffix("]")


def _types(schema: Json) -> list[str]:
    written = schema.get("type", [])
    return [written] if isinstance(written, str) else list(written)


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in ("null", "none"))


def _fits_a_float(number: float) -> bool:
    return abs(number) <= EXACT_FLOATS or (abs(number) < 1e308 and float(number) == number)
