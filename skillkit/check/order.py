"""Checks that look at earlier calls: plans, dependencies, repeats and unfinished writes."""

import re
from contextlib import suppress
from typing import Any

from skillkit.check.arguments import check_arguments
from skillkit.check.guards import ask_guard
from skillkit.choose.plans import is_side_read, legal_next
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Call, Json, Round
from skillkit.respond.outcomes import ERROR_FIELD, MESSAGE_FIELDS, finds_nothing, reports_failure
from skillkit.respond.results import was_cut
from skillkit.serialize import to_data
from skillkit.state import Job, RunState
from skillkit.workers import running_writes

READ_TRIES = 2
VERDICT_FIELD = re.compile(r"(?i)status|state|code|decision|verdict|outcome|result|data|状态|结果")
# How services say no, as in the status names of HTTP and gRPC, with up to two words before it.
REFUSAL = re.compile(
    r"(\w+[ _-]){0,2}(denied|declined|refused|rejected|forbidden|un(authori[sz]|authenticat)ed"
    r"|unavailable|not[ _](allowed|permitted|authori[sz]ed)|timed?[ _]?out)(?! \w)\b"
    r"|\w{0,4}(拒绝|驳回|禁止访问|无权|没有权限|未授权|超时)\w{0,4}(\W|$)",
    re.I,
)


def check_plan(job: Job, state: RunState) -> None:
    due, name = due_steps(state), job.skill.name
    if due is not None and name not in due and not is_side_read(job.skill, state.plans):
        step = f"The next step is {' or '.join(due)}." if due else "The plan is done."
        raise CallError(f"{name} is not due. {step}", check="plan")


def due_steps(state: RunState) -> list[str] | None:
    """The steps of the plan that may come next, or None if no plan holds."""
    if not state.plans:
        return None
    done = {call.id for call in (*state.history, *state.run.calls) if has_succeeded(call, state)}
    return legal_next(state.plans, state.run.messages, done)


def check_requires(job: Job, state: RunState) -> None:
    """Each skill that this one requires must have succeeded, on the same thing."""
    for name in job.skill.requires:
        needed = state.skills.get(name)
        # Checking order 1 must not open the way to a refund of order 2.
        theirs = needed.parameters.get("required", ()) if needed else ()
        shared = [key for key in job.skill.parameters.get("required", ()) if key in theirs]
        calls = (call for call in (*state.history, *state.run.calls) if call.name == name)
        done = (_as_it_ran(call, needed) for call in calls if has_succeeded(call, state))
        if not any(all(old.get(key) == job.call.arguments[key] for key in shared) for old in done):
            same = f" with the same {' and '.join(shared)}" if shared else ""
            raise CallError(f"Call {name}{same} first.", check="order", requires=name)


def has_succeeded(call: Call, state: RunState) -> bool:
    """Judged by the text that the model got, because a history keeps only that text."""
    if state.proposing and any(call is proposed for proposed in state.run.pending):
        return True
    if call.content is None or call.error is not None:
        return False
    data, skill = to_data(call.content), state.skills.get(call.name)
    if skill and skill.succeeded and not call.content.startswith('{"error": '):
        with suppress(CallError):
            return ask_guard(skill.succeeded, Job(call, skill), state, data) is True
        return False
    if isinstance(call.result, BaseException) or reports_failure(data) or _says_no(data):
        return False
    return skill is None or was_cut(call) or not finds_nothing(skill, call.content, data)


def _says_no(data: Any) -> bool:
    """Whether a result is a refusal, such as {"status": "denied"} or {"allowed": false}."""
    if not isinstance(data, dict):
        return isinstance(data, str) and bool(REFUSAL.match(data[:100]))
    names = data.keys() - {*MESSAGE_FIELDS, "code"}
    answers = [data[name] for name in names if not ERROR_FIELD.fullmatch(name)]
    if len(answers) == 1 and (answers[0] is False or _says_no(answers[0])):
        return True
    return any(_says_no(value) for name, value in data.items() if VERDICT_FIELD.fullmatch(name))


def _as_it_ran(call: Call, skill: Skill | None) -> Json:
    """The arguments after coercion. A history may hold "5" where the skill got 5."""
    with suppress(CallError):
        return check_arguments(skill, call.arguments).arguments if skill else call.arguments
    return call.arguments


def check_repeat(job: Job, state: RunState) -> None:
    """Refuse a write that may have happened already, and a read that is asked for too often."""
    if job.skill.kind == "write" and any(_is_same(job, call) for call in _unknown_writes(state)):
        raise CallError("Not run again: this same call may have been done already.", check="repeat")
    if state.outer_calls is not None or job.skill.repeatable:
        return  # a composite's code repeats a call on purpose
    rounds = _rounds_with_same_call(job, state)
    if job.skill.kind == "read":
        if len(rounds) >= READ_TRIES:
            raise CallError("This same call was made twice already. Use that.", check="repeat")
    elif rounds or _is_twice_in_one_reply(job, state):
        raise CallError("Not run again: this same call was done already.", check="repeat")


def _unknown_writes(state: RunState) -> list[Call]:
    """The writes whose outcome is unknown. For a composite, its parts' writes count too."""
    found = []
    for call in (*(state.outer_calls or ()), *state.run.calls):
        if call.check == "outcome unknown":
            found += [call, *(part for part in call.parts if part.may_have_written)]
        else:
            found += [part for part in call.parts if part.check == "outcome unknown"]
    return found


def _is_twice_in_one_reply(job: Job, state: RunState) -> bool:
    done = [call for call in state.run.rounds[-1].calls if call.may_have_written]
    done += state.run.pending if state.proposing else []
    # An idempotent write does no harm twice, and may be meant to undo a write in between.
    return any(_did(job, call) for call in (done[-1:] if job.skill.idempotent else done))


def _rounds_with_same_call(job: Job, state: RunState) -> set[str]:
    """The earlier rounds that made this call since the last other write."""
    rounds, found = state.run.rounds, set[str]()
    for round_ in rounds:
        is_repeated_whole = round_ is not rounds[-1] and _is_asked_again(round_, state)
        for call in round_.calls:
            if not _did(job, call):
                if call.may_have_written and not is_repeated_whole:
                    found.clear()
            elif round_ is not rounds[-1] and (
                call.may_have_written if call.is_write else call.attempts
            ):
                found.add(round_.id)
    return found


def _is_asked_again(round_: Round, state: RunState) -> bool:
    """Whether the newest reply asks for all the writes of this round again, in the same order."""
    if len(wrote := [call for call in round_.calls if call.may_have_written]) < 2:
        return False
    latest = [(call, state.skills.get(call.name)) for call in state.run.rounds[-1].calls]
    asked = [Job(call, skill) for call, skill in latest if skill and skill.kind == "write"]
    return len(asked) == len(wrote) and all(map(_is_same, asked, wrote, strict=True))


def _did(job: Job, call: Call) -> bool:
    """Whether `call` is this job's call, or a composite that made it."""
    return _is_same(job, call) or any(p.may_have_written and _is_same(job, p) for p in call.parts)


def _is_same(job: Job, call: Call) -> bool:
    """Leaving an argument out and sending its default are the same call."""
    if call.name != job.call.name:
        return False
    return job.skill.defaults | call.arguments == job.skill.defaults | job.call.arguments


def check_earlier_writes(job: Job, state: RunState) -> None:
    """A write waits for one that timed out, and is refused if that one may still be going on."""
    if job.skill.kind == "read":
        return
    calls = (*(state.outer_calls or ()), *state.run.calls)
    unfinished = [c for call in calls for c in (call, *call.parts) if c.unfinished]
    if unfinished and _last_write_ends_well(job, state):
        unfinished[0].unfinished = False
        unfinished = [call for call in unfinished if call.unfinished]
    told = {(call.id, call.content) for call in state.history}
    for task, call in running_writes.copy().items():  # from an earlier turn
        if (call.id, call.content) in told and not task.wait(job.skill.timeout, state.stop):
            unfinished.append(call)
    if unfinished:
        name = unfinished[0].name
        message = f"Not run: {name} may still be going on, and no write may overtake it."
        raise CallError(f"{message} Tell the user to check what became of it.", check="order")


def _last_write_ends_well(job: Job, state: RunState) -> bool:
    """Wait for the write that timed out. It counts as finished only if it then succeeds."""
    task = state.timed_out_write
    if not task or not task.wait(job.skill.timeout, state.stop) or task.future.cancelled():
        return False
    if task.future.exception() or reports_failure(to_data(task.future.result())):
        return False
    state.timed_out_write = None
    return True
