"""What can go wrong: a definition, the model's server, or one call."""

from typing import Any, Literal

# The step at which a call was refused, or how it failed. docs/scaling.md explains each.
Check = Literal[
    "read",
    "name",
    "permission",
    "quoted",
    "plan",
    "arguments",
    "order",
    "repeat",
    "rule",
    "invented",
    "unasked",
    "approval",
    "execution",
    "timeout",
    "unavailable",
    "outcome unknown",
    "result",
]
# Errors that are worth a retry. Names cover requests, httpx and urllib without importing them.
TRANSIENT = {"ConnectionError", "TimeoutError", "Timeout", "TimeoutException", "NetworkError"}
TRANSIENT |= {"RemoteProtocolError", "ChunkedEncodingError", "IncompleteRead"}
SQLITE_FIX = "Skills run on a worker thread: use sqlite3.connect(..., check_same_thread=False)."


class SkillkitError(Exception):
    """The base of every error that skillkit raises. If it ends a run, `run` is that run."""

    run: Any = None


class DefinitionError(SkillkitError, ValueError):
    """A skill, a file or a setting can't be used as it is written."""


class ModelError(SkillkitError):
    """The model gave no usable reply."""


class CallError(SkillkitError):
    """One call was refused or failed. The model is told, and the run goes on.

    Raise it from a rule or a skill. From a write, it also says that nothing was changed.

    Args:
        check: The step that stopped the call.
        transient: Another try may work.
        maybe_done: The write may have happened after all. The default is `transient`.
        ended: Whatever it did is over, so other writes may follow. False after a lost connection.
        **details: Fields that go to the model with the message.
    """

    def __init__(
        self,
        message: str,
        *,
        check: Check = "rule",
        transient: bool = False,
        maybe_done: bool | None = None,
        ended: bool = False,
        **details: Any,
    ) -> None:
        super().__init__(message)
        unknown = check == "outcome unknown"
        self.check, self.transient, self.details = check, transient, details
        self.maybe_done = unknown or (transient if maybe_done is None else maybe_done)
        self.ended = ended or unknown


def as_call_error(error: BaseException) -> CallError:
    """Any exception from a user's code, as something that the model can be told."""
    if isinstance(error, CallError):
        return error
    message = f"{type(error).__name__}: {error}"
    if "SQLite objects created in a thread" in message:
        message = f"{type(error).__name__}: the connection belongs to another thread. {SQLITE_FIX}"
    kinds = type(error).__mro__ + type(getattr(error, "reason", None)).__mro__
    lost = any(kind.__name__ in TRANSIENT for kind in kinds)
    # No kind of exception proves that nothing happened before it was raised.
    return CallError(message, check="execution", transient=lost, maybe_done=True, ended=not lost)
