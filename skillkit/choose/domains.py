"""Ask a small model which domains a question belongs to."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

from skillkit.define.skill import Skill
from skillkit.record import Json

PROMPT = """Sort the user's request into one of these domains:
{domains}
Reply with the name of the domain only. If the request needs several, name each."""


class Completes(Protocol):
    """What the router needs of a `skillkit.Model`."""

    def prepare(self, request: Json) -> Json: ...

    def complete(self, body: Json) -> Json: ...


class DomainAsker:
    def __init__(self, model: Completes) -> None:
        self.model = model
        self.reply = lru_cache(maxsize=256)(self.ask)  # every round of a run has the same question

    def ask(self, instructions: str, question: str) -> str:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question},
        ]
        response = self.model.complete(self.model.prepare({"messages": messages}))
        choice = (response.get("choices") or [{}])[0]
        text = str((choice.get("message") or {}).get("content") or "")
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
        reply = self.reply(PROMPT.format(domains="\n".join(lines)), question)
        # Longest first, so that "after-sales" isn't read as "sales".
        spelled = {domain.lower(): domain for domain in sorted(names, key=len, reverse=True)}
        pattern = rf"(?<![a-z])(?:{'|'.join(map(re.escape, spelled))})(?![a-z])"
        return {spelled[found] for found in re.findall(pattern, reply.lower())}
