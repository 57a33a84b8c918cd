"""Weigh the tokens of a value, so that the model copies what it would otherwise garble."""

import re

from skillkit.local import dates
from skillkit.local.ledger import Ledger
from skillkit.local.support import Evidence, is_number
from skillkit.record import Json

# What a token's chance is multiplied by, if it...
COPYING = 4  # spells a word as the conversation does
PASSING = 10  # spells a result that no call has taken yet
SECOND_PART = 30  # is the comma, where the description shows values like "Paris, France"
JOINING = 100  # goes on with a date, a time or a version, which is one value and not several
MATCHING = 100  # spells the fixed start of a pattern that a value has failed
DATING = 500  # spells a day that the question names
ADDING = 0.25  # adds words of its own to a long quotation
REPEATING = 0.03  # spells a refused value again

TWO_PARTS = re.compile(r"""(?:['"]|e\.g\.,? |such as |like )[A-Z][\w ]+, [A-Z][\w ]*(?:['".)]|$)""")
FIXED_START = re.compile(r"\^([\w#-]+)(?![?*{\w#-])[^|]*$")
JOINED = re.compile(r"\d+(?:[./-]\d+){2,}|\d+(?::\d\d)+")


class Steer:
    """The weights for one call of the named function."""

    def __init__(self, evidence: Evidence, ledger: Ledger, name: str) -> None:
        self.evidence, self.errors = evidence, ledger.errors
        self.joined = JOINED.findall(ledger.question.text)
        self.days = list(ledger.days)
        self.refused, self.fresh = ledger.refused(name), ledger.fresh_results()

    def used(self, value: object) -> None:
        """A day fills one parameter: the next date may have to be counted from it."""
        self.days = [day for day in self.days if not str(value)[:10].endswith(day)]

    def digit(self, key: str, digit: str) -> float:
        old = [str(value) for name, value in self.refused if name == key and is_number(value)]
        return REPEATING if any(value[0] == digit for value in old) else 1.0

    def token(self, schema: Json, so_far: str, token: str) -> float:
        spelled = so_far + token
        if self.spells_day(schema, so_far, spelled):
            return DATING
        start = FIXED_START.match(schema.get("pattern", "")) if self.refused else None
        if start and start[1].startswith(spelled):
            return MATCHING
        if any(isinstance(old, str) and old.startswith(spelled) for _, old in self.refused):
            return REPEATING
        if any(result.startswith(spelled) for result in self.fresh):
            return PASSING
        if token == "," and "," not in so_far and TWO_PARTS.search(schema.get("description", "")):
            return SECOND_PART
        if so_far[-1:].isdigit() and any(value.startswith(spelled) for value in self.joined):
            return JOINING
        if self.evidence.quotes(spelled.replace("\\", "")):
            is_in_word = token.isalpha() and (so_far[-1:].isalpha() or not so_far)
            return COPYING if is_in_word or not token.isascii() else 1.0
        is_quoting = so_far.count(" ") > 2 and self.evidence.quotes(so_far.replace("\\", ""))
        return ADDING if is_quoting and not token.startswith('"') else 1.0

    def spells_day(self, schema: Json, so_far: str, spelled: str) -> bool:
        if re.fullmatch(r"\d{4}[\d-]*", so_far):
            return any((spelled[:5] + day)[-10:].startswith(spelled) for day in self.days)
        hints = f"{self.errors} {schema.get('description')}".upper()
        wants_iso = "YYYY-MM-DD" in hints or schema.get("format") == "date"
        full = filter(dates.ISO_DATE.match, self.days)
        return wants_iso and any(day[:4].startswith(spelled) for day in full)
