"""Every version of a registry's files that went live, kept on disk."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from skillkit.atomic import file_lock, write_atomically
from skillkit.errors import DefinitionError
from skillkit.record import Json

FORMAT = 2


@dataclass
class History:
    """One file's texts, oldest first. Versions count from 1."""

    versions: list[str] = field(default_factory=list)
    live: int = 0
    earlier: list[int] = field(default_factory=list)  # what was live before, and not withdrawn

    def go_to(self, number: int) -> None:
        """Going back withdraws every version since, so that no rollback returns to one of them."""
        if number in self.earlier:
            del self.earlier[self.earlier.index(number) :]
        elif self.live not in (0, number):
            self.earlier.append(self.live)
        self.live = number

    def is_new(self, text: str) -> bool:
        """A file that was rolled back stays so until it is edited again."""
        return self.versions[-1:] != [text]


def read_histories(path: Path) -> dict[str, History]:
    if not path.exists():
        return {}
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["format"] <= FORMAT:
            return {file: _history(history) for file, history in data["files"].items()}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DefinitionError(f"{path} is damaged ({error}). Restore it, or move it.") from None
    raise DefinitionError(f"{path} was written by a newer skillkit. Upgrade to read it.")


def write_histories(path: Path, histories: dict[str, History]) -> None:
    data = {"format": FORMAT, "files": {file: vars(old) for file, old in histories.items()}}
    try:
        is_new = not path.exists()
        write_atomically(path, json.dumps(data, ensure_ascii=False, indent=1))
        if is_new:
            path.chmod(0o600)  # it holds copies of files that others may not be allowed to read
    except OSError as error:
        advice = "Give Registry(..., history=) a place that can be written."
        raise DefinitionError(f"Can't write {path}: {error.strerror}. {advice}") from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one process at a time change the history."""
    with ExitStack() as stack:
        with suppress(OSError):  # where no lock can be made, no change can be saved either
            stack.enter_context(file_lock(path))
        yield


def _history(saved: Json) -> History:
    # Format 1 did not keep the order in which versions were live, so go by their numbers.
    return History(**{"earlier": list(range(1, saved["live"])), **saved})
