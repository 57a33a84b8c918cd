"""What can go wrong: a definition, the model's server, or one call."""

from typing import Any


class SkillkitError(Exception):
    """The base of every error that skillkit raises on purpose."""


class DefinitionError(SkillkitError, ValueError):
    """A skill, a file or a setting can't be used as it is written."""


class ModelError(SkillkitError):
    """The model gave no usable reply. `run` holds what had happened by then."""

    run: Any = None


class CallError(SkillkitError):
    """One call was refused or failed. The model is told, and the run goes on.

    Raise it from a skill or a rule. `check` names the step that stopped the call, `details` go to
    the model with the message, and `transient` says that another try may work.
    """

    def __init__(
        self, message: str, *, check: str = "rule", transient: bool = False, **details: Any
    ) -> None:
        super().__init__(message)
        self.check, self.transient, self.details = check, transient, details
