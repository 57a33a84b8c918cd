"""Find the words of a sentence that spell each argument. A model doesn't say which it used."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from skillkit.local.dates import ISO_DATE, days_in
from skillkit.record import Json

ENGLISH = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
CHINESE = ["一", "[二两]", "三", "四", "五", "六", "七", "八", "九", "十"]
EDGE = r"(?<![a-z\d])(?<!\d\.)(?:{})(?![a-z\d]|\.\d)"  # so that 2 is not found in 12 or in 2.5


def match(
    sentence: str, arguments: Json, synonyms: Mapping[str, Json], today: date | None = None
) -> dict[str, tuple[int, int]]:
    """Where each argument starts and ends. Longer matches go first, and none overlap."""
    candidates = [
        (name, found.span())
        for name, value in arguments.items()
        for pattern in _spellings(value, synonyms.get(name, {}))
        for found in re.finditer(pattern, sentence, re.IGNORECASE)
        if found[0]
    ]
    candidates += [
        (name, span)
        for day, span in days_in(sentence, today)
        for name, value in arguments.items()
        if ISO_DATE.fullmatch(str(value)) and str(value).endswith(day)
    ]
    spans: dict[str, tuple[int, int]] = {}
    for name, (start, end) in sorted(candidates, key=lambda each: each[1][0] - each[1][1]):
        if name not in spans and all(end <= a or b <= start for a, b in spans.values()):
            spans[name] = start, end
    return spans


def _spellings(value: Any, synonyms: Json) -> Iterator[str]:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    for word in [str(value), *(word for word, meaning in synonyms.items() if meaning == value)]:
        yield EDGE.format(re.escape(word)) if word.isascii() else re.escape(word)
    if type(value) is int and 1 <= value <= len(ENGLISH):
        yield EDGE.format(ENGLISH[value - 1])
        yield CHINESE[value - 1]
