"""Write files that hold one JSON value on each line."""

import json
import os
from pathlib import Path
from typing import Any


def append_line(path: Path, value: Any) -> None:
    """Add a line, even where an editor or a crash left the last one without its end."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        if file.tell():
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                file.write(b"\n")
        # Half of a surrogate pair, which models do send, is written as its JSON escape.
        file.write(json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
