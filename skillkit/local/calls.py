"""Decode calls that always fit their schemas: the model makes the choices, we write the JSON."""

import json
from typing import Any, NamedTuple

from skillkit.local.pen import OutOfTokens, Pen
from skillkit.local.schema import fields, variants
from skillkit.local.support import Evidence
from skillkit.record import Json

OPTIONAL = 0.15  # the least chance at which an optional argument is tried
SURE = 0.6  # the confidence at which a value stands though the conversation doesn't spell it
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


class Argument(NamedTuple):
    value: Any
    supported: bool
    confidence: float


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


class ArgumentWriter:
    """Writes the arguments of one call."""

    def __init__(self, pen: Pen, evidence: Evidence, parameters: Json) -> None:
        self.pen, self.evidence, self.root = pen, evidence, parameters

    def object(self, schema: Json, depth: int = 0) -> dict[str, Argument]:
        pen, written = self.pen, dict[str, Argument]()
        required, optional = fields(schema)
        if not required:
            pen.next()  # seen from here, `{}` and `{"` are each one token
        pen.write("{" if pen.text.endswith("[") else " {")
        for key, field in required.items():
            pen.write(', "' if written else '"')
            written[key] = self.argument(key, field, depth)
        while optional and (found := self.optional(optional, bool(written), depth)):
            written |= found
        is_open = "properties" not in schema and depth > 0  # a dict with keys of any name
        while is_open and pen.wants("," if written else '"') > 0.5:
            pen.write(', "' if written else '"')
            start = len(pen.text) - 1
            pen.string()
            key, pen.text = json.loads(pen.text[start:]), pen.text[: start + 1]
            written[key] = self.argument(key, schema.get("additionalProperties"), depth)
        pen.write("}")
        return written

    def optional(self, left: Json, comma: bool, depth: int) -> dict[str, Argument]:
        """Write the likeliest optional argument that the conversation supports, if there is one."""
        pen, before = self.pen, self.pen.text
        more = pen.wants("," if comma else '"')
        if more < OPTIONAL:
            return {}
        opened = before + (', "' if comma else '"')
        pen.text = opened
        odds = pen.odds(f'{key}"' for key in left)
        for key in sorted(left, key=lambda key: -odds[f'{key}"']):
            chance = more * odds[f'{key}"']
            if chance < OPTIONAL:
                break
            pen.text = opened
            argument = self.argument(key, left.pop(key), depth)
            if self.keeps(key, argument, chance):
                return {key: argument}
        pen.text = before
        return {}

    def keeps(self, key: str, argument: Argument, chance: float) -> bool:
        if argument.value in (None, "", [], {}):
            return False
        return argument.supported or (self.evidence.foreign and chance * argument.confidence > SURE)

    def argument(self, key: str, schema: Any, depth: int) -> Argument:
        pen, outer = self.pen, self.pen.confidence
        pen.write(as_json(key)[1:] + ":")
        start, pen.confidence = len(pen.text), 1.0
        self.value(schema, depth + 1)
        value = json.loads(pen.text[start:])
        argument = Argument(value, self.evidence.supports(value, key), pen.confidence)
        pen.confidence *= outer
        return argument

    def value(self, schema: Any, depth: int) -> None:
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
            pen.string()
        elif kind in ("number", "integer"):
            pen.number(space, whole=kind == "integer")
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
        for count in range(most):
            if count >= least and (pen.wants(",") < 0.5 if count else pen.wants("]") > 0.5):
                break
            pen.write("," if count else "")
            self.value(slots[count] if count < len(slots) else schema.get("items"), depth + 1)
        pen.write("]")


def fits(member: Any, kind: str | None) -> bool:
    """Whether a member of an enum has the type that the schema also asks for."""
    kinds = {str: "string", bool: "boolean", int: "integer number", float: "number", list: "array"}
    return kind is None or kind in kinds.get(type(member), "object" if member else "null")
