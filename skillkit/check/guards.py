"""The guards that a skill declares: permission, allow, rules and approval.

Only True lets a call past `allow`, and only True or None past a rule. An error refuses the call.
"""

import copy
import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from skillkit.errors import CallError, as_call_error
from skillkit.state import Job, RunState
from skillkit.workers import Task


def check_permission(job: Job, state: RunState) -> None:
    if not job.skill.is_open_to(state.run.caller):
        raise CallError(f"This user may not use {job.skill.name}.", check="permission")


def check_allow(job: Job, state: RunState) -> None:
    allow, caller = job.skill.allow, state.run.caller
    if allow is not None and ask_guard(allow, job, state, caller, _values(job)) is not True:
        raise CallError(f"This user may not use {job.skill.name} on that data.", check="permission")


def check_rules(job: Job, state: RunState) -> None:
    """A rule raises a CallError to say why it refuses. It passes with None or True."""
    for rule in job.skill.rules:
        answer = ask_guard(rule, job, state, _values(job))
        if answer is not None and answer is not True:
            raise CallError(f"These arguments break a rule of {job.skill.name}.")


def check_approval(job: Job, state: RunState) -> None:
    """Mark a call that a person must see first. An approval ends if the skill changes."""
    call, skill = job.call, job.skill
    if call.decision:
        if call.version != skill.fingerprint:
            message = f"Not run: {skill.name} was changed after a person was asked to approve it."
            raise CallError(message, check="approval")
    elif state.outer_calls is None:  # a composite is approved as a whole
        wanted = skill.approval
        answer = ask_guard(wanted, job, state, _values(job)) if callable(wanted) else wanted
        job.needs_approval = answer is not False


def ask_guard(guard: Callable[..., Any], job: Job, state: RunState, *arguments: Any) -> Any:
    """A guard's answer, awaited if the guard is async. If it fails, the call is refused."""
    try:
        answer = guard(*arguments)
        if inspect.isawaitable(answer):
            answer = _awaited(answer, job, state)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise as_call_error(error) from error
    is_numpy_bool = type(answer).__module__ == "numpy" and type(answer).__name__.startswith("bool")
    return bool(answer) if is_numpy_bool else answer


def _awaited(answer: Awaitable[Any], job: Job, state: RunState) -> Any:
    from skillkit.event_loops import running_loop

    # An async composite checks its parts on the event loop, which this wait would block.
    loop = None if state.event_loop is running_loop() else state.event_loop
    task = Task(lambda: answer, loop=loop)
    if not task.wait(job.skill.timeout, state.stop):
        task.cancel()
        raise CallError(f"A guard of {job.skill.name} gave no answer in time.")
    return task.future.result()


def _values(job: Job) -> Any:
    """A copy, so that no guard can change what the others saw or what the function gets."""
    return job.skill.with_defaults(copy.deepcopy(job.values))
