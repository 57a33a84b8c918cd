"""Keep runs in a SQLite file. It is loaded only for `Agent(store=...)`."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from skillkit.define.caller import Caller
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.record import Call, Decision, Json, Round, Run, Status
from skillkit.respond.history import tool_message
from skillkit.serialize import plain, to_data, to_text
from skillkit.store import Store, not_waiting, ticket_for

FORMAT = 1
APPLICATION_ID = 0x736B6974  # "skit", so that another program's database is left alone
TABLES = """
CREATE TABLE runs (id TEXT PRIMARY KEY, status TEXT, ticket TEXT, started REAL);
CREATE TABLE parts (run TEXT, round INT, call INT, data TEXT, PRIMARY KEY (run, round, call));
CREATE INDEX runs_by_status ON runs (status, started)
"""
BUSY_SECONDS = 30
CUT_OFF = "No outcome was saved. (outcome unknown: it may have been done, so don't repeat it)"


class SqliteStore(Store):
    """Runs in a SQLite file, which many threads and processes on one machine may share.

    Whoever drives a run holds a file lock for it. The system frees the lock when a process is
    killed, which is how `load` tells a dead run from one that is still going.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()
        self._locks: dict[str, FileLock] = {}  # these two are of the runs in progress, by id
        self._saved: dict[str, set[tuple[Any, ...]]] = {}
        self._writing = threading.Lock()  # threads queue here; SQLite would make them poll
        with self._transaction() as db:
            pragmas = ("application_id", "user_version", "schema_version")
            owner, version, has_tables = (db.execute(f"PRAGMA {p}").fetchone()[0] for p in pragmas)
            if not has_tables:
                marks = [f"PRAGMA application_id={APPLICATION_ID}", f"PRAGMA user_version={FORMAT}"]
                for statement in (*TABLES.split(";"), *marks):
                    db.execute(statement)
            elif owner != APPLICATION_ID:
                raise DefinitionError(f"{path} is another program's database. Choose a new file.")
            elif version > FORMAT:
                raise DefinitionError(f"{path} was written by a newer skillkit. Upgrade it.")

    def begin(self, run: Run) -> None:
        with self._errors_named():
            self._locks[run.id] = self._lock(run.id, BUSY_SECONDS)
        self.save(run)

    def save(self, run: Run) -> None:
        """Write only what has changed, or a reply with many writes would take quadratic time."""
        saved = self._saved.setdefault(run.id, set())
        ticket = ticket_for(run, run.pending[0]) if run.status == "paused" else None
        is_over = run.status != "running"
        changed = {stage: part for stage, part in _stages(run) if is_over or stage not in saved}
        with self._transaction() as db:
            head = (run.id, run.status, ticket, run.started)
            db.execute("REPLACE INTO runs VALUES (?, ?, ?, ?)", head)
            for (round_number, call_number, *_), part in changed.items():
                row = (run.id, round_number, call_number, json.dumps(_data(part), default=to_text))
                db.execute("REPLACE INTO parts VALUES (?, ?, ?, ?)", row)
        saved.update(changed)

    def end(self, run: Run) -> None:
        if lock := self._locks.pop(run.id, None):
            try:
                self.save(run)
            finally:
                self._saved.pop(run.id, None)
                _unlock(lock)

    def claim(self, run: Run, call: Call) -> None:
        with self._transaction() as db:
            take = "UPDATE runs SET ticket = NULL, status = 'running' WHERE id = ? AND ticket = ?"
            if not db.execute(take, (run.id, ticket_for(run, call))).rowcount:
                raise SkillkitError(not_waiting(call))
            lock = self._lock(run.id, BUSY_SECONDS)
        self._locks[run.id] = lock

    def load(self, run_id: str) -> Run:
        with self._transaction() as db:  # no run can be claimed or end while we look at its lock
            row = db.execute("SELECT status FROM runs WHERE id = ?", [str(run_id)]).fetchone()
            if row is None:
                raise SkillkitError(f"There is no run {run_id!r} in {self.path.name}.")
            query = "SELECT call, data FROM parts WHERE run = ? ORDER BY round, call"
            run = _run_from(db.execute(query, [run_id]).fetchall())
            if row[0] == "running":
                _close_open_calls(run)
                with suppress(Timeout):
                    _unlock(self._lock(run_id, 0))
                    run.status = "stopped"
                    run.notes.append("The process that ran this ended before the run did.")
        return run

    def ids(self, status: Status | None = None) -> list[str]:
        """The ids of all runs, or of those last saved with this status, oldest first."""
        query = "SELECT id FROM runs WHERE status = coalesce(?, status) ORDER BY started"
        with self._transaction() as db:
            return [run_id for (run_id,) in db.execute(query, [status])]

    def _lock(self, run_id: str, seconds: float) -> FileLock:
        lock = FileLock(self.path.with_name(f".{self.path.name}.{run_id}.lock"), thread_local=False)
        lock.acquire(timeout=seconds)
        return lock

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._errors_named(), self._writing:
            if not self.path.exists():
                self.path.touch(mode=0o600)  # it holds whole conversations, secrets included
            db = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            with closing(db):
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.execute("COMMIT")

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise SkillkitError(f"Can't use the store {self.path}: {error}.") from error


def _unlock(lock: FileLock) -> None:
    with suppress(OSError):  # Windows can't remove an open file, and removes this one by itself
        Path(lock.lock_file).unlink()
    lock.release()


def _close_open_calls(run: Run) -> None:
    """The run was saved in the middle of a round, so finish that round's record."""
    run.status, run.pending = "running", []
    calls = run.rounds[-1].calls if run.rounds else []
    for call in calls:
        if call.is_write and call.attempts and call.content is None:
            call.error, call.check, call.unfinished = CUT_OFF, "outcome unknown", True
            call.content = to_text({"error": CUT_OFF})
    if calls and run.messages[-1]["role"] == "tool":
        del run.messages[-len(calls) :]
    run.messages += map(tool_message, calls)


def _stages(run: Run) -> Iterator[tuple[tuple[Any, ...], Run | Round | Call]]:
    """Each part of a run: its round and call number (0 for none), and how far it has come."""
    yield (0, 0, run.status, len(run.messages)), run
    for number, round_ in enumerate(run.rounds, 1):
        yield (number, 0, round_.seconds), round_
        for place, call in enumerate(round_.calls, 1):
            yield (number, place, call.attempts, call.content, call.version, call.unfinished), call


def _data(part: Run | Round | Call) -> Json:
    if isinstance(part, Round):
        return vars(part) | {"calls": []}
    if isinstance(part, Call):
        return vars(part) | {
            "result": part.result if isinstance(part.result, str) else to_data(part.result),
            "decision": part.decision and vars(part.decision),
            "parts": [_data(each) for each in part.parts],
        }
    who = part.caller and plain([part.caller.id, part.caller.permissions, part.caller.attributes])
    pending = [call.id for call in part.pending]
    output = part.output if isinstance(part.output, str) else to_data(part.output)
    return part.__getstate__() | {"rounds": [], "pending": pending, "caller": who, "output": output}


def _run_from(parts: list[tuple[int, str]]) -> Run:
    """`parts` has each part's call number and data, in order: the run, a round, its calls..."""
    data = json.loads(parts[0][1])
    run = Run(**data)
    for call_number, text in parts[1:]:
        if call_number:
            run.rounds[-1].calls.append(_call_from(json.loads(text)))
        else:
            run.rounds.append(Round(**json.loads(text)))
    run.pending = [call for call in run.calls if call.id in data["pending"]]
    run.caller, run.sensitive = data["caller"] and Caller(*data["caller"]), tuple(run.sensitive)
    return run


def _call_from(data: Json) -> Call:
    call = Call(**data)
    call.decision = data["decision"] and Decision(**data["decision"])
    call.parts, call.sensitive = [*map(_call_from, data["parts"])], tuple(call.sensitive)
    return call
