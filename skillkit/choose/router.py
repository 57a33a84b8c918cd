"""Rank many skills by how well they fit a question."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from os import PathLike, fspath
from typing import Any, Protocol

from skillkit.choose.words import GENERIC, WordIndex, is_word, script, terms, translations
from skillkit.define.skill import Skill, as_skill
from skillkit.errors import DefinitionError
from skillkit.record import Json, text_of

Names = Container[str] | None
ENDS = 2000  # characters kept from each end of a long text, where the request usually is
DOMAIN_PROMPT = """Sort the user's request into one of these domains:
{domains}
Reply with the name of the domain only. If the request needs several, name each."""


class Completes(Protocol):
    """What the router needs of a `skillkit.Model`."""

    def prepare(self, request: Json) -> Json: ...

    def complete(self, body: Json) -> Json: ...


class Router:
    """Chooses skills by their domains, keywords, names, descriptions and parameters.

    Args:
        skills: Skills, or plain functions.
        semantic: Compare meanings as well as words: True, or the folder of an embedding model.
        model: A small model to ask for the question's domain first.

    Each method's `among` holds the names to choose from; by default, all.
    """

    def __init__(
        self,
        skills: Iterable[Skill | Callable[..., Any]],
        semantic: bool | str | PathLike[str] = False,
        model: Completes | None = None,
    ) -> None:
        self.skills = [as_skill(skill) for skill in skills]
        names = Counter(skill.name for skill in self.skills)
        if twice := [name for name, count in names.items() if count > 1]:
            raise DefinitionError(f"Two skills are named {twice[0]}. Rename one.")
        if model and self.skills and not any(skill.domain for skill in self.skills):
            raise DefinitionError("A model routes by domain, but no skill declares domain=...")
        self._options = (semantic, model)
        self._by_name = {skill.name: skill for skill in self.skills}
        self._classifier = DomainClassifier(model) if model else None
        self._scripts = {
            skill: {script(text) for text in (skill.description or skill.name, *skill.keywords)}
            for skill in self.skills
        }
        words = WordIndex(self.skills)
        self._scores: Callable[[str, int], dict[int, float]] = words.scores
        if semantic and self.skills:
            from skillkit.choose.semantic import MeaningIndex  # heavy, and an extra

            folder = None if semantic is True else fspath(semantic)
            self._scores = MeaningIndex(self.skills, words, folder).scores

    def __repr__(self) -> str:
        semantic, model = self._options
        label = getattr(model, "label", model)
        return f"Router({len(self.skills)} skills, semantic={semantic!r}, model={label!r})"

    def with_skills(self, skills: Iterable[Skill | Callable[..., Any]]) -> Router:
        """A router with the same options for other skills, as when a registry has changed."""
        return Router(skills, *self._options)

    def select(self, query: str, k: int = 8, among: Names = None) -> list[Skill]:
        """The k best skills, best first. If fewer match, others of their domains fill the rest."""
        if not isinstance(query, str) or not isinstance(k, int) or k < 0:
            raise DefinitionError("select takes a question as text, and a k of 0 or more.")
        found = self.matches(query, k, among)
        domains = {skill.domain for skill in found}
        related = (skill for skill in self._among(among) if skill.domain in domains)
        named = self._in_named_domains(query, among)
        ranked = self.matches(query, k, {skill.name for skill in named}) if named else []
        chosen: dict[Skill, None] = {}
        for skill in chain(ranked, named, found, related, self._among(among)):
            if len(chosen) == k:
                break
            chosen[skill] = None
        return list(chosen)

    def matches(self, query: str, k: int = 8, among: Names = None) -> list[Skill]:
        """Up to k skills that have something in common with the query. No model is asked."""
        query, limit = shortened(query).strip(), 4 * k + 1
        exact = [self._by_name[query]] if query in self._by_name else []
        while True:  # look further down the ranking only if too few of the best are allowed
            scores = self._scores(query, min(limit, len(self.skills)))
            ranked = dict.fromkeys(exact + [self.skills[position] for position in scores])
            found = [skill for skill in ranked if among is None or skill.name in among]
            if len(found) >= k or len(scores) < limit:
                return found[:k]
            limit *= 16

    def recognises(self, query: str, among: Names = None) -> bool:
        """Whether a word of the query says what one of the best matches is for."""
        query = shortened(query)
        wanted = set(filter(is_word, terms(" ".join([query, *translations(query)])))) - GENERIC
        return any(
            wanted.intersection(terms(text))
            for skill in self.matches(query, 8, among)
            for text in (skill.name, skill.description, skill.domain, *skill.keywords)
        )

    def unranked(self, query: str, among: Names = None) -> list[Skill]:
        """The skills that may fit, although the search can't rank them.

        That is all of them if the query isn't recognised, and otherwise those that are described
        only in another script, such as English skills for a Chinese question.
        """
        skills = self._in_named_domains(query, among) or self._among(among)
        if not self.recognises(query, among):
            return list(skills)
        written_in = script(query)
        return [skill for skill in skills if written_in not in self._scripts[skill]]

    def _among(self, among: Names) -> Iterator[Skill]:
        return (skill for skill in self.skills if among is None or skill.name in among)

    def _in_named_domains(self, query: str, among: Names) -> list[Skill]:
        if not self._classifier:
            return []
        domains = self._classifier.domains(shortened(query), self._among(among))
        return [skill for skill in self._among(among) if skill.domain in domains]


def shortened(query: str) -> str:
    return query if len(query) <= 2 * ENDS else f"{query[:ENDS]} {query[-ENDS:]}"


class DomainClassifier:
    """Asks a small model which domains a question belongs to."""

    def __init__(self, model: Completes) -> None:
        self.model = model
        self.reply = lru_cache(maxsize=256)(self.ask)  # every round of a run has the same question

    def ask(self, instructions: str, question: str) -> str:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question},
        ]
        response = self.model.complete(self.model.prepare({"messages": messages}))
        text = text_of((response.get("choices") or [{}])[0].get("message") or {})
        return text.rpartition("</think>")[2]

    def domains(self, question: str, skills: Iterable[Skill]) -> set[str]:
        """The domains that the model names; none if its reply names none that exists."""
        names: dict[str, list[str]] = {}
        for skill in skills:
            if skill.domain:
                names.setdefault(skill.domain, []).append(skill.name)
        if len(names) < 2:
            return set()
        lines = [f"- {domain}: {', '.join(some[:12])}" for domain, some in names.items()]
        reply = self.reply(DOMAIN_PROMPT.format(domains="\n".join(lines)), question)
        # Longest first, so that "after-sales" isn't read as "sales".
        spelled = {domain.lower(): domain for domain in sorted(names, key=len, reverse=True)}
        pattern = rf"(?<![a-z])(?:{'|'.join(map(re.escape, spelled))})(?![a-z])"
        return {spelled[found] for found in re.findall(pattern, reply.lower())}
