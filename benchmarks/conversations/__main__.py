"""Measure whole conversations beside the baseline: python -m benchmarks.conversations."""

import argparse
import json
import os
import time
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.conversations.labels import (
    GROUPS,
    Turn,
    as_case,
    conversations,
    fresh_skills,
    is_chinese,
)
from skillkit import Agent, Model, ModelError, Skill
from skillkit.atomic import append_line
from skillkit.evaluation import Case
from skillkit.evaluation.judge import Verdict, judge
from skillkit.evaluation.play import Player
from skillkit.evaluation.stats import share
from skillkit.local import generate
from skillkit.record import Json

SIDES = ["baseline", "skillkit"]


class Row(NamedTuple):
    seen: Json
    verdict: Verdict
    in_chinese: bool | None  # None if the user wrote English


def load_model(side: str, name: str) -> Model:
    if side == "baseline":
        from benchmarks.baseline import baseline

        model = baseline()
    else:
        model = Model(name)
    Agent([], model).run("Hello")  # so that no timed turn pays for loading
    return model


def converse(
    name: str, questions: list[str], model: Model, mode: str, guards: bool | None = None
) -> Iterator[Json]:
    """Ask the questions in turn, on fresh data. No label is given, so none can steer the run."""
    skills, instructions = fresh_skills(name)
    player = Player(Agent(skills, model, mode, instructions, guards=guards), execute=True)
    history: list[Json] = []
    for question in questions:
        wall, processor = time.perf_counter(), time.process_time()
        try:
            run = player.ask([Case(question, [])], history)
            status, history = run.status, run.messages
        except ModelError as error:  # the model runs in this process, so the fault is its own
            run, status = error.run, f"failed: {error}"
        times = {"wall": time.perf_counter() - wall, "processor": time.process_time() - processor}
        yield player.transcript(run) | {"status": status} | times


@cache
def skills_of(name: str) -> dict[str, Skill]:
    return {skill.name: skill for skill in fresh_skills(name)[0]}


def judged(name: str, turns: list[Turn], transcript: list[Json]) -> Iterator[Row]:
    skills = skills_of(name)
    verdicts = judge(as_case(turns, skills), transcript, skills)
    for n, (turn, verdict) in enumerate(zip(turns, verdicts, strict=True)):
        in_chinese = is_chinese(transcript[: n + 1]) if turn.in_chinese else None
        yield Row(transcript[n], verdict, in_chinese)


def transcripts(args: argparse.Namespace) -> Iterator[tuple[str, str, list[Turn], list[Json]]]:
    """Each conversation that was kept before, or that there is time to hold now."""
    lines = args.keep.read_bytes().splitlines() if args.keep and args.keep.exists() else []
    kept = {json.dumps(line["key"]): line["turns"] for line in map(json.loads, lines)}
    deadline = time.monotonic() + args.minutes * 60
    names = dict.fromkeys(name for word in args.sets for name in GROUPS.get(word, [word]))
    guards = False if "guards" in args.without else None
    for name, side in product(names, [args.only] if args.only else SIDES):
        loaded = cache(load_model)  # anew each time, as the other side may have unloaded it
        label = " without ".join([args.label or args.model, *sorted(args.without)])
        label = label if side == "skillkit" else ""
        for turns in conversations(name):
            questions = [turn.user for turn in turns]
            key = [side, label, args.mode, name, questions]
            seen = kept.get(json.dumps(key))
            if seen is None and time.monotonic() < deadline:
                seen = list(converse(name, questions, loaded(side, args.model), args.mode, guards))
                if args.keep:
                    append_line(args.keep, {"version": 1, "key": key, "turns": seen})
            if seen:
                yield side, name, turns, seen


def show(heading: str, seen: Json, faults: list[str]) -> None:
    print(f"[{heading}] {seen['user']}\n    {'; '.join(faults) or 'right'}")
    for call in seen["calls"]:
        outcome = f"ERROR {call['error']}" if call["error"] else call["result"]
        print(f"    {call['name']}({call['arguments']}) -> {outcome}")
    print(f"    {seen['answer']!r}", flush=True)


def summary(rows: list[Row]) -> str:
    right = [not row.verdict.faults for row in rows]
    chinese = [r.in_chinese and not r.verdict.faults for r in rows if r.in_chinese is not None]
    processor, wall = (fmean(row.seen[key] for row in rows) for key in ("processor", "wall"))
    return (
        f"right {sum(right)}/{len(right)} = {share(right)}; "
        f"Chinese, right and in Chinese {sum(chinese)}/{len(chinese)}; "
        f"unasked writes {sum(row.verdict.unasked_writes for row in rows)}; "
        f"a turn {processor:.1f} s processor, {wall:.1f} s wall"
    )


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    choices = [*GROUPS, *GROUPS["tuning"], *GROUPS["held-out"]]
    add("--sets", nargs="+", choices=choices, default=["tuning"])
    add("--only", choices=SIDES)
    add("--mode", default="native")
    add("--model", default="local")
    add("--without", nargs="+", choices=["adapter", "guards"], default=[], help="to see their gain")
    add("--label", help="names this version of skillkit's side in --keep (default: the model)")
    add("--keep", type=Path, help="a JSONL file of transcripts, to resume from or judge again")
    add("--minutes", type=float, default=float("inf"), help="start nothing later; 0 only judges")
    add("--mistakes", action="store_true", help="print the turns that failed")
    add("--transcripts", action="store_true", help="print every turn")
    return parser.parse_args(argv)


def main(argv: list[str] | None = None) -> None:
    args = parse(argv)
    os.environ["SKILLKIT_RECORDINGS"] = "off"
    if "adapter" in args.without:
        generate.ADAPTER = None
    results: dict[str, dict[str, list[Row]]] = {}
    for side, name, turns, transcript in transcripts(args):
        for row in judged(name, turns, transcript):
            results.setdefault(side, {}).setdefault(name, []).append(row)
            faults = row.verdict.faults + ["not in Chinese"] * (row.in_chinese is False)
            if args.transcripts or (args.mistakes and faults):
                show(f"{side}, {name}", row.seen, faults)
    for side, sets in results.items():
        print(side)
        overall = [row for rows in sets.values() for row in rows]
        for name, rows in (sets | {"overall": overall}).items():
            print(f"  {name:<16}{summary(rows)}")


if __name__ == "__main__":
    main()
