"""Notice a call that the model only copied from a skill's result, such as a web page."""

import html
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from skillkit.read.formats import NAME, OPENER
from skillkit.read.text import read_calls
from skillkit.read.values import Cursor, Unreadable, read_values
from skillkit.record import Call, Json

START = re.compile(rf"{OPENER.pattern}|[{{｛]|\b{NAME}(?=\s?[(\[{{<:])", re.A | re.M)
ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\["\\/nrt]')


def repeats_result(call: Call, results: Iterable[str], defaults: Json | None = None) -> bool:
    """Whether a call written as text is also written, in any format, in one of the results."""
    if call.source == "native" or call.error:
        return False
    return any(is_written_in(text, call, defaults or {}) for text in results if call.name in text)


def is_written_in(text: str, call: Call, defaults: Json) -> bool:
    reach, wanted = 2 * len(call.raw) + 500, outline(call, defaults)
    for _ in range(3):  # a result is often JSON or HTML, where the call is escaped
        if call.raw.startswith("{") and "".join(call.raw.split()) in "".join(text.split()):
            return True
        for start in START.finditer(text):
            window = text[start.start() : start.start() + reach]
            if call.name in window:
                found = read_calls(Cursor(window), [call.name])[0]
                if any(not other.error and outline(other, defaults) == wanted for other in found):
                    return True
        unescaped = html.unescape(ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text))
        if unescaped == text:
            break
        text = unescaped
    return False


def outline(call: Call, defaults: Json) -> tuple[str, Json]:
    """A call however it is spelled: with or without its defaults, and with 5 as "5" or 5.0."""
    given = {key: untyped(value) for key, value in call.arguments.items()}
    return call.name, {
        key: value
        for key, value in given.items()
        if value not in ([None], untyped(defaults.get(key)))
    }


def untyped(value: Any) -> Any:
    with suppress(Unreadable):
        return read_values(Cursor(value)) if isinstance(value, str) else [value]
    return [value]
