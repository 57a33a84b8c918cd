"""Check a result against what its skill promised to return."""

from typing import Any

from skillkit.check.fit import Fit
from skillkit.check.limits import broken_limits, has_limits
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
    if not fit.faults and has_limits(skill.returns):
        fit.faults += broken_limits(data, skill.returns, ("result",))
    if fit.faults:
        message = f"{skill.name} ran, but did not return what it declares: {fit.faults[0]}."
        raise CallError(message, check="result")
