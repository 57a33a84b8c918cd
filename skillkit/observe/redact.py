"""Take secrets and declared-sensitive values out of a run before it is written anywhere."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from skillkit.record import Call
from skillkit.respond.results import to_text

HIDDEN = "[redacted]"
_WORDS = (
    r"passw(?:or)?d|passphrase|secret|token(?!s)|(?:api|access|private)[_ -]?key|authorization"
    r"|credential|cookie|密码|密钥|口令"
)
SECRET_NAME = re.compile(_WORDS, re.IGNORECASE)
SECRET_TEXT = re.compile(
    r"(?<![a-z0-9])(?:sk|gsk|ghp|hf|xox[bp])[-_][a-z0-9_-]{8,}|AIza[\w-]{20,}|AKIA[A-Z0-9]{16}"
    r"|eyJ[\w-]{8,}\.[\w.-]{8,}|bearer\s+[\w.~+/=-]{8,}|(?<=://)[^\s/@:]+:[^\s/@]+(?=@)"
    rf"""|(?:{_WORDS})["']?\s?(?:[=:：是]|is\b)\s?(?:bearer\s|basic\s)?("[^"]*"|'[^']*'|[^\s&,]+)""",
    re.IGNORECASE,
)


class Redactor:
    """Hides a field by its name, and then its value wherever else the run repeats it."""

    def __init__(self, calls: Iterable[Call]) -> None:
        self.declared: set[str] = set()
        self.values: list[str] = []
        self._add(v for name, v in os.environ.items() if len(v) >= 8 and SECRET_NAME.search(name))
        for call in calls:
            self.learn(call)

    def learn(self, call: Call) -> None:
        self.declared.update(call.sensitive)
        self._add(self._secrets([call.arguments, as_data(call.result)]))

    def _add(self, secrets: Iterable[str]) -> None:
        # An error may quote a value in Python's or JSON's spelling.
        spellings = {s for v in secrets for s in (v, repr(v)[1:-1], json.dumps(v)[1:-1])}
        if new := {spelling for spelling in spellings if len(spelling) >= 3}:
            self.values = sorted(new.union(self.values), key=len, reverse=True)

    def __call__(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self(k): HIDDEN if self._is_secret(k) else self(v) for k, v in value.items()}
        if isinstance(value, list):
            return [self(item) for item in value]
        if not isinstance(value, str):
            return HIDDEN if str(value) in self.values else value
        for secret in self.values:
            value = value.replace(secret, HIDDEN)
        return SECRET_TEXT.sub(HIDDEN, value)

    def _is_secret(self, name: str) -> bool:
        return name in self.declared or bool(SECRET_NAME.search(name))

    def _secrets(self, value: Any, secret: bool = False) -> Iterator[str]:
        if isinstance(value, dict):
            for key, item in value.items():
                yield from self._secrets(item, secret or self._is_secret(key))
        elif isinstance(value, list):
            for item in value:
                yield from self._secrets(item, secret)
        elif secret and value is not None and not isinstance(value, bool):
            yield str(value)


def as_data(result: Any) -> Any:
    """A result as JSON data, so that the fields of any object, or of JSON text, are found."""
    text = to_text(result)
    if not isinstance(result, str) or text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(text, parse_constant=str)
    return text
