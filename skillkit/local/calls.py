"""Decode calls that always fit their schemas: the model makes the choices, we write the JSON."""

import json
import math
from functools import partial
from typing import Any

from skillkit.local.judge import OPTIONAL, Argument, Judge, is_guess
from skillkit.local.pen import OutOfTokens, Pen
from skillkit.local.schema import as_json, fields, variants
from skillkit.local.steer import Steer
from skillkit.record import Json

DEEPEST = 12
STARTS = {
    "string": ['"'],
    "number": ["-", ""],
    "integer": ["-", ""],
    "boolean": ["true", "false"],
    "array": ["["],
    "object": ["{"],
    "null": ["null"],
}


class ArgumentWriter:
    """Writes the arguments of one call."""

    def __init__(self, pen: Pen, judge: Judge, steer: Steer, parameters: Json) -> None:
        self.pen, self.judge, self.steer, self.root = pen, judge, steer, parameters

    def object(self, schema: Json, depth: int = 0, may_guess: bool = True) -> dict[str, Argument]:
        pen, written = self.pen, dict[str, Argument]()
        required, optional = fields(schema)
        if not required:
            pen.next()  # seen from here, `{}` and `{"` are each one token
        pen.write("{" if pen.text.endswith("[") else " {")
        for key, field in required.items():
            pen.write(', "' if written else '"')
            written[key] = self.argument(key, field, depth)
        if not may_guess and any(is_guess(written[k], as_json(required[k])) for k in required):
            return written  # the call won't be sent, so the rest of it would be a waste of time
        while optional and (found := self.optional(optional, written, depth)):
            written |= found
        is_open = "properties" not in schema and depth > 0  # a dict with keys of any name
        while is_open and self.more(bool(written)) > 0.5:
            pen.write(', "' if written else '"')
            start = len(pen.text) - 1
            pen.string(partial(self.steer.token, {}))
            key, pen.text = json.loads(pen.text[start:]), pen.text[: start + 1]
            written[key] = self.argument(key, schema.get("additionalProperties"), depth)
        pen.write("}")
        return written

    def more(self, has_keys: bool) -> float:
        return self.pen.comma() if has_keys else self.pen.wants('"')

    def optional(self, left: Json, written: dict[str, Argument], depth: int) -> dict[str, Argument]:
        """Write the likeliest optional argument that the conversation supports, if there is one."""
        pen, before = self.pen, self.pen.text
        more = self.more(bool(written))
        forms = {key: variants(schema, self.root) for key, schema in left.items()}
        named = [key for key in left if self.judge.is_named(forms[key][0], written)]
        if more < OPTIONAL and not named:
            return {}
        opened = before + (', "' if written else '"')
        pen.text = opened
        odds = pen.odds(f'{key}"' for key in left) if len(left) > 1 else {}
        shares = {key: odds.get(f'{key}"', 1.0) for key in left}
        for key in sorted(left, key=lambda key: -shares[key]):
            # Keys that were tried and struck out leave their share to the others.
            chance = more * shares[key] / (sum(shares[other] for other in left) + 0.01)
            if chance >= OPTIONAL or key in named:
                pen.text, schema = opened, left.pop(key)
                if not self.judge.may_keep(key, forms[key]):
                    continue
                argument = self.argument(key, schema, depth)
                if self.judge.keeps(key, argument, chance, forms[key][0], written):
                    return {key: argument}
        pen.text = before
        return {}

    def argument(self, key: str, schema: Any, depth: int) -> Argument:
        self.pen.write(as_json(key)[1:] + ":")
        return self.assessed(key, schema, depth)

    def assessed(self, key: str, schema: Any, depth: int) -> Argument:
        pen, outer = self.pen, self.pen.confidence
        start, pen.confidence = len(pen.text), 1.0
        self.value(key, schema, depth + 1)
        argument = self.judge.assess(key, json.loads(pen.text[start:]), pen.confidence)
        pen.confidence *= outer
        self.steer.used(argument.value)
        return argument

    def value(self, key: str, schema: Any, depth: int) -> None:
        if depth > DEEPEST:
            raise OutOfTokens
        pen, forms = self.pen, variants(schema, self.root)
        space = "" if pen.text.endswith("[") else " "
        form = max(forms, key=self.liking) if len(forms) > 1 else forms[0]
        kind = form.get("type")
        if members := [m for m in form.get("enum", ()) if fits(m, kind)]:
            self.member(members, space)
        elif kind == "object":
            self.object(form, depth)
        elif kind == "array":
            self.array(form, space, depth)
        elif kind == "string":
            pen.next()  # the opening quote may share a token with the first character
            pen.write(space + '"')
            pen.string(partial(self.steer.token, form))
        elif kind in ("number", "integer"):
            pen.number(space, kind == "integer", partial(self.steer.digit, key))
        else:
            pen.choose([space + word for word in STARTS[form["type"]]])

    def liking(self, form: Json) -> float:
        """How much the model wants to start a value of this form."""
        if "type" not in form:
            return self.pen.wants(*(as_json(member)[0] for member in form["enum"]))
        if form["type"] in ("number", "integer"):  # a number's space is a token of its own
            spaced = sum(token.chance for token in self.pen.next() if token.text == b" ")
            return spaced + self.pen.wants(*"-0123456789")
        return self.pen.wants(*STARTS[form["type"]])

    def member(self, members: list[Any], space: str) -> None:
        if all(isinstance(member, str) for member in members):
            self.pen.write(space + '"')
            self.pen.choose([as_json(member)[1:] for member in members])
        else:  # the comma tells 1 from 10
            self.pen.choose([f"{space}{as_json(m)}{end}" for m in members for end in ",}]"])
            self.pen.text = self.pen.text[:-1]

    def array(self, schema: Json, space: str, depth: int) -> None:
        pen, slots = self.pen, schema.get("prefixItems", [])
        least, most = schema.get("minItems", 0), schema.get("maxItems", 1000)
        pen.next()
        pen.write(space + "[")
        opened, outer, items = pen.text, pen.confidence, list[Argument]()
        for count in range(most):
            if count >= least and (pen.comma() < 0.5 if count else pen.wants("]") > 0.5):
                break
            pen.write("," if count else "")
            items.append(
                self.assessed("", slots[count] if slots[count:] else schema.get("items"), depth)
            )
        kept = items if slots else self.judge.trusted(items)
        if least <= len(kept) < len(items):
            pen.text = opened + as_json([item.value for item in kept])[1:-1]
            pen.confidence = outer * math.prod(item.confidence for item in kept)
        pen.write("]")


def fits(member: Any, kind: str | None) -> bool:
    """Whether a member of an enum has the type that the schema also asks for."""
    kinds = {str: "string", bool: "boolean", int: "integer number", float: "number", list: "array"}
    return kind is None or kind in kinds.get(type(member), "object" if member else "null")
