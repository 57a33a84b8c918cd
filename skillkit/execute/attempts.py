"""Try a checked call: what is worth another try, and what a failure means."""

import threading
from collections.abc import Callable
from typing import Any

from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.execute.workers import GaveUp
from skillkit.record import Call

RETRY_DELAYS: tuple[float, ...] = (2, 4)
# By name, so as to know the network errors of requests, httpx and urllib without importing them.
TRANSIENT = {"ConnectionError", "TimeoutError", "Timeout", "TimeoutException", "NetworkError"}
TRANSIENT |= {"RemoteProtocolError", "ChunkedEncodingError", "IncompleteRead"}  # hung up half-way
SQLITE_FIX = "Skills run on a worker thread: use sqlite3.connect(..., check_same_thread=False)."


def attempt(call: Call, skill: Skill, work: Callable[[], Any], stop: threading.Event) -> Any:
    """The result of `work`, retried only where a second run can do no harm; or a CallError."""
    delays = list(RETRY_DELAYS) if skill.kind == "read" or skill.idempotent else []
    while True:
        call.attempts += 1
        try:
            return work()
        except GaveUp:
            # Not retried: the first try may still be running.
            why = "was stopped" if stop.is_set() else f"timed out after {skill.timeout:g} s"
            raise _lost(skill, f"{skill.name} {why}.", "timeout") from None
        except (Exception, SystemExit) as error:
            failure = as_call_error(error)
            if not failure.transient:
                raise failure from None
            if not delays or stop.wait(delays.pop(0)):
                raise _lost(skill, str(failure), "unavailable", **failure.details) from error


def as_call_error(error: BaseException) -> CallError:
    """Any exception from a user's code, as something that the model can be told."""
    if isinstance(error, CallError):
        return error
    message = f"{type(error).__name__}: {error}"
    if "SQLite objects created in a thread" in message:
        message = f"{type(error).__name__}: the connection belongs to another thread. {SQLITE_FIX}"
    kinds = type(error).__mro__ + type(getattr(error, "reason", None)).__mro__
    transient = any(kind.__name__ in TRANSIENT for kind in kinds)
    return CallError(message, check="execution", transient=transient)


def _lost(skill: Skill, message: str, check: str, /, **details: Any) -> CallError:
    """No answer came. A read has simply failed, but a write may have gone through."""
    if skill.kind == "write":
        message += " (outcome unknown: it may have been done, so don't repeat it)"
        check = "outcome unknown"
    return CallError(message, check=check, **details)
