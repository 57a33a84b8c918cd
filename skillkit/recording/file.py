"""A notebook's recording: a file of real replies, each filed under a digest of its request."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillkit.atomic import file_lock, write_atomically
from skillkit.env import setting
from skillkit.errors import DefinitionError
from skillkit.record import Json
from skillkit.serialize import compact

VERSION = 1
MODE = "SKILLKIT_RECORDINGS"
# `skillkit record` tells its kernels where to list their requests, and of a change of model.
JOURNAL, NEW_MODEL = "SKILLKIT_RECORD_JOURNAL", "SKILLKIT_RECORD_MODEL"
AS_SENT = "as_sent"  # marks a reply that is filed by this version, so `older.py` skips it
CALL_ID = re.compile(r'"(id|tool_call_id)": "((?:[^"\\]|\\.)*)"')
PORT = re.compile(r"(localhost|127\.0\.0\.1|\[::1\]):\d+")

_journal_lock = threading.Lock()


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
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

    @contextmanager
    def changing(self) -> Iterator[dict[str, Json]]:
        """Yield the replies as they are on disk now, then save them. Other writers wait."""
        with file_lock(self.path):
            saved = Recording(self.path)
            self.model, replies = self.model or saved.model, saved.replies
            yield replies
            # One reply a line, so that a diff shows which ones changed.
            lines = ",\n".join(f'"{key}": {compact(reply)}' for key, reply in replies.items())
            head = f'"version": {VERSION}, "model": {compact(self.model)}'
            write_atomically(self.path, f'{{{head}, "replies": {{\n{lines}\n}}}}\n')
            self.replies = replies

    def note(self, **keys: list[str]) -> None:
        """Tell `skillkit record`, if it runs this notebook, which replies are `found` or `used`."""
        if journal := os.environ.get(JOURNAL):
            with _journal_lock, Path(journal).open("a", encoding="utf-8") as file:
                file.write(json.dumps([str(self.path), keys]) + "\n")


current: Recording | None = None  # one for the whole process, so that threads replay too


def replay(path: str | os.PathLike[str] | None) -> None:
    """Answer requests from this recording when it has them; `skillkit record` makes the file.

    The path is relative to the notebook. None stops replaying.
    """
    global current
    current = None if path is None else Recording(Path(path).resolve())
    if current:
        current.note(found=list(current.replies))


def mode() -> str:
    """How recordings are used. Under nbval, only the environment can allow a live request."""
    # A kernel inherits this variable from pytest, and nbval's tests are called "Cell 0" and so on.
    under_nbval = re.search(r"::Cell \d+ ", os.environ.get("PYTEST_CURRENT_TEST", ""))
    if under_nbval and os.environ.get(MODE, "").strip().lower() in ("", "on", "first"):
        return "only"
    chosen = setting(MODE).lower() or "on"
    if chosen not in ("on", "first", "off", "only", "record"):
        raise DefinitionError(f"{MODE} is {chosen!r}. Write on, first, off or only.")
    return chosen


def default_model(configured: str) -> str:
    """What Model() means in the current recording. A new recording takes the configured model."""
    if not current:
        return ""
    current.model = os.environ.get(NEW_MODEL) or current.model or configured
    return current.model


def model_called(name: str) -> str:
    """The model in the current recording that has this name, whoever served it."""
    models = {str(reply.get("model")) for reply in current.replies.values()} if current else set()
    return next((model for model in sorted(models) if model.partition(":")[2] == name), "")


def digest(model: str, route: str, body: Json) -> str:
    """The same for the same request, whichever call ids and local ports this run has."""
    numbers: dict[str, int] = {}

    def number(match: re.Match[str]) -> str:
        return f'"{match[1]}": {numbers.setdefault(match[2], len(numbers))}'

    messages = CALL_ID.sub(number, json.dumps(body.get("messages"), sort_keys=True))
    rest = json.dumps([model, route, body | {"messages": None}], sort_keys=True)
    return hashlib.sha256(PORT.sub(r"\1", messages + rest).encode()).hexdigest()[:20]


def _checked(reply: Json) -> Json:
    if not (reply.keys() >= {"response"} or reply.keys() >= {"chunks", "in_every_chunk"}):
        raise ValueError("a reply has no response")
    return reply
