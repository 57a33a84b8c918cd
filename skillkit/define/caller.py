"""The person on whose behalf a run acts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Caller:
    """Who is asking. Your program says so; the model can neither see nor forge it."""

    id: str
    permissions: Collection[str] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "permissions", as_names(self.permissions))


def as_names(names: Collection[str]) -> tuple[str, ...]:
    """One name or several, as a tuple. A bare string would match any part of itself."""
    return (names,) if isinstance(names, str) else tuple(names)
