"""Judge the values in a drafted call: which the user gave, and which the model made up."""

import re
from itertools import combinations
from typing import Any, NamedTuple

from skillkit.local import dates
from skillkit.local.ledger import Ledger
from skillkit.local.schema import as_json
from skillkit.local.support import Evidence, figures, is_number, words
from skillkit.record import Json

# The least chance at which...
OPTIONAL = 0.15  # an optional argument is tried
SURE = 0.65  # it is kept, though the conversation doesn't spell its value
INFERRED = 0.7  # a required value that nobody gave counts as inferred, and not as guessed
CHOSEN = 0.5  # the same, if the value is one of an enum's
COUNTED = 0.3  # an optional number is kept, since its digits may match another by chance
ITEM = 0.9  # an item that nobody gave stays in a list with items that the user gave
ECHOED = 0.95  # the same, if the value is an example from the schema


class Argument(NamedTuple):
    value: Any
    supported: bool
    confidence: float


class Judge:
    """The judge of one call of the named function."""

    def __init__(self, evidence: Evidence, ledger: Ledger, name: str) -> None:
        self.evidence, self.ledger, self.errors = evidence, ledger, ledger.errors
        self.misspelt = [value for _, value in ledger.refused(name) if isinstance(value, str)]

    def assess(self, key: str, value: Any, confidence: float) -> Argument:
        supported = self.evidence.supports(value, key)
        if type(value) is int and not supported and self.evidence.quotes(f"{value}."):
            confidence = 0.0  # the schema wanted a whole number, and cut off what the user said
        if isinstance(value, str) and self.is_stand_in(key, value):
            supported, confidence = False, 0.0
        if isinstance(value, str) and dates.ISO_DATE.match(value):
            is_counted = dates.COUNTED.search(self.ledger.question.text)
            if value[:10].endswith(tuple(self.ledger.days)):
                supported, confidence = True, 1.0
            elif is_counted and value[:10] == str(self.ledger.today):
                supported, confidence = False, 0.0  # today's date, for a day that it can't count
            elif is_counted:
                supported = self.evidence.quotes(value[:10])
        return Argument(value, supported, confidence)

    def is_stand_in(self, key: str, value: str) -> bool:
        """Whether a value only points at one, as "my flight" does, or is an error's example."""
        first, *rest = words(value) or [""]
        if first in ("my", "our", "your") and rest and set(rest) <= set(words(key)):
            return True
        example = rf"(?:like|e\.g\.|such as|example|如)[\s,:：'\"\\]*{re.escape(value)}"
        is_example = bool(digit_groups(value) and re.search(example, self.errors))
        return is_example and not self.ledger.question.supports(value)

    def trusted(self, items: list[Argument]) -> list[Argument]:
        """A list without the items that the model added to the user's."""
        if self.evidence.foreign or not any(item.supported for item in items):
            return items
        return [i for i in items if i.supported or i.confidence > ITEM or type(i.value) is not str]

    def guesses(self, arguments: dict[str, Argument], required: Json) -> list[str]:
        """The parameters whose values must not be sent."""
        kept = digit_groups(as_json([argument.value for argument in arguments.values()]))
        kept |= {str(int(hour) - 12) for hour in kept if len(hour) == 2}  # 18:30 is 6:30 pm
        if self.misspelt and not any(digit_groups(old) <= kept for old in self.misspelt):
            return list(arguments)  # another form of a value is fine, another value is not
        guessed = [key for key in required if is_guess(arguments[key], as_json(required[key]))]
        # A name that was said once fills one parameter: "to Shanghai" doesn't say from where.
        names = [key for key in required if str(arguments[key].value)[:1].isalpha()]
        for pair in combinations(names, 2):
            first, second = (arguments[key].value for key in pair)
            if first == second and type(first) is str and self.evidence.count(first) == 1:
                guessed.append(min(pair, key=lambda key: arguments[key].confidence))
        return list(dict.fromkeys(guessed))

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
        if value in (None, "", [], {}) or (value == "default" and "enum" not in form):
            return False
        if key in self.errors:
            return True
        if is_number(value) and value in [other.value for other in written.values()]:
            return chance > 0.95 or self.evidence.figures[figures(value)] > 1
        if argument.supported and is_number(value):
            return chance * argument.confidence > COUNTED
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


def digit_groups(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in re.findall(r"\d+", text)}
