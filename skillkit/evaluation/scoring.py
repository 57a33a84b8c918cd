"""Run an agent over cases, and judge what it did."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from skillkit.agent import Agent
from skillkit.check.arguments import check_arguments
from skillkit.define.caller import Caller
from skillkit.errors import CallError, DefinitionError
from skillkit.evaluation.cases import ANY, Case, as_case, has_outcome, load_cases
from skillkit.evaluation.judge import Skills, judge
from skillkit.evaluation.play import Player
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
    execute: bool = False,
) -> Report:
    """Put each case to the agent, and judge its calls and answers. No skill runs unless `execute`.

    With `progress`, each reply is saved to that file as it comes and is not asked for again.
    """
    rows = load_cases(cases) if isinstance(cases, str | Path) else cases
    asked = [as_case(row, f"Case {number}") for number, row in enumerate(rows, 1)]
    if not asked:
        raise DefinitionError("There are no cases to evaluate.")
    if not isinstance(execute, bool):
        raise DefinitionError(f"execute is True or False, not {execute!r}.")
    skills = {skill.name: skill for skill in agent.skills}
    checked = [_checked(case, skills, execute) for case in asked]  # before any request
    player = cache(partial(Player, agent, caller, execute))

    def ask(case: Case) -> Attempt:
        if case.first_step_only and not execute:
            return Attempt.of(agent.preview(case.question, history=case.history, caller=caller))
        return Attempt.of_turns(list(player().play(case)))

    setup, seen, jobs = fingerprint(agent), Counter[str](), {}
    permissions = sorted(caller.permissions) if caller else None
    code = digest([skill.fingerprint for skill in skills.values()]) if execute else None
    for case in checked:
        script = (
            [] if case.first_step_only and not execute else [_script(case, code), agent.context]
        )
        key = digest(setup, permissions, case.question, case.history, *script)
        seen[key] += 1
        jobs[f"{key}-{seen[key]}"] = partial(ask, case)
    attempts = collect(jobs, progress).values()
    sensitive = {name for skill in skills.values() for name in skill.sensitive}
    outcomes = [
        Outcome(case, attempt, judge(labels, attempt.transcript(), skills), sensitive)
        for case, labels, attempt in zip(asked, checked, attempts, strict=True)
    ]
    return Report(name or f"{agent.model.label}, {agent.mode}", outcomes)


def _script(case: Case, code: str | None) -> list[object]:
    """All in a case that steers how it is played. The other labels can change at no cost."""
    return [
        [turn.question, turn.results, list(filter(has_outcome, turn.every_call))]
        + ([code, turn.every_call, turn.never_calls] if code else [])
        for turn in case.turns
    ]


def _checked(case: Case, skills: Skills, execute: bool) -> Case:
    """The case after the checks that the model's calls go through. It must be possible to meet."""
    turns, given = [], set[str]()
    for turn in case.turns:
        given |= turn.results.keys() | {c["name"] for c in turn.every_call if has_outcome(c)}
        goes_on = turn.needs_answer or turn is not case.turns[-1]
        try:
            turns.append(_checked_turn(turn, skills))
            lacking = {call["name"] for call in turn.every_call} - given
            if lacking and goes_on and not execute:
                raise CallError(
                    f'The turn can\'t go on without a "result" for {min(lacking)}. Give one, or '
                    "let the skills really run, with execute=True or --execute."
                )
        except CallError as error:
            sensitive = {name for skill in skills.values() for name in skill.sensitive}
            hide = Outcome(case, Attempt(), [], sensitive).redactor()
            message = f"The case {hide.text(turn.question)!r} expects what can't be"
            raise DefinitionError(f"{message}: {hide.known_values(str(error))}") from None
    return replace(turns[0], then=turns[1:])


def _checked_turn(turn: Case, skills: Skills) -> Case:
    def checked(call: Json) -> Json:
        if call["name"] not in skills:
            raise CallError(f"There is no skill {call['name']!r} in {', '.join(skills) or 'none'}.")
        skill = skills[call["name"]]
        known = skill.parameters["properties"]
        if known and (unknown := call.get("with", {}).keys() - known.keys()):
            raise CallError(f"{skill.name} has no {min(unknown)!r}. It takes {', '.join(known)}.")
        if "arguments" not in call:
            return call
        return {**call, "arguments": check_arguments(skill, call["arguments"]).arguments}

    for name in [*(name for name in turn.may_call if name != ANY), *turn.results]:
        checked({"name": name})
    return replace(
        turn,
        calls=[checked(call) for call in turn.calls],
        also=[[checked(call) for call in calls] for calls in turn.also],
        never_calls=[call if call == {"name": ANY} else checked(call) for call in turn.forbidden],
    )
