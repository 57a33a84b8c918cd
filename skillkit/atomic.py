"""Change a file safely when the process may be killed, or another one may change it too."""

import errno
import json
import os
import shutil
import threading
import time
from contextlib import AbstractContextManager
from io import FileIO
from pathlib import Path
from typing import Any

BUSY_SECONDS = 2  # how long to wait for a reader on Windows
_appending = threading.Lock()


def write_atomically(path: Path, text: str) -> None:
    """Replace a file in one step: a reader, or a crash, finds the old text or the new."""
    path = path.resolve()  # so that a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses to replace a file while another process has it open."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            draft.replace(path)
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def append_line(path: Path, value: Any, *, durable: bool = False, mode: int = 0o666) -> None:
    """Add one whole line of JSON, or raise OSError. `durable` waits until it is on the disk."""
    # Half of a surrogate pair, which models do send, is written as its JSON escape.
    line = json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace")
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileIO(path, "a+", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        with _appending:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # a crash or an editor left the last line open
                line = b"\n" + line
            if file.write(line + b"\n") <= len(line):
                raise OSError(errno.ENOSPC, "only a part of the line fitted on the disk")
        if durable:
            os.fsync(file.fileno())


def file_lock(path: Path) -> AbstractContextManager[object]:
    """`with file_lock(path):` lets one thread or process at a time read, change and write it."""
    from filelock import FileLock  # it is slow to import

    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(f".{path.name}.lock"))
