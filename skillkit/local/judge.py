"""Judge the values in a drafted call: which the user gave, and which the model made up."""

import re
from typing import Any, NamedTuple

from skillkit.local.schema import as_json
from skillkit.local.support import Evidence, figures
from skillkit.record import Json

# The least chance at which...
OPTIONAL = 0.15  # an optional argument is tried
SURE = 0.65  # it is kept, though the conversation doesn't spell its value
INFERRED = 0.7  # a required value that nobody gave counts as inferred, and not as guessed
CHOSEN = 0.5  # the same, if the value is one of an enum's
ECHOED = 0.95  # the same, if the value is an example from the schema

# What a token's chance is multiplied by, if it...
COPYING = 4  # spells a word as the conversation does
REPEATING = 0.1  # spells a refused value again
SECOND_PART = 30  # is the comma, where the description shows values like "Paris, France"
TWO_PARTS = re.compile(r"""(?:['"]|e\.g\.,? |such as |like )[A-Z][\w ]+, [A-Z][\w ]*(?:['".)]|$)""")


class Argument(NamedTuple):
    value: Any
    supported: bool
    confidence: float


class Judge:
    """The judge of one call. `earlier` holds the arguments of this function's earlier calls."""

    def __init__(self, evidence: Evidence, errors: str, earlier: list[Json]) -> None:
        self.evidence, self.errors = evidence, errors
        # An error that quotes a value says "not found". One that doesn't, "write it another way".
        self.misspelt = [
            value
            for arguments in earlier
            for key, value in arguments.items()
            if errors and isinstance(value, str) and value not in errors
            if key in errors or len(arguments) == 1
        ]

    def favour(self, schema: Json, so_far: str, token: str) -> float:
        if any(old.startswith(so_far + token) for old in self.misspelt):
            return REPEATING
        if token == "," and "," not in so_far and TWO_PARTS.search(schema.get("description", "")):
            return SECOND_PART
        is_in_word = token.isalpha() and (so_far[-1:].isalpha() or not so_far)
        return COPYING if is_in_word and self.evidence.quotes(so_far + token) else 1.0

    def assess(self, key: str, value: Any, confidence: float) -> Argument:
        supported = self.evidence.supports(value, key)
        if type(value) is int and not supported and self.evidence.quotes(f"{value}."):
            confidence = 0.0  # the schema wanted a whole number, and cut off what the user said
        return Argument(value, supported, confidence)

    def guesses(self, arguments: dict[str, Argument], required: Json) -> list[str]:
        """The parameters whose values must not be sent."""
        kept = numbers_in(as_json([argument.value for argument in arguments.values()]))
        if self.misspelt and not any(numbers_in(old) <= kept for old in self.misspelt):
            return list(arguments)  # another form of a value is fine, another value is not
        return [key for key in required if is_guess(arguments[key], as_json(required[key]))]

    def is_named(self, form: Json, written: dict[str, Argument]) -> bool:
        """Whether the conversation names a member of this enum that no argument has taken."""
        taken = as_json(list(written.values())).lower()
        return any(
            len(member) > 3 and self.evidence.names(member) and member.lower() not in taken
            for member in form.get("enum", ())
            if isinstance(member, str) and member != form.get("default")
        )

    def may_keep(self, key: str, forms: list[Json]) -> bool:
        """Whether any value of an optional parameter could be kept. If not, trying is a waste."""
        kinds = {form.get("type") for form in forms} - {"null"}
        if key in self.errors:
            return True
        if kinds == {"boolean"}:
            return self.evidence.foreign or self.evidence.supports(True, key)
        return bool(self.evidence.figures) or not kinds <= {"number", "integer"}

    def keeps(
        self, key: str, argument: Argument, chance: float, form: Json, written: dict[str, Argument]
    ) -> bool:
        """Whether an optional argument, which the model opened with this chance, stays."""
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
        suggested = form.get("description", "").lower().partition("default")[2]
        is_default = value == form.get("default") or str(value).lower() in suggested
        is_word = isinstance(value, str) or (self.evidence.foreign and isinstance(value, bool))
        return is_word and not is_default and chance * argument.confidence > SURE


def is_guess(argument: Argument, schema: str) -> bool:
    least = INFERRED
    if '"enum"' in schema:
        least = CHOSEN
    elif len(str(argument.value)) > 3 and str(argument.value) in schema:
        least = ECHOED
    return not argument.supported and argument.confidence < least


def numbers_in(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in re.findall(r"\d+", text)}
