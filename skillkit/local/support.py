"""Tell a value that comes from the conversation from one that the model made up."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

NUMBER_WORDS = {
    0: "zero no none rest 零",
    1: "one first once single ten hundred thousand million a an 一 十 百 千 万",
    2: "two second twice double pair couple both twenty square squared 二 两",
    3: "three third thrice triple thirty cube cubed 三",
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
FILLER = set("a an the of in on at to for and or is are be by with if as it my me i you".split())  # noqa: SIM905


def words(text: str) -> list[str]:
    """Words and numbers in lower case, without accents. Each Chinese character is a word."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    text = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[a-z]+|\d+|[^\W_]", text.lower())


def figures(number: object) -> str:
    """A number's significant digits, which 5%, 0.05 and 5 million share."""
    return "".join(map(str, Decimal(str(number)).as_tuple().digits)).strip("0")


class Evidence:
    """Everything that was said in a conversation."""

    def __init__(self, text: str) -> None:
        self.words = set(words(text))
        self.stems = {word[:4] for word in self.words}
        text = unicodedata.normalize("NFKC", text)
        spelled = [n for n, names in NUMBER_WORDS.items() if self.words & set(names.split())]
        written = re.findall(r"\d+(?:\.\d+)?", text + " " + re.sub(r"(?<=\d),(?=\d{3})", "", text))
        self.figures = {figures(number) for number in [*spelled, *written]}
        # The model may translate a value, and then no word of it is to be found.
        self.foreign = sum(not word.isascii() for word in self.words) > 1

    def mentions(self, text: str) -> float:
        """The share of the text's words that were said, in any inflection."""
        parts = [word for word in words(text) if word not in FILLER] or words(text)
        found = [w in self.words if w.isdigit() else w[:4] in self.stems for w in parts]
        return sum(found) / len(parts) if parts else 0.0

    def supports(self, value: Any, key: str) -> bool:
        if isinstance(value, bool):
            return self.mentions(key) > 0
        if isinstance(value, int | float):
            return figures(value) in self.figures
        if isinstance(value, str):
            return self.mentions(value) > 0.3
        if isinstance(value, dict):
            return any(self.supports(item, name) for name, item in value.items())
        return any(self.supports(item, key) for item in value or ())
