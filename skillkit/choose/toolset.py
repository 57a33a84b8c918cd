"""An agent's skills, and which of them each request offers."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from skillkit.define.skill import FIELDS, READ_RESULT, SEARCH, Skill, as_skill
from skillkit.errors import DefinitionError
from skillkit.record import Json

if TYPE_CHECKING:
    from skillkit.choose.router import Router

type Routing = Router | bool | None
ROUTE_ABOVE = 15


class Toolset:
    """An agent's skills by name, with a router if there are too many to offer at once."""

    def __init__(self, functions: Iterable[Callable[..., Any]], routing: Routing = False) -> None:
        if not isinstance(functions, Iterable) or isinstance(functions, str):
            raise DefinitionError("Give the skills as a list, such as [my_skill].")
        is_fixed = type(functions) in (list, tuple) or isinstance(functions, Iterator)
        self._source = None if is_fixed else functions
        self._routing, self.functions = routing, list(functions)
        self.skills: dict[str, Skill] = {}
        for skill in map(as_skill, self.functions):
            same = self.skills.setdefault(skill.name, skill)
            if same is not skill and _terms(same) != _terms(skill):
                raise DefinitionError(f"Two skills are named {skill.name!r}. Rename or drop one.")
        self.sensitive = {name for skill in self.skills.values() for name in skill.sensitive}
        self._route_above = ROUTE_ABOVE if routing is None else 0
        if routing is True or (routing is None and len(self.skills) > ROUTE_ABOVE):
            from skillkit.choose.router import Router

            routing = Router(self.skills.values())
        elif routing and routing.skills != list(self.skills.values()):
            routing = routing.with_skills(self.skills.values())  # the router must know every skill
        self.router = routing or None
        for name in (READ_RESULT, SEARCH) if self.router else (READ_RESULT,):
            if name in self.skills:
                raise DefinitionError(f"skillkit offers a {name} of its own. Rename your skill.")

    def refreshed(self) -> Toolset:
        """This toolset, or a new one if its source, such as a registry, has changed."""
        if self._source is None or list(self._source) == self.functions:
            return self
        return Toolset(self._source, self._routing)

    def offer(self, allowed: dict[str, Skill], messages: list[Json]) -> list[Skill]:
        """All the allowed skills if they are few. Otherwise the best ones, and a search skill."""
        if self.router is None or len(allowed) <= self._route_above:
            return list(allowed.values())
        from skillkit.choose.offer import offer, search_skill  # loaded with the router

        chosen = offer(self.router, allowed, messages)
        if len(chosen) == len(allowed):
            return chosen
        return [*chosen, search_skill(self.router, allowed)]


def _terms(skill: Skill) -> list[Any]:
    return [skill.function, *(getattr(skill, option) for option in FIELDS)]
