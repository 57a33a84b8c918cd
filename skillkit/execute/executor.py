"""Take a reply's calls through the checks, run them, and note what to tell the model."""

import contextvars
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent import futures
from contextlib import contextmanager
from typing import Any

from skillkit.check.pipeline import check, look_up
from skillkit.check.validation import check_result
from skillkit.choose.toolset import Toolset
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.errors import CallError, ModelError, as_call_error
from skillkit.execute.attempts import attempt
from skillkit.record import Call, Round, Run, new_id
from skillkit.redact import redacting_logs
from skillkit.respond.results import set_error, set_result
from skillkit.state import Job, Observer, RunState
from skillkit.workers import POLL_SECONDS

READS_AT_ONCE = 3


def execute(
    skills: Iterable[Callable[..., Any]],
    call: Call,
    caller: Caller | None = None,
    *,
    observers: Sequence[Observer] = (),
    after: Call | None = None,
) -> Call:
    """Check and run one call, with no model. A call that needs approval is refused.

    `after` is an earlier write. If it timed out and is still running, a write waits for it.
    """
    toolset = Toolset(skills)
    offered = [name for name, skill in toolset.skills.items() if skill.is_open_to(caller)]
    call.id, call.decision, call.content, call.attempts = call.id or new_id(), None, None, 0
    run = Run("", [], caller=caller, sensitive=tuple(toolset.sensitive))
    run.rounds.append(Round({}, offered=offered, calls=[call]))
    state = RunState(run, toolset.skills, observers=observers)
    state.history = [after] if after and after.error else []
    state.note_sensitive([call])
    with state.in_progress(), redacting_logs(run.redactor):
        if not list(execute_calls([call], state)):
            failure = CallError(f"{call.name} needs a person's approval.", check="approval")
            set_error(call, failure, run)
    state.notify(call)
    return call


def execute_calls(calls: list[Call], state: RunState) -> Iterator[Call]:
    """Yield each call once it has an outcome. One that needs approval goes to `run.pending`."""
    for batch in batches(calls, state.skills):
        if state.stop.is_set():
            return
        jobs = [job for call in batch if (job := _checked(call, state))]
        _run_together([job for job in jobs if not job.needs_approval], state)
        yield from (call for call in batch if call.content is not None)
        if waiting := next((job for job in jobs if job.needs_approval), None):
            waiting.call.version = waiting.skill.fingerprint
            state.run.pending = [waiting.call]  # a person is asked about one call at a time
            return


def propose_calls(calls: list[Call], state: RunState) -> Iterator[Call]:
    """Like `execute_calls`, but valid calls go to `run.pending`. Only built-in skills run."""
    for call in (call for batch in batches(calls, state.skills) for call in batch):
        job = _checked(call, state)
        if job and call.name in state.skills:
            state.run.pending.append(call)
            continue
        if job:
            _run(job, state)
        if call.content is not None:
            yield call


def _checked(call: Call, state: RunState) -> Job | None:
    """The job that is ready to run; or None, with the reason noted on the call."""
    call.started = time.time()
    with _errors_as_results(call, state):
        return check(look_up(call, state), state)
    return None


def _run(job: Job, state: RunState) -> None:
    call = job.call
    if state.stop.is_set():
        return
    if call.is_write:
        _log_start(call, state)
    call.started = time.time()
    with _errors_as_results(call, state):
        try:
            call.result = attempt(job, state)
        finally:
            call.seconds = time.time() - call.started
        check_result(job.skill, call.result)
        set_result(call, job.skill, state.run)


def _log_start(call: Call, state: RunState) -> None:
    """Log and save a write before it starts. If that fails, the error ends the run here."""
    state.notify_step("start", call)
    call.attempts = 1  # saved as started, in case the process is killed in the middle
    try:
        state.store.save(state.run)
    finally:
        call.attempts = 0  # `attempt` does the counting


def _run_together(jobs: list[Job], state: RunState) -> None:
    if len(jobs) == 1:
        return _run(jobs[0], state)
    with futures.ThreadPoolExecutor(READS_AT_ONCE) as threads:
        try:
            runs = [threads.submit(contextvars.copy_context().run, _run, j, state) for j in jobs]
            while futures.wait(runs, timeout=POLL_SECONDS).not_done:
                pass
            for finished in runs:
                finished.result()  # raises what ended it, if anything did
        except BaseException:
            state.stop.set()  # an interrupt must not wait for the other reads
            raise


@contextmanager
def _errors_as_results(call: Call, state: RunState) -> Iterator[None]:
    """A failure ends the call and not the run: the model is told, and may correct it."""
    try:
        yield
    except ModelError:  # a check asked the model, and got no reply
        raise
    except Exception as error:
        failure, skill = as_call_error(error), state.skills.get(call.name)
        if skill and skill.error_handling and failure.check != "permission":
            failure.details.setdefault("guidance", skill.error_handling)
        if call.is_write and call.attempts and not isinstance(error, CallError):
            failure.check = "result"  # the function itself had returned
        set_error(call, failure, state.run)
    except KeyboardInterrupt:
        if call.attempts and call.content is None:
            call.unfinished = call.is_write
            failure = CallError("Interrupted: outcome unknown.", check="outcome unknown")
            set_error(call, failure, state.run)
        raise


def batches(calls: list[Call], skills: Mapping[str, Skill]) -> Iterator[list[Call]]:
    """Group a reply's calls: independent reads side by side, each write alone and in order."""
    reads: list[Call] = []
    for call in _required_reads_first(calls, skills):
        skill = skills.get(call.name)
        is_write = skill is not None and skill.kind == "write"
        waits = skill is not None and any(r.name == n for n in skill.requires for r in reads)
        if reads and (is_write or waits):
            yield reads
            reads = []
        if is_write:
            yield [call]
        else:
            reads.append(call)
    if reads:
        yield reads


def _required_reads_first(calls: list[Call], skills: Mapping[str, Skill]) -> Iterator[Call]:
    waiting, placed = calls[::-1], set[str]()

    def place(call: Call) -> Iterator[Call]:
        for name in skills[call.name].requires if call.name in skills else ():
            if name not in placed and name in skills and skills[name].kind == "read":
                needed = [other for other in reversed(waiting) if other.name == name]
                waiting[:] = [other for other in waiting if other.name != name]
                for other in needed:
                    yield from place(other)
        placed.add(call.name)
        yield call

    while waiting:
        yield from place(waiting.pop())
