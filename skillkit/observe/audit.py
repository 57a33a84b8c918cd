"""An append-only log of who called what: one JSON object to a line."""

import errno
import json
import os
import threading
import warnings
from datetime import UTC, datetime
from io import FileIO
from pathlib import Path
from typing import Any

from skillkit.errors import DefinitionError, SkillkitError
from skillkit.record import Call, Json, Run
from skillkit.redact import Redactor
from skillkit.respond.results import clip
from skillkit.serialize import to_data, to_text

FORMAT = 1


class AuditLog:
    """An observer for `Agent(observers=[...])`. A write is logged before it starts.

    The question and the answer are left out, since nobody can say which of their words are secret.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self._lock = threading.Lock()
        try:  # fail now, and not in the middle of a run
            self._open().close()
        except OSError as error:
            raise DefinitionError(f"Can't write the audit log {path}: {error.strerror}.") from None

    def __call__(self, run: Run, call: Call | None) -> None:
        self._append(run, _call_entry(call, run.redactor()) if call else _run_entry(run))

    def on_step(self, run: Run, call: Call, step: str, **facts: Any) -> None:
        """Log a person's decision, the start of a write, or the end of one that timed out."""
        redactor = run.redactor()
        redactor.learn(to_data(facts.get("result")))
        entry = _about(call, step, redactor) | {k: _short(v, redactor) for k, v in facts.items()}
        self._append(run, entry, durable=True)

    def _open(self) -> FileIO:
        return FileIO(self.path, "a+", opener=lambda path, flags: os.open(path, flags, 0o600))

    def _append(self, run: Run, entry: Json, durable: bool = False) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        head = {
            "format": FORMAT,
            "time": now,
            "run": run.id,
            "caller": run.caller and run.caller.id,
        }
        text = json.dumps(head | entry, ensure_ascii=False, default=str) + "\n"
        line = text.encode("utf-8", "backslashreplace")
        try:
            with self._lock, self._open() as file:
                file.seek(max(file.tell() - 1, 0))
                if file.read(1) not in (b"", b"\n"):
                    line = b"\n" + line  # a crash tore the last line; don't let it spoil this one
                if file.write(line) != len(line):
                    raise OSError(errno.ENOSPC, "only a part of the line fitted")
                if durable:
                    os.fsync(file.fileno())
        except OSError as error:
            message = (
                f"Can't write the audit log {self.path}: {error.strerror}. The run stops here."
            )
            raise SkillkitError(message) from error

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


def _about(call: Call, event: str, redactor: Redactor) -> Json:
    arguments = list(call.arguments) if _is_malformed(call) else call.arguments
    entry: Json = {"event": event, "call": call.id, "skill": redactor.text(call.name)}
    entry["arguments"] = redactor.value(arguments)
    if decision := call.decision:
        entry |= {"approved": decision.approved, "by": decision.by, "version": call.version}
        entry["reason"] = redactor.text(decision.reason)
    return entry


def _call_entry(call: Call, redactor: Redactor) -> Json:
    entry = _about(call, "call", redactor) | {
        "result": _short(call.result, redactor),
        "error": "refused" if _is_malformed(call) else redactor.data(call.error),
        "check": call.check,
        "attempts": call.attempts,
        "seconds": round(call.seconds, 4),
    }
    if call.parts:
        entry["parts"] = [
            {"skill": part.name, "arguments": redactor.data(part.arguments), "check": part.check}
            for part in call.parts
        ]
    return entry


def _is_malformed(call: Call) -> bool:
    """In a call that doesn't fit any skill, a secret could be under any name."""
    return call.check in ("read", "name", "arguments") and not call.attempts


def _short(value: Any, redactor: Redactor) -> Any:
    data = redactor.value(value)
    text = to_text(data)
    return data if clip(text) == text else clip(text) + "…"


def _run_entry(run: Run) -> Json:
    return {
        "event": "run",
        "model": run.model,
        "status": run.status,
        "pending": [call.id for call in run.pending],
        "seconds": round(run.seconds, 4),
    }
