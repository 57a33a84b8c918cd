"""Take a reply's calls through the checks, run them, and note what to tell the model."""

import contextvars
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from skillkit.check.gate import Gate
from skillkit.check.order import batches
from skillkit.check.returns import check_result
from skillkit.choose.menu import Menu
from skillkit.define.caller import Caller
from skillkit.errors import CallError
from skillkit.execute.attempts import as_call_error, attempt
from skillkit.execute.workers import PAUSE, run_bounded
from skillkit.record import Call, Json, Round, Run, new_id
from skillkit.respond.messages import ERROR
from skillkit.respond.results import to_text
from skillkit.respond.summaries import clip, for_model

READS_AT_ONCE = 3


@dataclass
class Executor:
    """Executes the calls of one run. It shares nothing with other runs."""

    gate: Gate
    stop: threading.Event = field(default_factory=threading.Event)
    pool: futures.Executor | None = None
    event_loop: Any = None  # where async skills run, if the caller has one to spare
    approved: Call | None = None

    def execute(self, calls: list[Call]) -> Iterator[Call]:
        """Yield each call once it is settled. Ends early at one that needs approval."""
        run = self.gate.run
        for batch in batches(calls, self.gate.skills):
            if self.stop.is_set() or run.pending or run.status != "running":
                return
            admitted = [
                (call, values) for call in batch if (values := self.admit(call)) is not None
            ]
            self._run_together([pair for pair in admitted if not self._must_wait(*pair)])
            yield from (call for call in batch if call.content is not None)

    def propose(self, calls: list[Call]) -> Iterator[Call]:
        """Check the calls, and put the valid ones in `run.pending` instead of running them."""
        for batch in batches(calls, self.gate.skills):
            for call in batch:
                if (values := self.admit(call)) is None:
                    yield call
                elif self.gate.is_built_in(call.name):
                    self._run(call, values)
                    yield call
                else:
                    self.gate.run.pending.append(call)
                    self.gate.succeeded[call.id] = call  # so that a call that needs it passes too

    def admit(self, call: Call) -> Json | None:
        """The values to run `call` with; or None, with the reason noted on the call."""
        call.started = time.time()
        with self._failure_noted(call):
            if call.error:
                raise CallError(call.error, check=call.check or "read")
            return self.gate.check(call)
        return None

    def _must_wait(self, call: Call, values: Json) -> bool:
        approval = self.gate.skills[call.name].approval
        with self._failure_noted(call):
            if call is self.approved or not (approval(values) if callable(approval) else approval):
                return False
            self.gate.run.pending[:] = self.gate.run.pending or [call]  # one question at a time
        return True

    def _run_together(self, admitted: list[tuple[Call, Json]]) -> None:
        if len(admitted) == 1:
            return self._run(*admitted[0])
        with futures.ThreadPoolExecutor(READS_AT_ONCE) as threads:
            try:
                runs = [
                    threads.submit(contextvars.copy_context().run, self._run, call, values)
                    for call, values in admitted
                ]
                while futures.wait(runs, timeout=PAUSE).not_done:
                    pass
                for finished in runs:
                    finished.result()  # raises what ended it, if anything did
            except BaseException:
                self.stop.set()  # an interrupt must not wait for the other reads
                raise

    def _run(self, call: Call, values: Json) -> None:
        if self.stop.is_set():
            return
        skill = self.gate.skills[call.name]
        pool = None if self.gate.is_built_in(call.name) else self.pool
        invoke = partial(skill.invoke, values, self.gate.run.caller)
        work = partial(run_bounded, invoke, skill.timeout, self.stop, pool, self.event_loop)
        call.started = time.time()
        with self._failure_noted(call):
            try:
                call.result = attempt(call, skill, work, self.stop)
            finally:
                call.seconds = time.time() - call.started
            check_result(skill, call.result)
            call.content = for_model(call, skill)
            if not ERROR.match(call.content):
                self.gate.succeeded[call.id] = call

    @contextmanager
    def _failure_noted(self, call: Call) -> Iterator[None]:
        """A failure ends the call and not the run. A rule that crashes refuses its call."""
        skill = self.gate.skills.get(call.name)
        try:
            yield
        except Exception as error:
            failure = as_call_error(error)
            if skill and skill.error_handling and failure.check != "permission":
                failure.details.setdefault("guidance", skill.error_handling)
            refuse(call, failure)
        except KeyboardInterrupt:
            if call.attempts and call.content is None:
                refuse(call, CallError("Interrupted: outcome unknown.", check="outcome unknown"))
            raise


def refuse(call: Call, failure: CallError) -> None:
    """Settle `call` with an error that the model can act on."""
    call.error, call.check = str(failure), failure.check
    call.content = clip(to_text({"error": clip(call.error, 1000), **failure.details}))


def execute(skills: Iterable[Callable[..., Any]], call: Call, caller: Caller | None = None) -> Call:
    """Put one call through the executor, with no model. One that needs approval is refused."""
    call.id = call.id or new_id()
    gate = Gate(Run("", [], caller=caller), Menu(skills, routing=False).skills)
    gate.run.rounds.append(Round({}, offered=list(gate.allowed()), calls=[call]))
    if not list(Executor(gate).execute([call])):
        refuse(call, CallError(f"{call.name} needs a person's approval.", check="approval"))
    return call
