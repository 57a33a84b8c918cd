"""Find skills whose descriptions say nearly the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from skillkit.choose.words import HAN, terms
from skillkit.define.skill import Skill

ALIKE = 0.7  # the share of two descriptions' terms that both have
RARE_TERMS, NEIGHBOURS = 4, 25  # these keep the work per skill constant
SYNONYMS = [
    "get fetch retrieve find look lookup query search check show obtain",
    "create add make",
    "delete remove",
    "update change modify edit",
    "calculate compute",
    "information info details data",
]
SAME = {term: group for group in SYNONYMS for term in terms(group)}
TARGET = re.compile(r"\b(?:to|into) (?:an? |the )?(\w+)|[为成](\w\w)")
IDLE = set(terms("up given specified specific by using its one"))


def meaning(text: str) -> frozenset[str]:
    """A text's terms, with "fetch", "retrieve" and the like made one."""
    for verb in ("获取", "查找", "查看", "搜索", "检索"):
        text = text.replace(verb, "查询")
    found = (term for term in terms(text) if not (len(term) == 2 and HAN.match(term)))
    return frozenset(SAME.get(term, term) for term in found if term not in IDLE)


def set_apart(one: Skill, other: Skill) -> bool:
    """Whether alike descriptions still differ where it counts: in subject or in direction."""
    first, second = meaning(one.description), meaning(other.description)
    if meaning(one.name) & first - second and meaning(other.name) & second - first:
        return True  # lock_door and unlock_door
    if (first ^ second) & {"off", "out", "not"}:
        return True
    targets = [TARGET.findall(skill.description.lower()) for skill in (one, other)]
    return all(targets) and targets[0] != targets[1]  # metres to feet, and feet to metres


def overlaps(skills: Sequence[Skill]) -> Iterator[tuple[Skill, Skill]]:
    """Each skill that resembles an earlier one, with the one that it resembles most."""
    meanings = [meaning(skill.description) for skill in skills]
    frequency = Counter(term for each in meanings for term in each)
    # Alike descriptions share one of their rarest terms, so there is no need to try every pair.
    seen: dict[str, list[int]] = defaultdict(list)
    for position, own in enumerate(meanings):
        rarest = sorted(own, key=lambda term: (frequency[term], term))[:RARE_TERMS]
        others = sorted({other for term in rarest for other in seen[term][-NEIGHBOURS:]})
        alike = {other: len(own & meanings[other]) / len(own | meanings[other]) for other in others}
        closest = max(alike, key=alike.__getitem__, default=position)
        if alike.get(closest, 0) >= ALIKE and not set_apart(skills[position], skills[closest]):
            yield skills[position], skills[closest]
        for term in rarest:
            seen[term].append(position)
