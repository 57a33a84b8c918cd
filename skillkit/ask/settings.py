"""Read the settings from the environment and the nearest .env file, changing neither."""

import io
import os
import re
from pathlib import Path

from skillkit.errors import DefinitionError

MODES = ("on", "off", "only", "record")  # of SKILLKIT_RECORDINGS
OURS = re.compile(r"SKILLKIT_[A-Z_]+|[A-Z_]{1,40}_API_KEY")


def find_env_file() -> Path | None:
    here = Path.cwd()
    files = (folder / ".env" for folder in (here, *here.parents))
    return next((file for file in files if file.is_file()), None)


def from_file() -> dict[str, str]:
    """Read the file anew, so that an edit counts without restarting the kernel."""
    if not (path := find_env_file()):
        return {}
    from dotenv.main import resolve_variables
    from dotenv.parser import parse_stream

    try:
        # Only values have to be UTF-8: a comment in another encoding does no harm.
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise DefinitionError(f"Can't read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise DefinitionError(f"{path} is not UTF-8 (it may be UTF-16). Save it as UTF-8.")
    values = {}
    for line in parse_stream(io.StringIO(text)):
        if line.key and line.key.isidentifier() and line.value is not None:
            values[line.key] = line.value.strip()
        elif (line.error or line.key) and (meant := OURS.search(line.original.string)):
            raise DefinitionError(f"In {path}, write the line of {meant[0]} as NAME=value.")
    if "${" in text:
        values = {k: v or "" for k, v in resolve_variables(values.items(), override=False).items()}
    return {name: value for name, value in values.items() if value and OURS.fullmatch(name)}


def from_environment() -> dict[str, str]:
    names = filter(OURS.fullmatch, os.environ)
    return {name: value for name in names if (value := os.environ[name].strip())}


def recordings_mode() -> str:
    """How recordings are used. Under nbval, only the environment can allow a live request."""
    mode = os.environ.get("SKILLKIT_RECORDINGS", "").strip().lower()
    # A kernel inherits this variable from pytest, and nbval's tests are called "Cell 0" and so on.
    if mode in ("", "on") and re.search(r"::Cell \d+ ", os.environ.get("PYTEST_CURRENT_TEST", "")):
        return "only"
    mode = mode or from_file().get("SKILLKIT_RECORDINGS", "on").lower()
    if mode not in MODES:
        raise DefinitionError(f"SKILLKIT_RECORDINGS is {mode!r}. Write on, off or only.")
    return mode
