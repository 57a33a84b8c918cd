"""Change a file safely when the process may be killed, or another one may change it too."""

import os
import shutil
import time
from contextlib import AbstractContextManager
from pathlib import Path

BUSY_SECONDS = 2  # how long to wait for a reader on Windows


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


def file_lock(path: Path) -> AbstractContextManager[object]:
    """`with file_lock(path):` lets one thread or process at a time read, change and write it."""
    from filelock import FileLock  # it is slow to import

    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(f".{path.name}.lock"))
