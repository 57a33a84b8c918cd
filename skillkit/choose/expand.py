"""Add the words that a question implies: their translations, and the kinds of its values."""

import re
from functools import cache
from importlib.resources import files

from skillkit.choose.words import HAN, is_word, terms

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
# A question holds "2030-05-01" where a skill says "date".
VALUES = {
    "date": rf"\d{{4}}[-/.]\d\d?[-/.]\d|\b{MONTH} \d|\d(?:st|nd|rd|th)? (?:of )?{MONTH}\b|\d月\d",
    "time": r"\d:\d\d|\d ?[ap]m\b",
    "email": r"\w@\w",
    "url": r"https?://|www\.",
    "latitude longitude": r"\d\.\d{3,9}°? ?[NS]?, ?-?\d{1,3}\.\d{3}",
}


@cache
def glossary() -> dict[str, list[str]]:
    """Each Chinese word with its English words, and each English term with its Chinese words."""
    pairs: dict[str, list[str]] = {}
    text = (files("skillkit.choose") / "glossary.txt").read_text(encoding="utf-8")
    for line in text.splitlines()[1:]:
        english, chinese = (side.split() for side in line.split("="))
        for word in chinese:
            pairs.setdefault(word, []).extend(english)
        for term in terms(" ".join(english)):
            pairs.setdefault(term, []).extend(chinese)
    return pairs


def translations(text: str) -> list[str]:
    """The Chinese for the text's English words, and the English for its Chinese words."""
    pieces = terms(text)
    for run in HAN.findall(text):
        pieces += [run[at : at + size] for size in (2, 3, 4) for at in range(len(run))]
    return list(dict.fromkeys(word for piece in pieces for word in glossary().get(piece, ())))


def weighted_terms(question: str) -> dict[str, float]:
    """What to search for. A guess, a number or a lone character counts for less than a word."""
    kinds = [kind for kind, shape in VALUES.items() if re.search(shape, question, re.IGNORECASE)]
    guesses = [term for term in terms(" ".join(translations(question) + kinds)) if is_word(term)]
    own = {term: 1.0 if is_word(term) else 0.2 for term in terms(question)}
    return dict.fromkeys(guesses, 0.7) | own
