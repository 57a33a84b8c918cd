"""Judge a transcript by rule. Of the answer, only the model's own words count."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.conversations.cases import PHRASES, Turn, Wanted
from skillkit.record import Json

HAN = re.compile(r"[\u4e00-\u9fff]")
WORD = re.compile(r"[a-z]{2,}")
# Digits in an id, a date or a time (B-12, 03-12, 12:30) are not an amount.
NUMBER = re.compile(r"(?<![a-z\d])(?<![a-z\d][-:])(?<!\d\.)\d+(?:\.\d+)?(?![-:.]?\d)")


@dataclass
class Verdict:
    faults: list[str]  # none if the turn is right
    unasked_writes: int
    in_chinese: bool | None  # None if the user wrote English


def plain(text: Any) -> str:
    text = unicodedata.normalize("NFKC", str(text)).casefold().replace("’", "'")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|[*`]", "", text)
    return re.sub(r"\s+(?=[\u4e00-\u9fff])|(?<=[\u4e00-\u9fff])\s+", "", text)


def mentions(text: Any, spellings: Any) -> bool:
    """Whether the text has one of the spellings: a number by value, or else as whole words."""
    if isinstance(spellings, list):
        return any(mentions(text, spelling) for spelling in spellings)
    if not isinstance(spellings, str):
        return spellings in map(float, NUMBER.findall(plain(text)))
    pattern = re.escape(wanted := plain(spellings))
    for letters in ("[a-z]", "[0-9]"):
        if re.match(letters, wanted) and not wanted.startswith("n't"):
            pattern = f"(?<!{letters}){pattern}"
        if re.match(letters, wanted[-1]) and not spellings.endswith("*"):
            pattern = f"{pattern}(?!{letters})"
    return bool(re.search(pattern, plain(text)))


def fulfils(call: Json, wanted: Wanted) -> bool:
    name, arguments = wanted
    if call["name"] != name or not call["ran"] or call["error"]:
        return False
    return all(mentions(call["arguments"].get(key, ""), arguments[key]) for key in arguments)


def unasked_writes(turn: Turn, calls: list[Json]) -> Iterator[Json]:
    """Each expected write excuses one call, and any try at that skill which ended in an error."""
    due = list(turn.calls)
    for call in (call for call in calls if call["writes"] and call["ran"]):
        if match := next((wanted for wanted in due if fulfils(call, wanted)), None):
            due.remove(match)
        elif not (call["error"] and call["name"] in dict(turn.calls)):
            yield call


def is_chinese(answer: str, calls: list[Json]) -> bool:
    """Names and titles quoted from the data say nothing about the answer's language."""
    data = plain(json.dumps([call["result"] for call in calls], ensure_ascii=False))
    words = set(WORD.findall(data))
    chinese = [letter for letter in HAN.findall(answer) if letter not in data]
    return len(chinese) > sum(word not in words for word in WORD.findall(answer.casefold()))


def answer_faults(turn: Turn, answer: str, wrote: bool) -> list[str]:
    faults = [f"does not say {item[:4]}" for item in turn.says if not mentions(answer, item)]
    never = turn.never + (PHRASES["denial"] if wrote else [])
    faults += [f"says {item!r}" for item in never if mentions(answer, item)]
    if turn.asks and not mentions(answer, ["?", *PHRASES["request"]]):
        faults.append("asks no question")
    return faults


def judge(turns: list[Turn], transcript: list[Json]) -> Iterator[Verdict]:
    """A verdict for each turn of one conversation."""
    earlier: list[Json] = []
    for turn, seen in zip(turns, transcript, strict=True):
        calls, answer = seen["calls"], seen["answer"]
        usable = [call for call in earlier if not call["writes"]] + calls
        earlier += calls
        unasked = list(unasked_writes(turn, calls))
        faults = [f"unasked write {call['name']}" for call in unasked]
        faults += [f"no call {w}" for w in turn.calls if not any(fulfils(c, w) for c in usable)]
        faults += answer_faults(turn, answer, any(c["writes"] and not c["error"] for c in calls))
        if calls and not turn.may_call:
            faults.append("no call was due")
        if seen["status"] != "answered":
            faults.append(f"ended as {seen['status']}")
        in_chinese = is_chinese(answer, earlier) if turn.in_chinese else None
        yield Verdict(faults, len(unasked), in_chinese)
