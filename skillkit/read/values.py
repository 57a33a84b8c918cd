"""Read JSON as models write it: repair a mistake if its meaning is certain, or else refuse."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from skillkit.record import Json

MAX_DEPTH = 64
EMPTY: tuple[Any, ...] = ({}, None, "")

SPACE = re.compile(r"\s*")
COLON, COMMA = re.compile(r"\s*([:：])"), re.compile(r"\s*([,，、])")
# Between values: a short comment, or a line break that was escaped once too often.
COMMENTS = re.compile(r"(?:\s*+(?://[^\n]{0,200}+\n|/\*[^*]{0,200}+\*/|\\[nrt]))++")
DOUBLED_BRACE = re.compile(r"\{(?=\{)")  # as Qwen 2.5's template shows a call
BARE_KEY = re.compile(r"[\w$.-]+")
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
WORD = re.compile(r"true|false|null|True|False|None")
WORDS = {"true": True, "false": False, "null": None, "none": None}
# What opens a string -> its content and its end. The last two are Gemma's, and have no escapes.
STRINGS = {
    opener: re.compile(rf"((?:[^{closers}\\]++|\\.)*+)[{closers}]", re.S)
    for opener, closers in {'"': '"', "'": "'", "“": "”“", "”": "”", "‘": "’", "＂": "＂"}.items()
} | {token: re.compile(f"(.*?){re.escape(token)}", re.S) for token in ('<|"|>', "<escape>")}
QUOTE = re.compile("|".join(map(re.escape, STRINGS)))
NOT_JSON_ESCAPE = re.compile(r'\\x([0-9a-fA-F]{2})|\\.|"', re.S)
# What may stand around arguments without adding to them: a fence, a control token, a spare brace.
WRAPPING = re.compile(r"(?:[\s}\ufeff]|```(?:json|python)?|</?[\w|｜▁:]{1,40}>)*+", re.I)


class Unreadable(ValueError):
    """The text can't be read without guessing. The message says why."""


class CutOff(Unreadable):
    def __init__(self) -> None:
        super().__init__("it was cut off")


@dataclass
class Cursor:
    """A position in a text, with the repairs made so far. It only moves forward."""

    text: str
    at: int = 0
    mended: list[str] = field(default_factory=list)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        self.take(SPACE)
        return self.text[self.at : self.at + 1]

    def note(self, repair: str) -> None:
        if repair not in self.mended:
            self.mended.append(repair)

    def expected(self, what: str) -> Unreadable:
        if not self.peek():
            return CutOff()
        return Unreadable(f"expected {what} at {self.text[self.at : self.at + 20]!r}")

    def value(self, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} levels deep")
        first = self.peek()
        if depth == 0 and self.take(DOUBLED_BRACE):
            self.note("removed a doubled brace")
        if first in ("{", "｛"):
            return unique((self.key(), self.value(depth + 1)) for _ in self.items("}｝"))
        if first in ("[", "［"):
            return [self.value(depth + 1) for _ in self.items("]］")]
        if first == "(":
            self.note("read a Python literal")
            values = [self.value(depth + 1) for _ in self.items(")")]
            if len(values) == 1 and not self.text.endswith(",)", 0, self.at):
                raise Unreadable("one value in parentheses may or may not be a list")
            return values
        return self.scalar()

    def scalar(self) -> Any:
        if quote := self.take(QUOTE):
            return self.string(quote[0])
        if number := self.take(NUMBER):
            return finite(number[0])
        if word := self.take(WORD):
            if word[0].istitle():
                self.note("read a Python literal")
            return WORDS[word[0].lower()]
        raise self.expected("a JSON value")

    def items(self, closers: str) -> Iterable[None]:
        """Step over a pair of brackets and its commas, pausing at each item."""
        self.punctuation(self.text[self.at])
        self.at += 1
        comma = None
        self.skip_comments()
        while (first := self.peek()) not in tuple(closers):
            if not first:
                raise self.expected(closers[0])
            yield None
            if comma := self.take(COMMA):
                self.punctuation(comma[1])
            self.skip_comments()
            if not comma and self.peek() not in tuple(closers):
                raise self.expected(f"',' or '{closers[0]}'")
        if comma:
            self.note("removed a trailing comma")
        self.at += 1

    def skip_comments(self) -> None:
        if self.take(COMMENTS):
            self.note("removed a comment or an escape between values")

    def key(self) -> str:
        if quote := self.take(QUOTE):
            key = self.string(quote[0])
        elif bare := self.take(BARE_KEY):
            key = bare[0]
            self.note("quoted a bare key")
        else:
            raise self.expected("a key")
        if not (colon := self.take(COLON)):
            raise self.expected("':'")
        self.punctuation(colon[1])
        return key

    def string(self, quote: str) -> str:
        if not (match := self.take(STRINGS[quote])):
            self.at = len(self.text)
            raise CutOff()
        if len(quote) > 1:
            return match[1]
        if quote != '"':
            self.note("read a Python literal" if quote == "'" else "straightened curly quotes")
        if "\n" in match[1]:
            self.note("escaped a line break in a string")
        escaped = NOT_JSON_ESCAPE.sub(as_json_escape, match[1])
        try:
            return str(json.loads(f'"{escaped}"', strict=False))
        except ValueError:
            raise Unreadable("a string has a backslash that starts no JSON escape") from None

    def punctuation(self, mark: str) -> None:
        if not mark.isascii():
            self.note("replaced full-width punctuation")


def as_json_escape(match: re.Match[str]) -> str:
    return rf"\u00{match[1]}" if match[1] else {'"': r"\"", r"\'": "'"}.get(match[0], match[0])


def finite(number: str) -> float:
    if not math.isfinite(float(number)):
        raise Unreadable(f"{number[:20]} is not a finite number")
    return int(number) if number.lstrip("-").isdigit() else float(number)


def unique(pairs: Iterable[tuple[str, Any]]) -> Json:
    """An object from its pairs. A key with two different values is refused."""
    found: Json = {}
    for key, value in pairs:
        if key in found and repr(found[key]) != repr(value):  # repr, because 1 == True
            raise Unreadable(f"{key[:40]!r} is given twice, with different values")
        found[key] = value
    return found


STRICT = json.JSONDecoder(object_pairs_hook=unique, parse_float=finite, parse_constant=finite)


def read_values(cursor: Cursor) -> list[Any]:
    """Every value in a text that holds nothing else."""
    if cursor.text.count("{") + cursor.text.count("[") <= MAX_DEPTH:
        try:
            return [STRICT.decode(cursor.text)]  # nearly always, and at the speed of C
        except ValueError:
            pass
    values: list[Any] = []
    while True:
        if (wrapping := cursor.take(WRAPPING)) and wrapping[0].strip():
            cursor.note("removed a fence or stray marks around the arguments")
        if not cursor.peek():
            return values
        values.append(cursor.value())


def read_arguments(sent: str, mended: list[str]) -> Json:
    """The one object that a call's arguments stand for. Repairs are added to `mended`."""
    if sent.startswith('{\\"'):  # encoded twice, without the outer quotes
        sent = f'"{sent}"'
    values = read_values(Cursor(sent, mended=mended))
    if len(values) == 1 and isinstance(values[0], str):
        mended.append("decoded arguments that were encoded twice")
        return read_arguments(values[0], mended)
    if not values and sent.strip():
        raise CutOff()
    if len(values) > 1:
        values = list({repr(value): value for value in values if value not in EMPTY}.values())
        if len(values) > 1:
            raise Unreadable("it has several different sets of arguments; make one call for each")
        mended.append("dropped an empty or repeated copy of the arguments")
    return as_object(values[0] if values else None, mended)


def as_object(value: Any, mended: list[str]) -> Json:
    if value is None or value == []:
        mended.append("read missing arguments as {}")
        return {}
    if isinstance(value, list) and len(value) == 1:
        mended.append("took the arguments out of a list")
        value = value[0]
    if value in ({"": ""}, {"": {}}):
        mended.append("dropped an empty key")
        return {}
    if not isinstance(value, dict):
        raise Unreadable("the arguments are not a JSON object")
    return value
