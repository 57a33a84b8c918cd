"""Find the words of a sentence that spell each argument. A model doesn't say which it used."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from skillkit.record import Json

ENGLISH = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
CHINESE = ["一", "[二两]", "三", "四", "五", "六", "七", "八", "九", "十"]
DAYS_AHEAD = {
    0: "today|今天",
    1: "(?<!after )tomorrow|明天",
    2: "day after tomorrow|(?<!大)后天",
}
EDGE = r"(?<![a-z\d])(?<!\d\.)(?:{})(?![a-z\d]|\.\d)"  # so that 2 is not found in 12 or in 2.5


def match(
    sentence: str, arguments: Json, synonyms: Mapping[str, Json], today: date | None = None
) -> dict[str, tuple[int, int]]:
    """Where each argument starts and ends. Longer matches go first, and none overlap."""
    candidates = [
        (name, found.span())
        for name, value in arguments.items()
        for pattern in _spellings(value, synonyms.get(name, {}), today)
        for found in re.finditer(pattern, sentence, re.IGNORECASE)
        if found[0]
    ]
    spans: dict[str, tuple[int, int]] = {}
    for name, (start, end) in sorted(candidates, key=lambda each: each[1][0] - each[1][1]):
        if name not in spans and all(end <= a or b <= start for a, b in spans.values()):
            spans[name] = start, end
    return spans


def _spellings(value: Any, synonyms: Json, today: date | None) -> Iterator[str]:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    for word in [str(value), *(word for word, meaning in synonyms.items() if meaning == value)]:
        yield EDGE.format(re.escape(word)) if word.isascii() else re.escape(word)
    if type(value) is int and 1 <= value <= len(ENGLISH):
        yield EDGE.format(ENGLISH[value - 1])
        yield CHINESE[value - 1]
    with suppress(ValueError):
        day = date.fromisoformat(str(value))
        month, number = f"{day:%b}[a-z]*", f"{day.day}(?:st|nd|rd|th)?"
        yield EDGE.format(f"{month} {number}|{number} (?:of )?{month}")
        yield rf"(?<!\d){day.month} ?月 ?{day.day} ?[日号]"
        if today and (ahead := (day - today).days) in DAYS_AHEAD:
            yield DAYS_AHEAD[ahead]
