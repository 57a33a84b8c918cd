"""Rank many skills by how well they fit a question."""

from collections.abc import Collection, Iterable
from typing import Any

from skillkit.choose.lexical import WordIndex
from skillkit.choose.words import terms
from skillkit.define.skill import Skill, as_skill


class Router:
    def __init__(self, skills: Iterable[Any], semantic: bool = False, model: Any = None) -> None:
        self.skills = [as_skill(skill) for skill in skills]
        self.index = WordIndex(self.skills)

    def matches(self, query: str, k: int = 8, among: Collection[str] | None = None) -> list[Skill]:
        scores = self.index.scores(dict.fromkeys(terms(query), 1.0), len(self.skills))
        found = (self.skills[position] for position in scores)
        return [skill for skill in found if among is None or skill.name in among][:k]

    def select(self, query: str, k: int = 8, among: Collection[str] | None = None) -> list[Skill]:
        rest = [skill for skill in self.skills if among is None or skill.name in among]
        return list(dict.fromkeys(self.matches(query, k, among) + rest))[:k]

    def fill(self, found: list[Skill], k: int, among: Collection[str]) -> list[Skill]:
        return list(dict.fromkeys(found + [s for s in self.skills if s.name in among]))[:k]

    def may_miss(self, query: str, among: Collection[str], follow_up: bool = False) -> bool:
        return not follow_up and not self.matches(query, 1, among)
