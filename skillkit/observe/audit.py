"""An append-only log of who called what: one JSON object to a line."""

import json
import os
import warnings
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from skillkit.atomic import append_line
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.record import Call, Json, Run
from skillkit.redact import Redactor
from skillkit.respond.results import clip
from skillkit.serialize import to_data, to_text

FORMAT = 1
PRIVATE = 0o600


class AuditLog:
    """An observer for `Agent(observers=[...])`. A write is logged before it starts.

    The question and the answer are left out, since nobody can say which of their words are secret.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        try:  # fail now, and not in the middle of a run
            os.close(os.open(self.path, os.O_RDWR | os.O_CREAT, PRIVATE))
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

    def _append(self, run: Run, entry: Json, durable: bool = False) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        head = {
            "format": FORMAT,
            "time": now,
            "run": run.id,
            "caller": run.caller and run.caller.id,
        }
        try:
            append_line(self.path, head | entry, durable=durable, mode=PRIVATE)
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
