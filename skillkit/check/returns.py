"""Check a result against what its skill promised to return."""

from typing import Any

from skillkit.check.fit import Fit
from skillkit.check.limits import broken_limits
from skillkit.check.plain import plain
from skillkit.define.skill import Skill
from skillkit.errors import CallError


def check_result(skill: Skill, result: Any) -> None:
    """Raises a CallError if the skill declares a `return_value` and this is not one."""
    if not skill.returns:
        return
    wants_text = skill.returns.get("type") == "string"
    data = plain(result, decimal=str if wants_text else float)
    fit = Fit(skill.returns, lenient=False)
    fit.value(data, skill.returns, ("result",))
    if faults := fit.faults or broken_limits(data, skill.returns, ("result",)):
        message = f"{skill.name} ran, but did not return what it declares: {faults[0]}."
        raise CallError(message, check="result")
