"""Run an agent over cases, and judge what it did."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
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
    workers: int = 1,
) -> Report:
    """Put each case to the agent, and judge its calls and answers. No skill runs unless `execute`.

    With `progress`, each reply is saved to that file as it comes and is not asked for again.
    `workers` is how many cases are asked at once.
    """
    rows = load_cases(cases) if isinstance(cases, str | Path) else cases
    asked = [as_case(row, f"Case {number}") for number, row in enumerate(rows, 1)]
    if not asked:
        raise DefinitionError("There are no cases to evaluate.")
    if not isinstance(execute, bool):
        raise DefinitionError(f"execute is True or False, not {execute!r}.")
    if type(workers) is not int or workers < 1:
        raise DefinitionError(f"workers is a whole number from 1 up, not {workers!r}.")
    skills = {skill.name: skill for skill in agent.skills}
    checked = [_checked(case, skills, execute) for case in asked]  # before any request
    idle: list[Player] = []  # a player holds one case at a time, and takes a while to make

    def ask(case: Case) -> Attempt:
        if case.first_step_only and not execute:
            return Attempt.of(agent.preview(case.question, history=case.history, caller=caller))
        try:
            player = idle.pop()
        except IndexError:
            player = Player(agent, caller, execute)
        attempt = Attempt.of_turns(list(player.play(case)))
        idle.append(player)
        return attempt

    keys = _keys(agent, checked, caller, execute)
    jobs = {key: partial(ask, case) for key, case in zip(keys, checked, strict=True)}
    attempts = collect(jobs, progress, workers=workers).values()
    sensitive = _sensitive(skills)
    outcomes = [
        Outcome(case, attempt, judge(labels, attempt.transcript(), skills), sensitive)
        for case, labels, attempt in zip(asked, checked, attempts, strict=True)
    ]
    return Report(name or f"{agent.model.label}, {agent.mode}", outcomes)


def _keys(agent: Agent, cases: list[Case], caller: Caller | None, execute: bool) -> Iterator[str]:
    """A reply is filed under all that steers it. The other labels can change at no cost."""
    setup, seen = (
        [fingerprint(agent), sorted(caller.permissions) if caller else None],
        Counter[str](),
    )
    code = digest([skill.fingerprint for skill in agent.skills]) if execute else None
    context = agent.context and agent.context.max_tokens
    for case in cases:
        turns = [
            (
                [turn.question, turn.results, [c for c in turn.every_call if has_outcome(c)]],
                execute and [code, turn.every_call, turn.never_calls],
            )
            for turn in case.turns
        ]
        played = [] if case.first_step_only and not execute else [turns, context]
        key = digest(*setup, case.question, case.history, *played)
        seen[key] += 1
        yield f"{key}-{seen[key]}"


def _checked(case: Case, skills: Skills, execute: bool) -> Case:
    """The case after the checks that the model's calls go through. It must be possible to meet."""
    if unknown := case.skills - skills.keys():
        known = ", ".join(skills) or "none"
        raise _impossible(case, case, skills, f"There is no skill {min(unknown)!r} among {known}.")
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
            raise _impossible(case, turn, skills, str(error)) from None
    return replace(turns[0], then=turns[1:])


def _impossible(case: Case, turn: Case, skills: Skills, why: str) -> DefinitionError:
    hide = Outcome(case, Attempt(), [], _sensitive(skills)).redactor()
    question = hide.text(turn.question)
    return DefinitionError(f"The case {question!r} can't be used: {hide.known_values(why)}")


def _sensitive(skills: Skills) -> set[str]:
    return {name for skill in skills.values() for name in skill.sensitive}


def _checked_turn(turn: Case, skills: Skills) -> Case:
    def checked(call: Json) -> Json:
        if call["name"] == ANY:
            return call
        skill = skills[call["name"]]
        known = skill.parameters["properties"]
        if known and (unknown := call.get("with", {}).keys() - known.keys()):
            raise CallError(f"{skill.name} has no {min(unknown)!r}. It takes {', '.join(known)}.")
        if "arguments" not in call:
            return call
        return {**call, "arguments": check_arguments(skill, call["arguments"]).arguments}

    return replace(
        turn,
        calls=[checked(call) for call in turn.calls],
        also=[[checked(call) for call in calls] for calls in turn.also],
        never_calls=[checked(call) for call in turn.forbidden],
    )
