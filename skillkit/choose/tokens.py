"""Estimate what text and skills cost in tokens, without any model's tokenizer."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from skillkit.define.skill import Skill, as_skill
from skillkit.serialize import to_json


def count_tokens(text: str) -> int:
    """About four ASCII characters make a token; a Chinese character is one by itself."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


def definition_tokens(skill: Skill) -> int:
    """What offering this skill adds to every request."""
    return count_tokens(to_json(skill.definition))


def fits(costs: Iterable[int], limit: int) -> bool:
    """Whether the costs stay within the limit; it stops adding as soon as they don't."""
    return all(total <= limit for total in accumulate(costs))


@dataclass(frozen=True)
class Budget:
    """How much of a model's context the definitions take, the largest first."""

    costs: dict[str, int]
    context: int

    @property
    def total(self) -> int:
        return sum(self.costs.values())

    @property
    def share(self) -> float:
        return self.total / self.context

    def __repr__(self) -> str:
        lines = [
            f"{len(self.costs)} skills cost about {self.total:,} tokens in every request: "
            f"{self.share:.0%} of a context of {self.context:,}"
        ]
        costs = list(self.costs.items())
        lines += [f"{tokens:>7,}  {name}" for name, tokens in costs[:10]]
        if rest := costs[10:]:
            lines.append(f"{sum(tokens for _, tokens in rest):>7,}  the other {len(rest):,}")
        return "\n".join(lines)


def budget(skills: Iterable[Skill], context: int = 8192) -> Budget:
    """Report what it costs to offer all of these skills at once."""
    costs = [(skill.name, definition_tokens(skill)) for skill in map(as_skill, skills)]
    return Budget(dict(sorted(costs, key=lambda cost: -cost[1])), context)
