"""Every version of a registry's files that went live, kept on disk."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from skillkit.errors import DefinitionError
from skillkit.record import new_id

FORMAT = 1


@dataclass
class History:
    """One file's texts, oldest first. Versions count from 1."""

    versions: list[str] = field(default_factory=list)
    live: int = 0

    def is_news(self, text: str) -> bool:
        """A file that was rolled back stays so until it is edited again."""
        return self.versions[-1:] != [text]


def read_histories(path: Path) -> dict[str, History]:
    if not path.exists():
        return {}
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["format"] <= FORMAT:
            return {file: History(**history) for file, history in data["files"].items()}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DefinitionError(f"{path} is damaged ({error}). Restore it, or move it.") from None
    raise DefinitionError(f"{path} was written by a newer skillkit. Upgrade to read it.")


def write_histories(path: Path, histories: dict[str, History]) -> None:
    """Replace the file in one step, so that a crash never leaves half of it."""
    data = {"format": FORMAT, "files": {file: vars(old) for file, old in histories.items()}}
    draft = path.with_name(f"{path.name}.{new_id()}")
    try:
        draft.touch(0o600)  # it holds copies of files that others may not be allowed to read
        draft.write_text(json.dumps(data, ensure_ascii=False, indent=1), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        advice = "Give Registry(..., history=) a place that can be written."
        raise DefinitionError(f"Can't write {path}: {error.strerror}. {advice}") from None
