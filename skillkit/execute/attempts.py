"""Start a checked call: timeouts, retries, and what a failure means for a write."""

import atexit
from concurrent.futures import Future
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any

from skillkit.errors import CallError, as_call_error
from skillkit.record import Call
from skillkit.state import Job, RunState
from skillkit.workers import Task, finish_writes, log

UNKNOWN = " (outcome unknown: it may have been done, so don't repeat it)"
# The call that this thread works for. A composite skill checks its parts against that run.
CURRENT: ContextVar[tuple[Call, RunState] | None] = ContextVar("current", default=None)


def attempt(job: Job, state: RunState) -> Any:
    """The skill's result, or a CallError. It is retried only where that can do no harm."""
    skill, maybe_done = job.skill, False
    delays = list(skill.retry_delays) if skill.kind == "read" or skill.idempotent else []
    while True:
        job.call.attempts += 1
        try:
            return _run_once(job, state)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            failure = as_call_error(error)
            maybe_done |= failure.maybe_done
            if not failure.transient or not delays or state.stop.wait(delays.pop(0)):
                raise final_failure(job.call, failure, maybe_done) from error


def final_failure(call: Call, failure: CallError, maybe_done: bool) -> CallError:
    """A read has simply failed. A write may have happened, unless the skill says it did not."""
    if call.is_write and maybe_done:
        call.unfinished = not failure.ended
        final = CallError(f"{failure}{'' if failure.ended else UNKNOWN}", check="outcome unknown")
    else:
        final = CallError(str(failure), check="unavailable" if failure.transient else failure.check)
    final.details = dict(failure.details)
    return final


def _run_once(job: Job, state: RunState) -> Any:
    call, skill = job.call, job.skill
    invoke = partial(skill.invoke, job.values, state.run.caller)
    pool = state.pool if call.name in state.skills else None
    context = copy_context()
    context.run(CURRENT.set, (call, state))
    task = context.run(Task, invoke, pool, state.event_loop, call if call.is_write else None)
    try:
        ended = task.wait(skill.timeout, state.stop)
    except KeyboardInterrupt:
        _give_up(task, call, state, stopped=True)
        raise
    if ended:
        return task.future.result()
    stopped = state.stop.is_set()
    _give_up(task, call, state, stopped)
    why = "was stopped" if stopped else f"timed out after {skill.timeout:g} s"
    # A timeout is never retried, because the first try may still be running.
    raise CallError(f"{skill.name} {why}.", check="timeout", maybe_done=True)


def _give_up(task: Task, call: Call, state: RunState, stopped: bool) -> None:
    """Stop waiting. A stop or Ctrl-C never cuts a write off in the middle."""
    if not (call.is_write and stopped):
        task.cancel()
    if not call.is_write:
        return
    if stopped:
        log.warning("%s had started, and is left to finish.", call.name)
    state.timed_out_write = task
    task.future.add_done_callback(partial(_log_late_end, call, state))
    atexit.register(finish_writes)  # again, so that it runs before any connection is closed


def _log_late_end(call: Call, state: RunState, future: Future[Any]) -> None:
    if not future.cancelled():
        error = future.exception()
        result = None if error else future.result()
        state.notify_step("late", call, result=result, error=error and str(as_call_error(error)))
