"""Ask a model many questions: show progress, keep each reply, and resume after an interruption."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from skillkit import local, serialize
from skillkit.agent import Agent
from skillkit.atomic import append_line
from skillkit.errors import DefinitionError, ModelError
from skillkit.record import Json, Run
from skillkit.workers import POLL_SECONDS, in_thread

FORMAT = 2  # it added `turns` and `sensitive` to an attempt, so format 1 reads as it is
MARK = "skillkit_progress"
# Format 1 has this text in the key of every other model's reply. Changing it would lose them all.
OTHER_MODELS = "smollm2-1.7b-2"
GIVE_UP_AFTER = 3  # server failures in a row


@dataclass
class Attempt:
    """A model's reply to one case. It is kept unscored, so that it can be scored again."""

    # The valid calls that would run, and those that a check refused on the way.
    calls: list[Json] = field(default_factory=list)
    refused: list[Json] = field(default_factory=list)
    text: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # None for a recorded or scripted reply, whose time says nothing about a model.
    seconds: float | None = None
    source: str = "live"
    example: Json | None = field(default=None, repr=False)
    # Set when there is no reply to score.
    failure: str | None = None
    # For a case that was played past its first step: the transcript, in place of `calls`.
    turns: list[Json] = field(default_factory=list)
    sensitive: list[str] = field(default_factory=list)  # the names of fields to redact

    @classmethod
    def of(cls, run: Run) -> Attempt:
        """From a preview of the first step."""
        attempt = cls._of_runs([run])
        attempt.calls = [{"name": call.name, "arguments": call.arguments} for call in run.pending]
        attempt.refused = [
            {"name": call.name, "arguments": call.arguments, "error": call.error}
            for call in run.calls
            if call.error
        ]
        return attempt

    @classmethod
    def of_turns(cls, played: list[tuple[Run, Json]]) -> Attempt:
        """From each turn's run and transcript."""
        attempt = cls._of_runs([run for run, _ in played])
        attempt.turns = [seen for _, seen in played]
        return attempt

    @classmethod
    def _of_runs(cls, runs: list[Run]) -> Attempt:
        rounds = [round_ for run in runs for round_ in run.rounds]
        scripted, recorded = any(r.scripted for r in rounds), any(r.recorded for r in rounds)
        return cls(
            text=runs[-1].answer,
            prompt_tokens=sum(round_.tokens("prompt") for round_ in rounds),
            completion_tokens=sum(round_.tokens("completion") for round_ in rounds),
            seconds=None if scripted or recorded else sum(run.seconds for run in runs),
            source="scripted" if scripted else "recorded" if recorded else "live",
            example=as_example(runs[-1]) if all(map(_is_clean, runs)) else None,
            sensitive=sorted({name for run in runs for name in run.sensitive}),
        )

    def transcript(self) -> list[Json]:
        """What the judge reads. A first step is a turn that ends at its calls."""
        if self.turns or self.failure:
            return self.turns
        calls = [call | {"ran": False, "writes": False} for call in self.refused]
        calls += [call | {"ran": True, "writes": False, "error": None} for call in self.calls]
        return [{"answer": self.text, "status": "proposed", "calls": calls}]


def _is_clean(run: Run) -> bool:
    ended_well = bool(run.rounds) and run.status in ("answered", "proposed")
    return ended_well and not any(call.error or call.sensitive for call in run.calls)


def as_example(run: Run) -> Json | None:
    """The run's last request as it was sent, with its reply; None if it shouldn't be learnt."""
    if not _is_clean(run):
        return None
    request, reply = run.rounds[-1].request, run.messages[-1]
    if run.mode != "native" and run.pending:  # the calls, in the form that this mode asks for
        reply = run.rounds[-1].response["choices"][0]["message"]
    kept = ("role", "content", "tool_calls", "function_call")
    reply = {key: reply[key] for key in kept if reply.get(key)}
    offered: Json = {key: request[key] for key in ("tools", "functions") if key in request}
    messages = [*request["messages"], reply]
    text = json.dumps(messages, ensure_ascii=False)
    return {"messages": messages, **offered} if run.redactor().text(text) == text else None


def digest(*parts: Any) -> str:
    return serialize.digest(parts, 32)


def fingerprint(agent: Agent) -> str:
    """Changes with whatever changes the replies, so that a stale one is never resumed."""
    model = agent.model
    revision = local.REVISION if model.endpoint.built_in else OTHER_MODELS
    settings = [model.label, model.endpoint.url, model.prepare({"messages": []}), revision]
    skills = [(skill.definition, skill.domain, skill.keywords) for skill in agent.skills]
    routing = [agent.router, getattr(agent.router, "_options", None)]  # a Router has options
    loop = [agent.mode, agent.instructions, agent.max_rounds, agent.plans, routing]
    return digest(settings, skills, loop if agent.guards is None else [*loop, agent.guards])


def collect(
    jobs: Mapping[str, Callable[[], Attempt]],
    progress: str | Path | None = None,
    *,
    minutes: float | None = None,
    workers: int = 1,
) -> dict[str, Attempt]:
    """Do each job that the progress file doesn't hold yet, and start none after `minutes`."""
    saved = _read(Path(progress)) if progress else {}
    attempts = {
        key: saved.get(key, Attempt(failure="Not asked yet.", source="waiting")) for key in jobs
    }
    # Earlier failures go last, so that a few that always fail can't hold up the rest.
    waiting = sorted((key for key in jobs if attempts[key].failure), key=saved.__contains__)
    deadline = time.monotonic() + (math.inf if minutes is None else minutes * 60)
    failures, count, counter = 0, len(jobs) - len(waiting), _Counter(len(jobs))
    keys = takewhile(lambda _: failures < GIVE_UP_AFTER and time.monotonic() < deadline, waiting)
    for key, attempt in _attempts(jobs, keys, workers):
        attempts[key], failures, count = attempt, failures + 1 if attempt.failure else 0, count + 1
        if progress:
            line = {MARK: FORMAT, "key": key, "attempt": vars(attempt)}
            append_line(Path(progress), line, mode=0o600)  # to be scored, secrets stay in
        if attempt.source == "live":  # a replay is instant, and must print the same each time
            counter.show(count)
    counter.end(count)
    if failures and all(attempt.failure for attempt in attempts.values()):
        raise ModelError(attempts[waiting[0]].failure)
    return attempts


def _attempts(
    jobs: Mapping[str, Callable[[], Attempt]], keys: Iterator[str], workers: int
) -> Iterator[tuple[str, Attempt]]:
    """Do the jobs, `workers` at a time. A key is taken only when its job can start."""

    def attempt(key: str) -> tuple[str, Attempt]:
        try:
            return key, jobs[key]()
        except ModelError as error:
            return key, Attempt(failure=str(error))

    if workers == 1:  # on this thread, so that Ctrl-C reaches the run
        yield from map(attempt, keys)
        return
    running: set[futures.Future[tuple[str, Attempt]]] = set()
    while True:
        running |= {
            in_thread(partial(attempt, key)) for key in islice(keys, workers - len(running))
        }
        if not running:
            return
        done, running = futures.wait(running, POLL_SECONDS, futures.FIRST_COMPLETED)
        yield from (future.result() for future in done)


@dataclass
class _Counter:
    """One line on stderr. It changes at most once a second, as a build's log keeps each change."""

    total: int
    shown_at: float | None = None

    def show(self, count: int) -> None:
        if self.shown_at is None or time.monotonic() - self.shown_at >= 1:
            print(f"\rAsked {count} of {self.total}", end="", file=sys.stderr, flush=True)
            self.shown_at = time.monotonic()

    def end(self, count: int) -> None:
        if self.shown_at is not None:
            print(f"\rAsked {count} of {self.total}", file=sys.stderr)


def _read(path: Path) -> dict[str, Attempt]:
    saved = {}
    start = f'{{"{MARK}": '.encode()
    for line in path.read_bytes().splitlines() if path.exists() else []:
        if not start.startswith(line[: len(start)]):
            raise DefinitionError(f"{path} is not a progress file. Choose another name for one.")
        try:
            row = json.loads(line)
        except ValueError:
            continue  # a line that an interruption cut short; its case is asked again
        if row[MARK] > FORMAT:
            raise DefinitionError(f"{path} was written by a newer skillkit. Upgrade to resume it.")
        saved[row["key"]] = Attempt(**row["attempt"])
    return saved
