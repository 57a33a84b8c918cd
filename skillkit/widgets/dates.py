"""Find the days that a text names, so that a widget can show where a date came from."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
WRITTEN = [
    rf"\b{MONTH}\.? {DAY}\b",
    rf"\b{DAY} (?:of )?{MONTH}\b",
    r"(?<!\d)(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]",
    r"(?<!\d)\d{4}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)",
]
YEAR_LAST = r"(?<![\d.])(\d\d?)[./-](\d\d?)[./-](\d{4})(?!\d)"
DAYS_AHEAD = {
    -1: "(?<!before )yesterday|昨天",
    0: "today|tonight|今天|今晚",
    1: "(?<!after )tomorrow|明天|明早|明晚",
    2: "day after tomorrow|(?<!大)后天",
}
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def days_in(text: str, today: date | None) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each day, as YYYY-MM-DD or just MM-DD, and where its words stand."""
    for pattern in WRITTEN:
        for found in re.finditer(pattern, text, re.IGNORECASE | re.ASCII):
            month = found["month"][:3].lower()
            number = int(month) if month.isdigit() else MONTHS.index(month) + 1
            yield f"{number:02}-{int(found['day']):02}", found.span()
    for found in re.finditer(YEAR_LAST, text):
        first, second, year = map(int, found.groups())
        for month, day in {(first, second), (second, first)}:  # either order may be meant
            with suppress(ValueError):
                yield str(date(year, month, day)), found.span()
    for ahead, pattern in DAYS_AHEAD.items():
        for found in re.finditer(pattern, text, re.IGNORECASE):
            with suppress(OverflowError):
                if today:
                    yield str(today + timedelta(ahead)), found.span()
