"""What one run may use, and which of it each request offers."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from skillkit.choose.offer import SEARCH, offer, search_skill
from skillkit.define.skill import FIELDS, Skill, as_skill
from skillkit.errors import DefinitionError
from skillkit.record import Json

if TYPE_CHECKING:
    from skillkit.choose.router import Router

Routing: TypeAlias = "Router | bool | None"
ROUTE_ABOVE = 15
READ_RESULT = "read_result"  # offered once a long result has been cut


class Menu:
    """An agent's skills by name, with a router if there are too many to offer at once."""

    def __init__(self, functions: Iterable[Callable[..., Any]], routing: Routing) -> None:
        self.functions = list(functions)
        self.skills: dict[str, Skill] = {}
        for skill in map(as_skill, self.functions):
            same = self.skills.setdefault(skill.name, skill)
            if same is not skill and _terms(same) != _terms(skill):
                raise DefinitionError(f"Two skills are named {skill.name!r}. Rename or drop one.")
        self.most = ROUTE_ABOVE if routing is None else 0
        if routing is True or (routing is None and len(self.skills) > ROUTE_ABOVE):
            from skillkit.choose.router import Router

            routing = Router(self.skills.values())
        elif routing and routing.skills != list(self.skills.values()):
            routing = routing.with_skills(self.skills.values())  # or it would lose the others
        self.router = routing or None
        for name in self.skills.keys() & {READ_RESULT, SEARCH if self.router else ""}:
            raise DefinitionError(f"skillkit offers a {name} of its own. Rename your skill.")

    def offer(self, allowed: dict[str, Skill], messages: list[Json]) -> list[Skill]:
        """All that is allowed if it is little, and otherwise a choice and a way to search."""
        if self.router is None or len(allowed) <= self.most:
            return list(allowed.values())
        chosen = offer(self.router, allowed, messages)
        if len(chosen) == len(allowed):
            return chosen
        return [*chosen, search_skill(self.router, allowed)]


def _terms(skill: Skill) -> list[Any]:
    return [skill.function, *(getattr(skill, option) for option in FIELDS)]
