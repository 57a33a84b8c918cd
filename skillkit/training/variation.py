"""Vary a wording and its values, so that the model has to read a question and can't recite it."""

import copy
import random
import re
import string
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from skillkit.choose.words import HAN, HAN_FILLER, terms
from skillkit.record import Json
from skillkit.training.wordings import DATE, TIME, Slot, Wording, slots_in, spellings

SMALL_TALK = Path(__file__).with_name("small_talk.txt").read_text(encoding="utf-8").splitlines()
# What free text is made of. Words such as "my" or 的 would look like a value that is missing.
VOCABULARY = sorted(
    {word for word in re.findall("[a-z]{4,}", " ".join(SMALL_TALK).lower()) if terms(word)}
)
CHARACTERS = sorted(set("".join(HAN.findall(HAN_FILLER.sub("", "".join(SMALL_TALK))))))
CODE = re.compile(r"(?=.*[\d@./_]|[A-Z]+$)[!-~]+")  # such as A0045, ann@example.com or USD
WORD = re.compile(r"\{\w+\}|[0-9A-Za-zÀ-ɏ']+ ?|.")  # in Chinese, a character
# What people say in place of a value that they leave out, in English and in Chinese.
VAGUE = {False: ("", "", "it", "this", "my", "a"), True: ("", "", "这个", "那个", "一下", "我的")}


class Variation(random.Random):
    def __init__(self, examples: list[Wording], functions: Mapping[str, Json]) -> None:
        super().__init__(0)
        self.synonyms: dict[Any, list[str]] = {}  # by (parameter, value)
        self.seen: dict[str, list[Any]] = defaultdict(list)
        # For an enum, or a text that an example puts in other words, such as 北京 for "Beijing".
        self.options: dict[str, list[Any]] = {}
        for wording in examples:
            for slot in slots_in(wording.calls, functions):
                self.seen[slot.parameter].append(slot.value)
                if listed := [each for each in slot.schema.get("enum", ()) if each is not None]:
                    self.options[slot.parameter] = listed
                elif isinstance(slot.value, str) and slot not in wording.slots.values():
                    self.options[slot.parameter] = self.seen[slot.parameter]

    def chance(self, share: float) -> bool:
        return self.random() < share

    # Values.

    def values(self, wording: Wording) -> dict[str, tuple[Any, str]]:
        """For each slot, a new value and the words that say it."""
        drawn = {name: self.value(s, wording.is_chinese) for name, s in wording.slots.items()}
        return {
            name: (drawn[name], self.say(slot, drawn[name], wording.is_chinese))
            for name, slot in wording.slots.items()
        }

    def say(self, slot: Slot, value: Any, chinese: bool) -> str:
        plain, *others = spellings(value)
        synonyms = self.synonyms.get((slot.parameter, value), [])
        fitting = [words for words in others + synonyms if bool(HAN.search(words)) == chinese]
        share = 0.85 if chinese and synonyms else 0.35
        return self.choice(fitting) if fitting and self.chance(share) else plain

    def value(self, slot: Slot, chinese: bool) -> Any:
        like = self.choice(self.seen[slot.parameter])
        if slot.parameter in self.options and ("enum" in slot.schema or self.chance(0.7)):
            return self.choice(self.options[slot.parameter])
        if self.chance(0.1):  # so that even a strict pattern gets some values that pass
            return like
        if not isinstance(like, str):
            return self.number(like, slot.schema)
        if DATE.fullmatch(like):
            year = int(like[:4]) + self.choice((-1, 0, 0, 1))
            return f"{year}-{self.randint(1, 12):02}-{self.randint(1, 28):02}"
        if TIME.fullmatch(like):
            return f"{self.randint(7, 22):02}:{self.choice(('00', '00', '30', '15', '45'))}"
        if CODE.fullmatch(like):
            return re.sub(r"\d+|[A-Z]+|[a-z]+(?=.)(?![a-z])", lambda m: self.part(m[0]), like)
        is_open = slot.parameter not in self.options
        return self.text(like, chinese and is_open and self.chance(0.8))

    def number(self, like: float, schema: Json) -> float:
        reach = max(9, abs(like) * self.choice((1, 2, 10)))
        low = max(schema.get("minimum", -reach), 1 if like > 0 else -reach)
        number = self.uniform(low, min(schema.get("maximum", reach), reach))
        is_whole = schema.get("type") == "integer" or self.chance(0.6 if like % 1 else 0.85)
        return round(number) if is_whole else round(number, self.randint(1, 2))

    def part(self, like: str) -> str:
        """A code's letters mostly stay: they are how one kind of code differs from another."""
        if like.isdigit():
            return "".join(self.choices(string.digits, k=len(like) + self.chance(0.1)))
        if like.islower():
            return self.word() if self.chance(0.5) else like
        is_kept = self.chance(0.9 if len(like) < 3 else 0.6)
        return like if is_kept else "".join(self.choices(string.ascii_uppercase, k=len(like)))

    def text(self, like: str, chinese: bool) -> str:
        """Free text of about the same length. What it means doesn't matter: it is only copied."""
        length = len(WORD.findall(like)) * (2 if chinese else 1) // (2 if HAN.search(like) else 1)
        length = max(2 if chinese else 1, length + self.randint(-1, 1))
        if chinese:
            return "".join(self.character() for _ in range(length))
        made_up = 0.7 if like.istitle() else 0.2
        words = [
            self.word() if self.chance(made_up) else self.choice(VOCABULARY) for _ in range(length)
        ]
        return " ".join(words).title() if like.istitle() else " ".join(words)

    def word(self) -> str:
        pairs = (self.choice("bdfghklmnprstvw") + self.choice("aeiou") for _ in range(3))
        return "".join(pairs)[: self.randint(3, 6)]

    def character(self) -> str:
        """One from the small talk, or any from the rows of GB 2312 that hold the common ones."""
        code = bytes([self.randint(0xB0, 0xD6), self.randint(0xA1, 0xFE)])
        return code.decode("gb2312") if self.chance(0.5) else self.choice(CHARACTERS)

    def phrase(self, length: int, chinese: bool) -> str:
        line = self.choice([each for each in SMALL_TALK if bool(HAN.search(each)) == chinese])
        words = [word for word in WORD.findall(line.lower()) if word[0].isalnum()]
        start = self.randint(0, max(0, len(words) - length))
        return ("" if chinese else " ").join(map(str.strip, words[start : start + length]))

    # Wordings.

    def with_noise(self, wording: Wording) -> Wording:
        """Lose a word and add stray ones, as a wording that the model has never seen will."""
        words, chinese = WORD.findall(wording.text.rstrip("?？.。!！")), wording.is_chinese
        space, comma = ("", "，") if chinese else (" ", ", ")
        plain = [at for at, word in enumerate(words) if word[0].isalpha()]
        if len(plain) > 4 and self.chance(0.3):
            words[self.choice(plain)] = ""
        if plain and self.chance(0.3):
            words.insert(self.choice(plain), self.phrase(self.randint(1, 2), chinese) + space)
        text = "".join(words)
        if self.chance(0.25):
            text = comma.join(self.sample([text, self.phrase(self.randint(2, 5), chinese)], 2))
        if self.chance(0.3):
            text = text[:1].swapcase() + text[1:]
        if chinese and self.chance(0.3):  # some people put spaces around letters and digits
            text = re.sub(r" ?(\{\w+\}) ?", self.choice((r"\1", r" \1 ")), text)
        return replace(wording, text=text + self.choice(("", "", *("？。" if chinese else "?."))))

    def without(self, wording: Wording, name: str) -> Wording:
        """The wording with no value in this slot, and perhaps no word that leads to it."""
        before, after = (WORD.findall(part) for part in wording.text.split(f"{{{name}}}", 1))
        if before and before[-1][0].isalpha() and not wording.is_chinese and self.chance(0.4):
            before.pop()
        is_number = not isinstance(wording.slots[name].value, str)
        if is_number:  # its unit goes too
            after = after[2:] if all(word[0] != "{" for word in after[:2]) else after
        vague = "" if is_number else self.choice(VAGUE[wording.is_chinese])
        text = "".join([*before, vague, *after])
        slots = {n: slot for n, slot in wording.slots.items() if n != name}
        return replace(wording, text=text, calls=copy.deepcopy(wording.calls), slots=slots)
