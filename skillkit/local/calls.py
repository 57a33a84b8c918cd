"""Decode calls that always fit their schemas: the model makes the choices, we write the JSON."""

import json
import re
from functools import partial
from typing import Any, NamedTuple

from skillkit.local.pen import OutOfTokens, Pen
from skillkit.local.schema import fields, variants
from skillkit.local.support import Evidence, figures
from skillkit.record import Json

OPTIONAL = 0.15  # the least chance at which an optional argument is tried
SURE = 0.65  # the confidence at which it stands though the conversation doesn't spell its value
COPYING = 4  # the favour for a token that spells a word as the conversation does
REPEATING = 0.1  # the favour for a token that spells a refused value again
SECOND_PART = 30  # the favour for the comma, where a description shows values like "Paris, France"
TWO_PARTS = re.compile(r"""(?:['"]|e\.g\.,? |such as |like )[A-Z][\w ]+, [A-Z][\w ]*(?:['".)]|$)""")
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

    def __init__(
        self, pen: Pen, evidence: Evidence, parameters: Json, errors: str, misspelt: list[str]
    ) -> None:
        self.pen, self.evidence, self.root = pen, evidence, parameters
        self.misspelt = misspelt  # the strings that an error asked to have in another form
        self.errors = errors  # what earlier calls were told: it may ask for an optional argument

    def object(self, schema: Json, depth: int = 0) -> dict[str, Argument]:
        pen, written = self.pen, dict[str, Argument]()
        required, optional = fields(schema)
        if not required:
            pen.next()  # seen from here, `{}` and `{"` are each one token
        pen.write("{" if pen.text.endswith("[") else " {")
        for key, field in required.items():
            pen.write(', "' if written else '"')
            written[key] = self.argument(key, field, depth)
        while optional and (found := self.optional(optional, written, depth)):
            written |= found
        is_open = "properties" not in schema and depth > 0  # a dict with keys of any name
        while is_open and self.more(bool(written)) > 0.5:
            pen.write(', "' if written else '"')
            start = len(pen.text) - 1
            pen.string(partial(self.favour, {}))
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
        named = [key for key in left if self.is_named(left[key], written)]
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
                argument = self.argument(key, schema, depth)
                if self.keeps(key, argument, chance, schema, written):
                    return {key: argument}
        pen.text = before
        return {}

    def is_named(self, schema: Any, written: dict[str, Argument]) -> bool:
        """Whether the conversation names a member of this enum that no argument has taken."""
        form, taken = variants(schema, self.root)[0], as_json(list(written.values())).lower()
        return any(
            len(member) > 3 and self.evidence.names(member) and member.lower() not in taken
            for member in form.get("enum", ())
            if isinstance(member, str) and member != form.get("default")
        )

    def keeps(
        self, key: str, argument: Argument, chance: float, schema: Any, written: dict[str, Argument]
    ) -> bool:
        value = argument.value
        if value in (None, "", [], {}):
            return False
        if key in self.errors:
            return True
        if type(value) in (int, float) and value in [other.value for other in written.values()]:
            return chance > 0.95 or self.evidence.figures[figures(value)] > 1
        if argument.supported:
            is_loose = isinstance(value, str) and not self.evidence.quotes(value)
            return not is_loose or chance * argument.confidence > OPTIONAL
        # "es" for Spanish is a translation; a value that the schema itself suggests is an echo.
        form = variants(schema, self.root)[0]
        suggested = form.get("description", "").lower().partition("default")[2]
        is_default = value == form.get("default") or str(value).lower() in suggested
        is_word = isinstance(value, str) or (self.evidence.foreign and isinstance(value, bool))
        return is_word and not is_default and chance * argument.confidence > SURE

    def favour(self, schema: Json, so_far: str, token: str) -> float:
        if any(old.startswith(so_far + token) for old in self.misspelt):
            return REPEATING
        if token == "," and "," not in so_far and TWO_PARTS.search(schema.get("description", "")):
            return SECOND_PART
        is_in_word = token.isalpha() and (so_far[-1:].isalpha() or not so_far)
        return COPYING if is_in_word and self.evidence.quotes(so_far + token) else 1.0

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
            pen.string(partial(self.favour, form))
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
            if count >= least and (pen.comma() < 0.5 if count else pen.wants("]") > 0.5):
                break
            pen.write("," if count else "")
            self.value(slots[count] if count < len(slots) else schema.get("items"), depth + 1)
        pen.write("]")


def fits(member: Any, kind: str | None) -> bool:
    """Whether a member of an enum has the type that the schema also asks for."""
    kinds = {str: "string", bool: "boolean", int: "integer number", float: "number", list: "array"}
    return kind is None or kind in kinds.get(type(member), "object" if member else "null")
