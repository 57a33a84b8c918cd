"""Hide secrets. Errors for the model, logs, drawn runs and exports all come through here.

A secret is known by its field's name, by its shape, or because its value was seen before.
"""

import json
import logging
import os
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, quote_plus

from skillkit.serialize import to_data, to_json

HIDDEN = "[redacted]"
SHORTEST = 3  # a shorter value is hidden only in its own field: it would match everywhere
SHORTEST_KEY = 8  # a shorter setting is a placeholder, such as "none", and not a key
NAMES = (
    r"passw(?:or)?d|passphrase|(?<![a-z])pwd|secret|token(?!s|i[sz])|authorization|credentials?"
    r"|cookie|(?:api|access|private|encryption|signing|secret)[_ -]?key|密码|密钥|口令"
)
SECRET_NAME = re.compile(NAMES, re.IGNORECASE)
# These names are also used for harmless things, as in sort_key="price", so the value decides.
DOUBTFUL_NAME = re.compile(r"(?:key|auth|pass|signature|(?<![a-z])sig)$", re.IGNORECASE)
KEY_LIKE = re.compile(r"(?=\D*\d)\S{12,}")
SECRET_SHAPE = re.compile(
    r"(?<![a-z0-9])(?:sk|gsk|ghp|hf|xox[bp])[-_](?=[a-z_-]{0,40}\d|[a-z]{20})[a-z0-9_-]{8,}"
    r"|AIza[\w-]{20,}|(?-i:AKIA[A-Z0-9]{16})|(?<![\w-])eyJ[\w-]{8,}+\.[\w.-]{8,}"
    r"|(?<=bearer )[\w.~+/=-]{8,}|(?<=://)[^\s/@:]++:[^\s/@]++(?=@)|(?<=[?&_]key=)[\w%-]{12,}",
    re.IGNORECASE,
)

_added: set[str] = set()
_for_logs: ContextVar[Callable[[], Redactor] | None] = ContextVar("for_logs", default=None)


def add_secret(value: str) -> None:
    """Hide this value, such as an API key, everywhere in this process from now on."""
    if len(value) >= SHORTEST_KEY and value not in _added:
        _added.add(value)
        _outside_runs.cache_clear()
        _filter_logging()


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether an environment variable of this name holds a secret."""
    is_a_place = name == "PWD" or name.endswith("_HOSTS")  # as in SHOP_TOKEN_HOSTS
    return not is_a_place and bool(SECRET_NAME.search(name) or DOUBTFUL_NAME.search(name))


class Redactor:
    """Hides secret fields, and the values that it has learnt from them wherever they appear."""

    def __init__(self, sensitive: Iterable[str] = ()) -> None:
        self.sensitive = frozenset(sensitive)
        self._values: set[str] = set()
        self._lengths: dict[str, list[int]] = {}  # of the values, by their first characters
        self.learn_settings()

    def learn_settings(self) -> None:
        found = [os.environ.get(name, "") for name in os.environ if is_secret_name(name)]
        for value in (*_added, *found):
            if len(value) >= SHORTEST_KEY:
                self._remember(value)

    def learn(self, data: Any, secret: bool = False) -> None:
        """Remember the values of the secret fields in this JSON data."""
        if isinstance(data, dict):
            for name, item in data.items():
                self.learn(item, secret or self._is_secret(name, item))
        elif isinstance(data, list):
            for item in data:
                self.learn(item, secret)
        elif secret and data is not None and not isinstance(data, bool):
            self._remember(str(data))
        elif isinstance(data, str) and data.startswith("{"):
            with suppress(ValueError, RecursionError):  # JSON inside a string
                self.learn(json.loads(data))

    def data(self, data: Any) -> Any:
        """A copy of JSON data without its secrets."""
        if isinstance(data, dict):
            return {
                self.text(str(name)): HIDDEN if self._is_secret(name, item) else self.data(item)
                for name, item in data.items()
            }
        if isinstance(data, list):
            return [self.data(item) for item in data]
        if isinstance(data, str):
            return self.text(data)
        return HIDDEN if str(data) in self._values else data

    def value(self, value: Any) -> Any:
        """Any Python value as JSON data without its secrets."""
        return self.data(to_data(value))

    def text(self, text: str) -> str:
        """The text without its secrets. Cut a text afterwards: half a secret can't be found."""
        text = SECRET_SHAPE.sub(HIDDEN, self.known_values(text))
        return _assignment(self.sensitive).sub(_hide_assigned, text)

    def known_values(self, text: str) -> str:
        """Hide only values that were learnt. It takes one pass, however many of them there are."""
        lengths, pieces, done = self._lengths, [], 0
        for at in [i for i in range(len(text) if lengths else 0) if text[i : i + 3] in lengths]:
            sizes = lengths[text[at : at + 3]]
            if size := next((n for n in sizes if text[at : at + n] in self._values), 0):
                pieces += [text[done:at], HIDDEN] if at >= done else []  # else it overlaps the last
                done = max(done, at + size)
        return "".join([*pieces, text[done:]])

    def _is_secret(self, name: Any, value: Any) -> bool:
        if name in self.sensitive or SECRET_NAME.search(name := str(name)):
            return True
        return bool(isinstance(value, str) and DOUBTFUL_NAME.search(name) and KEY_LIKE.match(value))

    def _remember(self, value: str) -> None:
        if len(value) < SHORTEST or value in self._values:
            return
        for spelling in spellings(value):
            self._values.add(spelling)
            sizes = self._lengths.get(spelling[:3], [])
            if len(spelling) not in sizes:
                self._lengths[spelling[:3]] = sorted([*sizes, len(spelling)], reverse=True)


def spellings(value: str) -> set[str]:
    """How a value looks in Python's errors, in a URL, in JSON, and in JSON inside JSON."""
    in_json = to_json(value)[1:-1]
    twice = to_json(in_json)[1:-1]
    raw = value.encode("utf-8", "replace")
    in_urls = {quote(raw), quote(raw, safe=""), quote_plus(raw)}
    return {value, repr(value)[1:-1], json.dumps(value)[1:-1], in_json, twice, *in_urls}


@lru_cache(maxsize=256)
def _assignment(sensitive: frozenset[str]) -> re.Pattern[str]:
    """A secret field inside text: password=x, "card": "x", or the token is x1."""
    names = "|".join([NAMES, *(rf"(?<![a-z0-9]){re.escape(name)}" for name in sensitive)])
    return re.compile(
        rf"""((?:{names})\\?["']?\s?(?:[=:：]|(?:是|is\s)(?=[^\s\d]{{0,40}}\d))\s?)"""
        r"""(?:(\\?["'])(?:(?!\2)(?:\\.|.))*+"""
        r"""|(?!null\b|true\b|false\b)(?:bearer\s|basic\s)?+[^\s&,"'\\{}\[\]()]+)""",
        re.IGNORECASE,
    )


def _hide_assigned(match: re.Match[str]) -> str:
    return f"{match[1]}{match[2] or ''}{HIDDEN}"


@contextmanager
def redacting_logs(redactor: Callable[[], Redactor]) -> Iterator[None]:
    """Inside this block, and in the skills that it starts, logging hides a run's own secrets."""
    _filter_logging()
    token = _for_logs.set(redactor)
    try:
        yield
    finally:
        _for_logs.reset(token)


@cache
def _filter_logging() -> None:
    """A logging filter sees only its own logger. The record factory sees every library's."""
    make_record = logging.getLogRecordFactory()

    def make_redacted_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        with suppress(Exception):  # a message that can't be formatted is for logging to report
            redactor = _for_logs.get()
            _redact_record(record, redactor().text if redactor else _outside_runs().known_values)
        return record

    logging.setLogRecordFactory(make_redacted_record)


def _redact_record(record: logging.LogRecord, redact: Callable[[str], str]) -> None:
    if (hidden := redact(message := record.getMessage())) != message:
        record.msg, record.args = hidden, ()
    if record.exc_info:
        trace = "".join(traceback.format_exception(*record.exc_info)).rstrip()
        if (hidden := redact(trace)) != trace:
            record.exc_info, record.exc_text = None, hidden


@cache
def _outside_runs() -> Redactor:
    return Redactor()
