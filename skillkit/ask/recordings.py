"""A notebook's recording: a file of real replies, each filed under a digest of its request."""

import json
import os
import threading
from pathlib import Path

from skillkit.ask.endpoint import Endpoint
from skillkit.errors import DefinitionError
from skillkit.record import Json

VERSION = 1
NONE_NAMED = (
    "This notebook names no recording, and no live request is made while it is checked. "
    'Add skillkit.replay("recordings/NAME.json") to it, then run `skillkit record` on it.'
)
# `skillkit record` tells its kernels where to list their requests, and of a change of model.
JOURNAL, NEW_MODEL = "SKILLKIT_RECORD_JOURNAL", "SKILLKIT_RECORD_MODEL"


class Recording:
    def __init__(self, path: Path) -> None:
        self.path, self.lock = path, threading.Lock()
        self.model = ""  # what Model() meant when this was recorded
        self.replies: dict[str, Json] = {}
        if path.exists():
            self._load()

    def _load(self) -> None:
        try:
            data = json.loads(self.path.read_text(encoding="utf-8-sig"))
            newer = data["version"] > VERSION
            if not newer:
                self.model = str(data["model"])
                self.replies = {key: _checked(reply) for key, reply in data["replies"].items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as why:
            raise DefinitionError(
                f"{self.path} is not a readable recording ({type(why).__name__}: {why}). "
                "Restore it, or delete it and run `skillkit record`."
            ) from None
        if newer:
            raise DefinitionError(f"{self.path} needs a newer skillkit (format {data['version']}).")

    def add(self, key: str, reply: Json) -> None:
        with self.lock:
            self.replies |= Recording(self.path).replies  # another kernel may have added some
            self.replies[key] = reply
            self.save()

    def save(self) -> None:
        """Write one reply a line, so that a diff shows which ones changed."""
        lines = ",\n".join(f'"{key}": {_compact(reply)}' for key, reply in self.replies.items())
        head = f'"version": {VERSION}, "model": {_compact(self.model)}'
        write_whole(self.path, f'{{{head}, "replies": {{\n{lines}\n}}}}\n')

    def note_use(self, key: str = "") -> None:
        if journal := os.environ.get(JOURNAL):
            with self.lock, Path(journal).open("a", encoding="utf-8") as file:
                file.write(json.dumps([str(self.path), key]) + "\n")


current: Recording | None = None  # one for the whole process, so that threads replay too


def replay(path: str | os.PathLike[str] | None) -> None:
    """Answer requests from this recording when it has them; `skillkit record` makes the file.

    The path is relative to the notebook. None stops replaying.
    """
    global current
    current = None if path is None else Recording(Path(path).resolve())
    if current:
        current.note_use()


def usual_model(configured: Endpoint) -> str:
    """The model of the current recording. A new recording takes the configured one."""
    if not current:
        return ""
    current.model = os.environ.get(NEW_MODEL) or current.model or configured.identity
    return current.model


def model_called(name: str) -> str:
    """The model in the current recording that has this name, whoever served it."""
    models = {str(reply.get("model")) for reply in current.replies.values()} if current else set()
    return next((model for model in sorted(models) if model.partition(":")[2] == name), "")


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, so that an interruption leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _checked(reply: Json) -> Json:
    if not (reply.keys() >= {"response"} or reply.keys() >= {"chunks", "in_every_chunk"}):
        raise ValueError("a reply has no response")
    return reply


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
