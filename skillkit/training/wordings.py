"""Split an example into its wording and its values: "Pause {member_id} for {weeks} weeks"."""

import calendar
import copy
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from skillkit.choose.words import HAN
from skillkit.record import Json

SLOT = re.compile(r"\{(\w+)\}")
DATE, TIME = re.compile(r"\d{4}-\d\d-\d\d"), re.compile(r"([01]\d|2[0-3]):([0-5]\d)")
ENGLISH_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
CHINESE_DIGITS = "零一二三四五六七八九"


class Slot(NamedTuple):
    """One value in a list of calls."""

    path: tuple[Any, ...]  # the keys and indexes that lead to it
    parameter: str  # such as "ship.address.city"
    value: Any
    schema: Json


@dataclass
class Wording:
    text: str
    calls: list[Json]  # with the example's own values
    slots: dict[str, Slot]  # by their names in the text
    is_example: bool = True  # or else a model reworded it

    @property
    def skills(self) -> str:
        return " ".join(call["name"] for call in self.calls)

    @property
    def is_chinese(self) -> bool:
        return bool(HAN.search(self.text))

    @property
    def key(self) -> str:
        """Equal for wordings that differ only in case, spaces or punctuation."""
        return re.sub(r"\W", "", self.text.casefold())

    def fill(self, values: Mapping[str, tuple[Any, str]]) -> Json:
        """A row of the training set, from each slot's value and the words that say it."""
        calls = copy.deepcopy(self.calls)
        for name, slot in self.slots.items():
            put(calls, slot.path, values[name][0])
        question = SLOT.sub(lambda m: values[m[1]][1] if m[1] in values else m[0], self.text)
        return {"question": question, "calls": calls}


def put(data: Any, path: tuple[Any, ...], value: Any) -> None:
    for step in path[:-1]:
        data = data[step]
    data[path[-1]] = value


def slots_in(calls: list[Json], functions: Mapping[str, Json]) -> Iterator[Slot]:
    def inside(slot: Slot) -> Iterator[Slot]:
        path, parameter, value, schema = slot
        branches = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
        schema = schema | branches[0] if branches else schema
        if isinstance(value, dict):
            for key, item in value.items():
                about = schema.get("properties", {}).get(key, {})
                yield from inside(Slot((*path, key), f"{parameter}.{key}", item, about))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from inside(Slot((*path, index), parameter, item, schema.get("items", {})))
        elif value not in (None, "") and not isinstance(value, bool):
            yield Slot(path, parameter, value, schema)

    for number, call in enumerate(calls):
        schema = functions[call["name"]]["parameters"]
        yield from inside(Slot((number, "arguments"), call["name"], call["arguments"], schema))


def split(row: Json, functions: Mapping[str, Json], synonyms: Mapping[Any, list[str]]) -> Wording:
    """A value that the question doesn't spell out gets no slot: it stays with this wording."""
    wording = Wording(row["question"], copy.deepcopy(row["calls"]), {})
    for slot in slots_in(row["calls"], functions):
        if DATE.match(str(slot.value)) and not find(spellings(slot.value), wording.text):
            put(wording.calls, slot.path[:3], None)  # "tomorrow": the tuned model has no calendar
    longest_first = sorted(slots_in(wording.calls, functions), key=lambda s: -len(str(s.value)))
    for slot in longest_first:
        name = re.sub(r"\W", "_", slot.parameter.rpartition(".")[2])
        name += str(len(wording.slots) + 1) if name in wording.slots else ""
        said = [*spellings(slot.value), *synonyms.get((slot.parameter, slot.value), ())]
        if found := find(said, wording.text):
            wording.text = f"{wording.text[: found.start()]}{{{name}}}{wording.text[found.end() :]}"
            wording.slots[name] = slot
    return wording


def find(said: list[str], text: str) -> re.Match[str] | None:
    """The first place where the text has one of these by itself, and not as part of a word."""
    text = SLOT.sub(lambda slot: "\0" * len(slot[0]), text)
    for words in sorted(said, key=lambda words: (not words.isdigit(), -len(words))):
        if words == "一":  # it is in too many words that count nothing, such as 一下
            continue
        before = r"(?<![0-9a-z])(?<!\d\.)" if words[0].isascii() else ""
        after = r"(?!\.?\d)" if words[-1].isdigit() else "(?![a-z])" if words.isascii() else ""
        if found := re.search(before + re.escape(words) + after, text, re.IGNORECASE):
            return found
    return None


def spellings(value: Any) -> list[str]:
    """Ways to write a value in English and Chinese. The first is the value itself."""
    if not isinstance(value, str):
        return number_spellings(int(value)) if value == int(value) else [str(value)]
    if time := TIME.fullmatch(value):
        return [value, *time_spellings(int(time[1]), int(time[2]))]
    with suppress(ValueError):
        if DATE.fullmatch(value):
            year, month, day = date.fromisoformat(value).timetuple()[:3]
            name = calendar.month_name[month]
            english = [f"{name} {day}, {year}", f"{day} {name} {year}"]
            return [value, *english, *(f"{year}年{month}月{day}{end}" for end in "日号")]
    return [value]


def number_spellings(number: int) -> list[str]:
    if not 0 <= number < 100:
        return [str(number)]
    tens, ones = (CHINESE_DIGITS[digit] for digit in divmod(number, 10))
    chinese = ones if number < 10 else f"{tens}十{ones}".removeprefix("一").removesuffix("零")
    english = ENGLISH_NUMBERS.split()[number : number + 1]
    return [str(number), *english, chinese, *(["两"] if number == 2 else [])]


def time_spellings(hour: int, minute: int) -> list[str]:
    clock, half = hour % 12 or 12, "am" if hour < 12 else "pm"
    english = f"{clock}:{minute:02}" if minute else clock
    part = "上午" if hour < 12 else "中午" if hour == 12 else "下午" if hour < 18 else "晚上"
    rest = {0: "", 30: "半"}.get(minute, f"{minute}分")
    chinese = [f"{part}{said}点{rest}" for said in (clock, number_spellings(clock)[-1])]
    return [f"{english}{half}", f"{english} {half}", *chinese]
