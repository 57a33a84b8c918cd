"""Load a set's skills and conversations."""

import re
from importlib import import_module, reload
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, field_validator

from skillkit import Skill

HERE = Path(__file__).parent
GROUPS = {
    "tuning": ["gym", "car_rental"],
    "held-out": ["library", "vet_clinic", "apartments", "course_office"],
}
PHRASES = yaml.safe_load((HERE / "phrases.yaml").read_text(encoding="utf-8"))
Spellings = list[str | float]
Wanted = tuple[str, dict[str, Any]]  # a skill, and a value or spellings for each argument


class Turn(BaseModel):
    """What the user types, and what makes the reply right."""

    model_config = ConfigDict(extra="forbid")

    user: str
    ideal: str  # one right answer, which only the judge's own tests use
    calls: list[Wanted] = []  # must have succeeded; a read may date from an earlier turn
    says: list[Spellings] = []  # one spelling of each; a bare name is a list in phrases.yaml
    never: Spellings = []
    asks: bool = False
    may_call: bool = True

    @property
    def in_chinese(self) -> bool:
        """An English question may hold a Chinese name."""
        characters = len(re.findall(r"[\u4e00-\u9fff]", self.user))
        return characters >= max(1, len(re.findall("[a-z]+", self.user)))

    @field_validator("says", mode="before")
    @classmethod
    def _with_phrases(cls, items: list[Any]) -> list[Any]:
        return [PHRASES.get(item, item) if isinstance(item, str) else item for item in items]


def conversations(name: str) -> list[list[Turn]]:
    found = yaml.safe_load((HERE / "sets" / f"{name}.yaml").read_text(encoding="utf-8"))
    return [[Turn(**turn) for turn in turns] for turns in found]


def fresh_skills(name: str) -> tuple[list[Skill], str]:
    """A set's skills and instructions. Running its module again undoes every write."""
    module = reload(import_module(f"{__package__}.sets.{name}"))
    skills = [value for value in vars(module).values() if isinstance(value, Skill)]
    return skills, getattr(module, "INSTRUCTIONS", "")
