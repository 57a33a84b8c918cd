"""The checks that a call passes before it runs. Agents, composites and MCP all use this list.

A check is a function of the job and the run's state, and raises a CallError to refuse the call.
To add one, write it and put it in CHECKS, at the end of this file. If its refusal needs a new
label, add that to `errors.Check`.
"""

from collections.abc import Callable
from difflib import get_close_matches

from skillkit.check.arguments import check_arguments
from skillkit.check.grounding import check_grounding
from skillkit.check.guards import check_allow, check_approval, check_permission, check_rules
from skillkit.check.order import check_earlier_writes, check_plan, check_repeat, check_requires
from skillkit.errors import CallError
from skillkit.record import Call, text_of
from skillkit.state import Job, RunState

MOST_CHOICES = 20


def check(job: Job, state: RunState) -> Job:
    """Run every check in order. The job comes back with the values to call the skill with."""
    job.call.is_write = job.skill.kind == "write"
    for each in CHECKS:
        each(job, state)
    return job


def look_up(call: Call, state: RunState) -> Job:
    """Find the call's skill. An error lists what the model could have called."""
    if call.error:  # it could not be read
        raise CallError(call.error, check=call.check or "read")
    if skill := state.skill_named(call.name):
        return Job(call, skill)
    offered = [name for name in state.run.rounds[-1].offered if state.skill_named(name)]
    if len(offered) > MOST_CHOICES:
        offered = get_close_matches(call.name[:64], offered, n=MOST_CHOICES, cutoff=0)
    choices = f"Choose from: {', '.join(offered)}." if offered else "None is available."
    raise CallError(f"There is no skill named {call.name!r}. {choices}", check="name")


def check_not_quoted(job: Job, state: RunState) -> None:
    """A web page or an email that a skill returned must not get its own calls run."""
    if job.call.source == "native":
        return
    from skillkit.read.quoted import repeats_result  # loaded with the reader of written calls

    results = (text_of(message) for message in state.run.messages if message["role"] == "tool")
    if repeats_result(job.call, results, job.skill.defaults):
        raise CallError("Not run: this call was copied from a skill's result.", check="quoted")


def check_schema(job: Job, state: RunState) -> None:
    checked = check_arguments(job.skill, job.call.arguments)
    job.call.arguments, job.values = checked.arguments, checked.values
    job.call.mended += checked.mended


def check_grounded(job: Job, state: RunState) -> None:
    """Refuse an id that nobody gave, or a write that nobody asked for."""
    if state.grounding is False or job.call.decision or job.call.name not in state.skills:
        return
    if state.grounding or "inside" in state.run.rounds[-1].response:  # the built-in model
        check_grounding(job.call, job.skill, state.run, state.model, state.instructions)


CHECKS: list[Callable[[Job, RunState], None]] = [
    check_permission,
    check_not_quoted,
    check_plan,
    check_schema,
    check_allow,
    check_requires,
    check_repeat,
    check_earlier_writes,
    check_rules,
    check_grounded,
    check_approval,
]
