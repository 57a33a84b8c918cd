"""Load a set's skills, and turn its labelled conversations into the evaluator's cases."""

import json
import re
from importlib import import_module, reload
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, field_validator

from skillkit import Skill
from skillkit.evaluation import Case
from skillkit.evaluation.judge import plain
from skillkit.record import Json

HERE = Path(__file__).parent
GROUPS = {
    "tuning": [
        "gym",
        "car_rental",
        "library",
        "vet_clinic",
        "apartments",
        "course_office",
        "dry_cleaner",
        "photo_studio",
        "self_storage",
        "pottery",
    ],
    "held-out": ["florist", "driving_school", "phone_repair", "coworking"],
}
PHRASES = yaml.safe_load((HERE / "phrases.yaml").read_text(encoding="utf-8"))
HAN = re.compile(r"[\u4e00-\u9fff]")
WORD = re.compile(r"[a-z]{2,}")
Spellings = list[str | float]
Wanted = tuple[str, dict[str, Any]]  # a skill, and a value or spellings for each argument


class Turn(BaseModel):
    """What the user types, and what makes the reply right."""

    model_config = ConfigDict(extra="forbid")

    user: str
    ideal: str  # one right answer, which only the tests use
    calls: list[Wanted] = []  # must have succeeded; a read may date from an earlier turn
    says: list[Spellings] = []  # one spelling of each; a bare name is a list in phrases.yaml
    never: Spellings = []
    asks: bool = False
    may_call: bool = True

    @property
    def in_chinese(self) -> bool:
        """An English question may hold a Chinese name."""
        characters = len(HAN.findall(self.user))
        return characters >= max(1, len(re.findall("[a-z]+", self.user)))

    @field_validator("says", mode="before")
    @classmethod
    def _with_phrases(cls, items: list[Any]) -> list[Any]:
        return [PHRASES.get(item, item) if isinstance(item, str) else item for item in items]


def as_case(turns: list[Turn], skills: dict[str, Skill]) -> Case:
    """Any read is allowed, unless `may_call` is off. A write that was due must not be denied."""
    cases = []
    for turn in turns:
        calls: list[Json] = [
            {"name": name, "with": arguments, "earlier": skills[name].kind == "read"}
            for name, arguments in turn.calls
        ]
        writes = not all(call["earlier"] for call in calls)
        case = Case(
            turn.user,
            calls,
            may_call=["*"],
            never_calls=[] if turn.may_call else ["*"],
            says=[*turn.says, *([["?", *PHRASES["request"]]] if turn.asks else [])],
            never_says=[*turn.never, *(PHRASES["denial"] if writes else [])],
        )
        cases.append(case)
    cases[0].then = cases[1:]
    return cases[0]


def is_chinese(transcript: list[Json]) -> bool:
    """Whether the last answer is Chinese. What it quotes from the results does not count."""
    results = [call["result"] for seen in transcript for call in seen["calls"]]
    data, answer = plain(json.dumps(results, ensure_ascii=False)), transcript[-1]["answer"]
    words = set(WORD.findall(data))
    chinese = [letter for letter in HAN.findall(answer) if letter not in data]
    return len(chinese) > sum(word not in words for word in WORD.findall(answer.casefold()))


def conversations(name: str) -> list[list[Turn]]:
    found = yaml.safe_load((HERE / "sets" / f"{name}.yaml").read_text(encoding="utf-8"))
    return [[Turn(**turn) for turn in turns] for turns in found]


def fresh_skills(name: str) -> tuple[list[Skill], str]:
    """A set's skills and instructions. Running its module again undoes every write."""
    module = reload(import_module(f"{__package__}.sets.{name}"))
    skills = [value for value in vars(module).values() if isinstance(value, Skill)]
    return skills, getattr(module, "INSTRUCTIONS", "")
