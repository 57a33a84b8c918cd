"""Tell a value that comes from the conversation from one that the model made up."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from typing import Any

NUMBER_WORDS = {
    0: "zero no none rest 零",
    1: "one first once single ten hundred thousand million 一 十 百 千 万",
    2: "two second twice double pair couple both twenty 二 两",
    3: "three third thrice triple thirty 三",
    4: "four fourth forty 四",
    5: "five fifth fifty half 五 半",
    6: "six sixth sixty 六",
    7: "seven seventh seventy week 七",
    8: "eight eighth eighty 八",
    9: "nine ninth ninety 九",
    11: "eleven",
    12: "twelve dozen monthly",
    13: "thirteen",
    14: "fourteen",
    15: "fifteen",
    16: "sixteen",
    17: "seventeen",
    18: "eighteen",
    19: "nineteen",
}
NUMBERS = {word: number for number, names in NUMBER_WORDS.items() for word in names.split()}
NUMBER, GROUPED_NUMBER = r"\d+(?:\.\d+)?", r"\d+(?:,\d{3})+(?:\.\d+)?"
AFTER_NOON = r"\b(\d\d?)(?::\d\d)? ?p\.?m\b|(?:下午|晚上) ?(\d\d?)"
CODE = re.compile(r"[A-Za-z]+[-_]?(\d+)")
FILLER = set("a an the of in on at to for and or is are be by with if as it my me i you".split())  # noqa: SIM905


def words(text: str) -> list[str]:
    """Words and numbers in lower case, without accents. Each Chinese character is a word."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    text = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[a-z]+|\d+|[^\W_]", text.lower())


def stems(text: str) -> set[str]:
    """The words that carry a text's meaning, cut short so that their inflections match."""
    return {word if word.isdigit() else word[:4] for word in words(text) if word not in FILLER}


def figures(number: object) -> str:
    """A number's significant digits, which 5%, 0.05 and 5 million share."""
    return "".join(map(str, Decimal(str(number)).as_tuple().digits)).strip("0")


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def numerals(text: str) -> list[str]:
    """The numbers that stand in a text in digits, without their signs and commas."""
    text = unicodedata.normalize("NFKC", text)
    written = re.findall(NUMBER, text) + re.findall(GROUPED_NUMBER, text)
    return [number.replace(",", "") for number in written]


def numbers_in(text: str) -> list[float]:
    return [float(numeral) for numeral in numerals(text)]


def relevance(question: str, texts: dict[str, str]) -> dict[str, float]:
    """A weight for each text, from 1 to 30, for the question's words that it alone has."""
    asked = {word[:5] for word in words(question) if word not in FILLER and not word.isdigit()}
    shared = {name: asked & {word[:5] for word in words(text)} for name, text in texts.items()}
    owners = Counter(stem for stems in shared.values() for stem in stems)
    scores = {name: sum(1 / owners[stem] for stem in stems) for name, stems in shared.items()}
    best = max(scores.values(), default=0)
    return {name: max(1, 30 * 0.4 ** (best - score)) for name, score in scores.items()}


class Evidence:
    """Everything that was said in a conversation."""

    def __init__(self, text: str) -> None:
        said = words(text)
        self.text, self.words, self.stems = text.lower(), set(said), {word[:4] for word in said}
        self.bytes = self.text.encode(errors="replace")
        self.figures = Counter(map(figures, numerals(text)))
        self.figures.update(figures(NUMBERS[word]) for word in said if word in NUMBERS)
        for hour in re.findall(AFTER_NOON, self.text):  # 7 pm may be written as 19:00
            self.words.add(str(int("".join(hour)) % 12 + 12))
        # The model may translate a value, and then no word of it is to be found.
        self.foreign = sum(not word.isascii() for word in said) > len(said) / 4

    def mentions(self, text: str, besides: str = "") -> float:
        """The share of the text's words that were said, in any inflection."""
        idle = {word[:4] for word in words(besides)}
        parts = [w for w in words(text) if w not in FILLER and w[:4] not in idle] or words(text)
        found = [w in self.words if w.isdigit() else w[:4] in self.stems for w in parts]
        return sum(found) / len(parts) if parts else 0.0

    def quotes(self, text: str) -> bool:
        """Whether the text was said letter for letter. It may end in half a character."""
        with suppress(UnicodeEncodeError):
            return text.lower().encode(errors="surrogateescape") in self.bytes
        return False

    def count(self, text: str) -> int:
        return self.text.count(text.lower())

    def names(self, text: str) -> bool:
        """Whether every word of the text was said as it stands."""
        return set(words(text)) <= self.words

    def gives(self, value: Any) -> bool:
        """Whether a single value was said. Unlike `supports`, a stray word of it is too little."""
        if isinstance(value, str):
            return self.mentions(value) >= 0.5 and self.supports(value)
        return is_number(value) and self.supports(value)

    def supports(self, value: Any, key: str = "") -> bool:
        if isinstance(value, bool):
            return self.mentions(key) > 0
        if isinstance(value, int | float):
            return figures(value) in self.figures
        if isinstance(value, str):
            if (code := CODE.fullmatch(value)) and code[1] not in self.words:
                return False  # A0046 shares its letter with A0045, and is another product
            return self.mentions(value, besides=key) > 0.3
        if isinstance(value, dict):
            return any(self.supports(item, name) for name, item in value.items())
        return any(self.supports(item, key) for item in value or ())
