"""Find the numbers that count something in a text: not the 一 of 一下, nor the One of One-way."""

import re
from collections.abc import Iterator

ENGLISH = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
CHINESE = {digit: number for number, digit in enumerate("一二三四五六七八九", 1)} | {"两": 2, "": 0}
DIGIT = f"[{''.join(CHINESE)}]"
NO_AMOUNT = [
    r"\b(?:no|the|this|that|which|any|each|next|last|first|\w+est) one\b",  # a pronoun
    r"\b(?:one|1)[ -]way\b",
    r"\b\w+ (?:[ap]\.?m\b|o'clock)",
    r"\b\d+(?:[:/-]\d+)+|\b\d+ ?[年月日号点等]",  # a time, a date or a class
    r"(?:周|星期|礼拜)[一二三四五六1-7]|第[\d一二三四五六七八九十]+|一下|[下上哪这那每]一",
]
IN_DIGITS = r"(?<![\w.-])-?\d++(?:,\d\d\d)*+(?:\.\d+)?+(?!\w)"
IN_ENGLISH = rf"(?<![\w-])(?:{'|'.join(ENGLISH)})(?![\w-]| hundred| thousand)"
MEASURE = "[人位名个张件份间台本次元块天晚]"  # in Chinese, one follows each number that counts
IN_CHINESE = rf"(?<!{DIGIT}|[零十百千万])(?:({DIGIT}?)(十))?({DIGIT}?)(?={MEASURE})"


def amounts_in(text: str) -> Iterator[tuple[float, tuple[int, int]]]:
    """Each amount, and where its words stand. A doubtful one is left out."""
    flags = re.IGNORECASE | re.ASCII
    text = re.sub("|".join(NO_AMOUNT), lambda found: " " * len(found[0]), text, flags=flags)
    for found in re.finditer(IN_DIGITS, text, flags):
        yield float(found[0].replace(",", "")), found.span()
    for found in re.finditer(IN_ENGLISH, text, flags):
        yield ENGLISH.index(found[0].lower()) + 1, found.span()
    for found in re.finditer(IN_CHINESE, text):
        tens, ten, ones = found.groups()
        if found[0]:
            yield (10 * (CHINESE[tens] or 1) if ten else 0) + CHINESE[ones], found.span()
