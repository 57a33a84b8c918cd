"""An append-only log of who called what: one JSON object to a line."""

import json
import os
import threading
import warnings
from datetime import UTC, datetime
from pathlib import Path

from skillkit.errors import DefinitionError
from skillkit.observe.redact import Redactor, as_data
from skillkit.record import Call, Json, Run
from skillkit.respond.results import to_text
from skillkit.respond.summaries import clip

FORMAT = 1


class AuditLog:
    """An observer for `Agent(observers=[...])`: a line for each call, and one for each run.

    The question and the answer are left out, since nobody can say which of their words are secret.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self._lock = threading.Lock()
        self._redactors: dict[str, Redactor] = {}  # of the runs in progress
        try:  # fail now, and not after a call has run
            self.path.touch(mode=0o600)
            with self.path.open("ab+") as file:
                file.seek(max(file.tell() - 1, 0))
                if file.read(1) not in (b"", b"\n"):
                    file.write(b"\n")  # a crash tore the last line; don't let it spoil the next
        except OSError as error:
            raise DefinitionError(f"Can't write the audit log {path}: {error.strerror}.") from None

    def __call__(self, run: Run, call: Call | None) -> None:
        redact = self._redactors.pop(run.id, None)
        if call:
            redact = self._redactors[run.id] = redact or Redactor(run.calls)
            redact.learn(call)
        entry = {
            "format": FORMAT,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "run": run.id,
            "caller": run.caller.id if run.caller else None,
            **(_call_entry(call, redact) if call and redact else _run_entry(run)),
        }
        line = json.dumps(entry, ensure_ascii=False) + "\n"
        with self._lock, self.path.open("ab", buffering=0) as file:
            file.write(line.encode("utf-8", "backslashreplace"))

    def read(self) -> list[Json]:
        """Every entry, oldest first."""
        entries = []
        for number, line in enumerate(self.path.read_bytes().splitlines(), start=1):
            try:
                entries += [json.loads(line)] if line.strip() else []
            except ValueError:
                warnings.warn(f"{self.path.name}: line {number} is incomplete.", stacklevel=2)
        if any(entry["format"] > FORMAT for entry in entries):
            raise DefinitionError(f"{self.path.name} was written by a newer skillkit. Upgrade it.")
        return entries


def _call_entry(call: Call, redact: Redactor) -> Json:
    # Before its arguments are read and its skill is known, a secret can be anywhere in a call.
    trusted = call.check not in ("read", "name", "arguments")
    result = redact(as_data(call.result))
    text = to_text(result)
    return {
        "event": "call",
        "call": call.id,
        "skill": redact(call.name),
        "arguments": redact(call.arguments) if trusted else redact(list(call.arguments)),
        "result": result if clip(text) == text else clip(text) + "…",
        "error": redact(call.error) if trusted else "refused",
        "check": call.check,
        "attempts": call.attempts,
        "seconds": round(call.seconds, 4),
    }


def _run_entry(run: Run) -> Json:
    return {
        "event": "run",
        "model": run.model,
        "status": run.status,
        "pending": [call.id for call in run.pending],
        "seconds": round(run.seconds, 4),
    }
