"""Append to a file that holds one JSON value on each line."""

import errno
import json
import os
import threading
from io import FileIO
from pathlib import Path
from typing import Any

_lock = threading.Lock()


def append_line(path: Path, value: Any, *, durable: bool = False, mode: int = 0o666) -> None:
    """Add a whole line, or raise OSError. A `durable` line is on the disk when this returns."""
    # Half of a surrogate pair, which models do send, is written as its JSON escape.
    line = json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace")
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileIO(path, "a+", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        with _lock:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # a crash or an editor left the last line open
                line = b"\n" + line
            if file.write(line + b"\n") <= len(line):
                raise OSError(errno.ENOSPC, "only a part of the line fitted on the disk")
        if durable:
            os.fsync(file.fileno())
