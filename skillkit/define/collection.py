"""The skills from one source, where one bad part must not block the rest."""

import logging
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any, Self

from skillkit.define.skill import BUILT_IN, Skill, skill
from skillkit.errors import SkillkitError
from skillkit.serialize import digest

log = logging.getLogger("skillkit")
# Other people's documents can have any value in any place.
MALFORMED = (TypeError, AttributeError, LookupError, ValueError, RecursionError)


class Skills(list[Skill]):
    """A list of skills. `skipped` has the name of each part that can't be used, and the reason."""

    def __init__(self, only: tuple[str, ...] = ()) -> None:
        self.skipped: dict[str, str] = {}
        self.only, self.unmatched = only, set(only)
        self.servers: Any = None  # the MCP servers that they come from, if any

    def wants(self, *labels: str) -> bool:
        """Whether a part with these names is picked by `only`, which may hold `*` patterns."""
        matched = {p for p in self.only if any(fnmatchcase(label, p) for label in labels)}
        self.unmatched -= matched
        return bool(matched) or not self.only

    @contextmanager
    def skipping(self, name: str) -> Iterator[None]:
        """If the block finds its part unusable, note why and go on."""
        try:
            yield
        except SkillkitError as error:
            self.skip(name, str(error))
        except MALFORMED as error:
            self.skip(name, f"it is malformed ({type(error).__name__}: {error!s:.100})")

    def skip(self, name: str, reason: str) -> None:
        while name in self.skipped:  # two bad parts may have one name
            name += "'"
        self.skipped[name] = reason.removeprefix(f"{name}: ")

    def log_skipped(self) -> None:
        for name, reason in self.skipped.items():
            log.warning("Skipped %s: %s", name, reason)

    def why_empty(self) -> str:
        """The first few different reasons."""
        names = {reason: name for name, reason in reversed(self.skipped.items())}
        lines = [f"{name}: {reason}" for reason, name in reversed(names.items())]
        return "\n".join(lines[:3]) or "it has no skills"

    def close(self) -> None:
        """Stop the MCP servers, if there are any. That also happens when Python exits."""
        if self.servers:
            self.servers.close()

    def __iter__(self) -> Iterator[Skill]:
        if self.servers:  # a server may change its tools
            self.servers.refresh()
        return iter(self.copy())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        lines = [f"skipped {name}: {reason}" for name, reason in self.skipped.items()]
        return "\n".join([super().__repr__(), *lines])


def check_shared(options: dict[str, Any]) -> None:
    """Check the options for all skills first, or each skill would be skipped for their mistake."""
    skill(lambda: None, **{"name": "options", **options, "synonyms": {}})


def portable_name(name: str, taken: Container[str] = ()) -> str:
    """A name that every provider accepts. If letters are lost, a digest keeps it unique."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if name.isascii() and 0 < len(plain) <= 64 and plain not in taken and plain not in BUILT_IN:
        return plain
    start = re.sub("_+", "_", plain).strip("_")[:55] or "tool"
    made = f"{start}_{digest(name, 8)}"
    return made if made not in taken else portable_name(made, taken)


def with_name(name: str, description: str) -> str:
    """A name in Chinese can't be sent as a name, so it goes before the description."""
    return description if name.isascii() or name in description else f"{name}: {description}"
