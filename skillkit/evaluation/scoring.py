"""Run an agent over cases, and judge each reply."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from skillkit.agent import Agent
from skillkit.check.arguments import check_arguments
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.errors import CallError, DefinitionError
from skillkit.evaluation.cases import Case, as_case, load_cases
from skillkit.evaluation.progress import Attempt, collect, digest, fingerprint
from skillkit.evaluation.report import Outcome, Report
from skillkit.record import Json


def evaluate(
    agent: Agent,
    cases: str | Path | Iterable[Case | Json],
    *,
    progress: str | Path | None = None,
    caller: Caller | None = None,
    name: str | None = None,
) -> Report:
    """Ask the agent each case's question and score the calls that it proposes. No skill runs.

    With `progress`, each reply is saved to that file as it comes and is not asked for again.
    """
    rows = load_cases(cases) if isinstance(cases, str | Path) else cases
    asked = [as_case(row, f"Case {number}") for number, row in enumerate(rows, 1)]
    if not asked:
        raise DefinitionError("There are no cases to evaluate.")
    skills = {skill.name: skill for skill in agent.skills}
    answers = [_answers(case, skills) for case in asked]  # a bad case is found before any request

    def ask(case: Case) -> Attempt:
        return Attempt.of(agent.preview(case.question, history=case.history, caller=caller))

    setup, seen, jobs = fingerprint(agent), Counter[str](), {}
    for case in asked:
        key = digest(
            setup, sorted(caller.permissions) if caller else None, case.question, case.history
        )
        seen[key] += 1
        jobs[f"{key}-{seen[key]}"] = partial(ask, case)
    attempts = collect(jobs, progress).values()
    outcomes = [
        Outcome(case, attempt, exact=any(_match(due, attempt.calls, skills) for due in right))
        for case, right, attempt in zip(asked, answers, attempts, strict=True)
    ]
    return Report(name or f"{agent.model.label}, {agent.mode}", outcomes)


def _answers(case: Case, skills: Mapping[str, Skill]) -> list[list[Json]]:
    """Each right list of calls, after the checks that the model's calls go through."""

    def checked(call: Json) -> Json:
        if call["name"] not in skills:
            raise CallError(f"There is no such skill among {', '.join(skills) or 'none'}.")
        if "arguments" not in call:
            return call
        arguments = check_arguments(skills[call["name"]], call["arguments"]).arguments
        return {**call, "arguments": arguments}

    answers = []
    for calls in [case.calls, *case.also]:
        try:
            answers.append([checked(call) for call in calls])
        except CallError as error:
            raise DefinitionError(f"The case {case.question!r} expects {calls}: {error}") from None
    return answers


def _match(due: list[Json], proposed: list[Json], skills: Mapping[str, Skill]) -> bool:
    def fits(expected: Json, call: Json) -> bool:
        if expected["name"] != call["name"]:
            return False
        defaults = skills[call["name"]].defaults  # leaving one out is the same as giving it
        return "arguments" not in expected or _same(
            defaults | expected["arguments"], defaults | call["arguments"]
        )

    left = list(proposed)
    for expected in sorted(due, key=lambda call: "arguments" not in call):  # exact ones first
        found = next((n for n, call in enumerate(left) if fits(expected, call)), None)
        if found is None:
            return False
        del left[found]
    return not left


def _same(a: Any, b: Any) -> bool:
    """Equal as JSON values: 50 is 50.0, but true is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same, a, b))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)
