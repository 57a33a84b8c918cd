"""Grow a few examples into a training set, and keep some wordings out of it for the test."""

import copy
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from skillkit.check.arguments import check_arguments
from skillkit.choose.words import GENERIC, is_word, terms, translations
from skillkit.define.skill import Skill
from skillkit.download import say
from skillkit.errors import CallError, DefinitionError
from skillkit.evaluation import Case, load_cases
from skillkit.local.prompt import one_line
from skillkit.local.request import function_of
from skillkit.local.tuned import LONGEST
from skillkit.read.reply import read_reply
from skillkit.record import Json, text_of
from skillkit.training.rewording import Teacher, reword, seeds, synonyms_of
from skillkit.training.variation import SMALL_TALK, Variation
from skillkit.training.wordings import Wording, spellings, split

Skills = Mapping[str, Skill]
LEARNED = f"a question of up to {LONGEST} characters, with no history, and its exact first calls"
MOST_CHOICES = 12  # of one parameter that a model is asked other words for


def read_examples(path: Path, skills: Skills) -> list[Case]:
    """A file of cases, or of runs from `export_finetuning`. Of a run, the first step counts."""
    with suppress(OSError, ValueError, LookupError, TypeError):  # then `load_cases` says why
        lines = path.read_text(encoding="utf-8-sig").strip().split("\n")
        return [first_step(json.loads(line)["messages"], skills) for line in lines]
    return load_cases(path)


def first_step(messages: list[Json], skills: Skills) -> Case:
    asked = [message["role"] for message in messages].index("user")
    reply = read_reply({"choices": [{"message": messages[asked + 1]}]}, skills)
    calls = [{"name": call.name, "arguments": call.arguments} for call in reply.calls]
    return Case(text_of(messages[asked]), calls)


def can_be_learned(case: Case) -> bool:
    is_exact = not any("with" in call for call in case.calls)
    return is_exact and case.first_step_only and not case.history and len(case.question) <= LONGEST


def checked(row: Json, skills: Skills) -> Json:
    """The row as it is learned: with arguments that pass, and in the order of their schema.

    A null marks a value that the question lacks. That call would never run, so it needn't pass.
    """
    calls = []
    for call in row["calls"]:
        if not (skill := skills.get(call["name"])):
            raise CallError(f"There is no skill {call['name']!r} among {', '.join(skills)}.")
        schema, given = skill.parameters, call.get("arguments", {})
        if None not in given.values():
            given = check_arguments(skill, given).arguments
        arguments = {key: given[key] for key in schema["properties"] if key in given}
        calls.append({"name": skill.name, "arguments": arguments})
    return {"question": one_line(row["question"]), "calls": calls}


def as_rows(cases: list[Case], skills: Skills) -> Iterator[Json]:
    for case in cases:
        try:
            yield checked(vars(case), skills)
        except CallError as error:
            raise DefinitionError(f"The example {case.question!r}: {error}") from None


class Dataset:
    def __init__(self, cases: list[Case], skills: Skills) -> None:
        self.skills = skills
        self.functions = {name: function_of(skill.definition) for name, skill in skills.items()}
        usable = list(filter(can_be_learned, cases))
        self.examples = list(as_rows([self.without_nulls(case) for case in usable], skills))
        if left_out := len(cases) - len(self.examples):
            say(f"Left out {left_out} of the examples. It learns only from {LEARNED}.")
        shown = {call["name"] for row in self.examples for call in row["calls"]}
        if lacking := [name for name in skills if name not in shown]:
            raise DefinitionError(
                f"Give each skill examples. There is none for {', '.join(lacking)}."
            )
        self.wordings = [split(row, self.functions, {}) for row in self.examples]
        self.vary = Variation(self.wordings, self.functions)
        for name, skill in skills.items():
            for key, words in skill.synonyms.items():
                for word, value in words.items():
                    self.vary.synonyms.setdefault((f"{name}.{key}", value), []).append(word)

    def without_nulls(self, case: Case) -> Case:
        """In an example, null for an optional parameter means that it is not given."""
        calls = copy.deepcopy(case.calls)
        for call in calls:
            for key, value in list(call.get("arguments", {}).items()):
                if value is None and not self.is_required(call["name"], key):
                    del call["arguments"][key]
        return Case(case.question, calls)

    def is_required(self, skill: str, key: str) -> bool:
        return skill in self.skills and key in self.functions[skill]["parameters"]["required"]

    def reword(self, teacher: Teacher, count: int) -> None:
        """Add other words for the choices, then other wordings for `count` examples a skill."""
        for parameter, options in tqdm(self.vary.options.items(), "Choices", disable=not count):
            words = [each for each in dict.fromkeys(options) if isinstance(each, str)]
            if count and len(words) <= MOST_CHOICES:
                self.vary.synonyms = synonyms_of(parameter, words, teacher) | self.vary.synonyms
        self.wordings = [split(row, self.functions, self.vary.synonyms) for row in self.examples]
        known = {wording.key for wording in self.wordings}
        chosen = seeds(self.wordings, count, self.functions)
        for turn, seed in tqdm(chosen, "Rewording", disable=not count):
            for wording in reword(seed, turn, self.functions, teacher):
                if wording.key not in known:
                    known.add(wording.key)
                    self.wordings.append(wording)

    def add_small_talk(self) -> None:
        """Questions that need no skill. One that shares a word with the skills may need one."""
        about = [f"{name} {skill.description}" for name, skill in self.skills.items()]
        said = " ".join(about + [row["question"] for row in self.examples if row["calls"]])
        topics = set(filter(is_word, terms(" ".join([*about, *translations(" ".join(about))]))))
        topics |= {term for term in terms(said) if is_word(term) and terms(said).count(term) > 1}
        self.wordings += [
            Wording(line, [], {}, is_example=False)
            for line in SMALL_TALK
            if not (topics - GENERIC) & set(terms(line))
        ]

    def hold_out(self) -> list[Json]:
        """Cases for the test. A model's rewordings go first, as the examples are worth more."""
        test = []
        for group in grouped(self.wordings).values():
            self.vary.shuffle(group)
            group.sort(key=lambda wording: wording.is_example)
            for wording in group[: min(2 if group[0].calls else 4, len(group) // 4)]:
                values = {n: (s.value, spellings(s.value)[0]) for n, s in wording.slots.items()}
                test.append(wording.fill(values))
                self.wordings = [each for each in self.wordings if each.key != wording.key]
        return [row if is_whole(row) else row | {"calls": []} for row in test]

    def keep_out(self, test: list[Json]) -> None:
        """Drop each wording that the user's test has too, whatever its values."""
        keys = {split(row, self.functions, self.vary.synonyms).key for row in test}
        self.wordings = [wording for wording in self.wordings if wording.key not in keys]
        if lacking := self.skills.keys() - {c["name"] for w in self.wordings for c in w.calls}:
            raise DefinitionError(
                f"Every example of {min(lacking)} is worded as in the test. Write them apart."
            )

    def grow(self, size: int) -> list[Json]:
        rows: list[Json] = []
        groups = grouped(self.wordings)
        others = groups.pop("", [])
        for attempt in range(50 * size):
            # The skills take turns, unless one of them refuses nearly every value.
            group = list(groups.values())[(len(rows) + attempt // 100) % len(groups)]
            with suppress(CallError):  # a value that the skill refuses: draw again
                rows.append(checked(self.draw(self.pick(group), others), self.skills))
            if len(rows) == size:
                break
        return rows

    def pick(self, group: list[Wording]) -> Wording:
        return self.vary.choices(group, [2 if each.is_example else 1 for each in group])[0]

    def draw(self, wording: Wording, others: list[Wording]) -> Json:
        """Most rows are plain calls. The rest teach when to make no call, or two."""
        shares = {"call": 66, "missing": 14, "no skill": 13, "values alone": 2, "two": 5}
        [kind] = self.vary.choices(list(shares), list(shares.values()))
        if kind == "no skill" and others:
            return self.fill(self.pick(others))
        if kind == "missing":
            return self.fill(self.with_a_gap(wording))
        if kind == "values alone" and wording.slots:  # a follow-up, which needs the history
            said = [words for _, words in self.vary.values(wording).values()]
            return self.fill(Wording(self.vary.choice(said), [], {}))
        row = self.fill(wording)
        alike = [w for w in self.wordings if w.calls and w.is_chinese == wording.is_chinese]
        if kind == "two" and (second := self.fill(self.pick(alike)))["calls"] != row["calls"]:
            joints = ("，", "，再", "，另外") if wording.is_chinese else (". ", " and ", ", also ")
            first = re.sub(r"[?？.。]$", "", row["question"]) + self.vary.choice(joints)
            return {"question": first + second["question"], "calls": row["calls"] + second["calls"]}
        return row

    def with_a_gap(self, wording: Wording) -> Wording:
        """Leave out one argument, or several."""
        names = [name for name, slot in wording.slots.items() if len(slot.path) == 3]
        self.vary.shuffle(names)
        for name in names[: self.vary.choice((1, 1, 2, len(names)))]:
            number, _, key = wording.slots[name].path
            wording = self.vary.without(wording, name)
            call = wording.calls[number]
            call["arguments"][key] = None
            if not self.is_required(call["name"], key):
                del call["arguments"][key]
        return wording

    def fill(self, wording: Wording) -> Json:
        return self.vary.with_noise(wording).fill(self.vary.values(wording))


def grouped(wordings: list[Wording]) -> dict[str, list[Wording]]:
    """By the first skill that they call."""
    groups = defaultdict(list)
    for wording in wordings:
        groups[wording.skills.partition(" ")[0]].append(wording)
    return groups


def is_whole(row: Json) -> bool:
    return all(None not in call["arguments"].values() for call in row["calls"])
