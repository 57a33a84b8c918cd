"""Where runs are kept, and how a paused run is resumed at most once.

A pause leaves a ticket: a digest of the call that waits. To resume is to take that ticket, and
only one taker can succeed. So a second click, an old copy or another process runs nothing.
"""

import hashlib
import json
import os
from typing import ClassVar

from skillkit.errors import DefinitionError, SkillkitError
from skillkit.record import Call, Run, Status


def waiting_call(run: Run, call_id: str | None) -> Call:
    """The call that a decision is for. It is never one that the person may not have seen."""
    if not isinstance(run, Run):
        raise DefinitionError(f"Give a Run, such as agent.load(run_id), and not {run!r:.60}.")
    call = next(iter(run.pending), None)
    if run.status != "paused" or call is None:
        raise SkillkitError(f"Only a paused run can be resumed. This one is {run.status}.")
    if call_id is None and any(each.decision for each in run.calls):
        raise SkillkitError(
            "Nothing was run: this run has paused before, so say which call the decision is for, "
            "as in resume(run, approve=True, call=run.pending[0].id)."
        )
    if call_id is not None and call_id != call.id:
        raise SkillkitError(
            f"Nothing was run: the call that waits is {call.id!r}, not {call_id!r}."
        )
    return call


def ticket_for(run: Run, call: Call) -> str:
    """Changes with anything that the person was shown."""
    shown = [run.id, run.caller and run.caller.id, call.id, call.name, call.arguments, call.version]
    return hashlib.sha256(json.dumps(shown, sort_keys=True, default=str).encode()).hexdigest()


class Store:
    """The default store keeps only tickets, in memory. `SqliteStore` keeps whole runs too."""

    # All agents share the tickets. Each holds our process id, so a forked process can't use it.
    _tickets: ClassVar[dict[str, int]] = {}

    def begin(self, run: Run) -> None:
        """A new run starts."""

    def save(self, run: Run) -> None:
        """A write is about to start, or has ended."""

    def end(self, run: Run) -> None:
        """The run has ended or paused."""
        if run.status == "paused":
            self._tickets[ticket_for(run, run.pending[0])] = os.getpid()

    def claim(self, run: Run, call: Call) -> None:
        """Take the call's ticket, or raise if someone else was first."""
        if self._tickets.pop(ticket_for(run, call), None) != os.getpid():
            raise SkillkitError(
                f"{not_waiting(call)} To resume in another process, use Agent(store=...)."
            )

    def load(self, run_id: str) -> Run:
        raise DefinitionError('This agent keeps no runs. Give it a file: Agent(store="runs.db").')

    def ids(self, status: Status | None = None) -> list[str]:
        return []


def not_waiting(call: Call) -> str:
    return (
        f"Nothing was run: the call {call.id} to {call.name} is not waiting for a decision. "
        "It was decided already, or it was changed after the pause."
    )
