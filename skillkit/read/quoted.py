"""Notice a call that the model only copied from a skill's result, such as a web page."""

import json
import re
from collections.abc import Iterable

from skillkit.read.formats import NAME, OPENER
from skillkit.read.text import read_calls
from skillkit.read.values import Cursor
from skillkit.record import Call

START = re.compile(rf"{OPENER.pattern}|[{{｛]|\b{NAME}(?=\s?[(\[{{<:])", re.A | re.M)
ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\["\\/nrt]')


def repeats_result(call: Call, results: Iterable[str]) -> bool:
    """Whether a call written as text is also written, in any format, in one of the results."""
    if call.source == "native" or call.error:
        return False
    return any(is_written_in(result, call) for result in results if call.name in result)


def is_written_in(text: str, call: Call) -> bool:
    reach = 2 * len(call.raw) + 500
    for _ in range(3):  # a result is often JSON, where the call is an escaped string
        if call.raw.startswith("{") and "".join(call.raw.split()) in "".join(text.split()):
            return True
        for start in START.finditer(text):
            window = text[start.start() : start.start() + reach]
            if call.name in window:
                found = read_calls(Cursor(window), [call.name])[0]
                if any(not other.error and outline(other) == outline(call) for other in found):
                    return True
        if "\\" not in text:
            break
        text = ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text)
    return False


def outline(call: Call) -> tuple[str, dict[str, str]]:
    """A call without its types, since some formats have none."""
    return call.name, {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in call.arguments.items()
    }
