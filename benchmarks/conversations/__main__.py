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

from benchmarks.conversations.cases import GROUPS, Turn, conversations, fresh_skills
from benchmarks.conversations.judge import Verdict, judge
from skillkit import Agent, Call, Model, ModelError
from skillkit.evaluation.stats import share
from skillkit.jsonl import append_line
from skillkit.record import Json

SIDES = ["baseline", "skillkit"]
Row = tuple[Json, Verdict]


def load_model(side: str, name: str) -> Model:
    if side == "baseline":
        from benchmarks.baseline import baseline

        model = baseline()
    else:
        model = Model(name)
    Agent([], model).run("Hello")  # so that no timed turn pays for loading
    return model


def call_record(call: Call, writes: set[str]) -> Json:
    fields = {key: getattr(call, key) for key in ("name", "arguments", "result", "error")}
    return fields | {"ran": call.attempts > 0, "writes": call.name in writes}


def converse(name: str, questions: list[str], model: Model, mode: str) -> Iterator[Json]:
    """Ask the questions in turn, on fresh data, and yield what happened."""
    skills, instructions = fresh_skills(name)
    writes = {skill.name for skill in skills if skill.kind == "write"}
    agent, history = Agent(skills, model, mode, instructions), None
    for question in questions:
        wall, processor = time.perf_counter(), time.process_time()
        try:
            run = agent.run(question, history=history)
            status, history = run.status, run.messages
        except ModelError as error:
            run, status = error.run, f"failed: {error}"
        yield {
            "user": question,
            "answer": run.answer,
            "status": status,
            "calls": [call_record(call, writes) for call in run.calls],
            "wall": time.perf_counter() - wall,
            "processor": time.process_time() - processor,
        }


def transcripts(args: argparse.Namespace) -> Iterator[tuple[str, str, list[Turn], list[Json]]]:
    """Each conversation that was kept before, or that there is time to hold now."""
    lines = args.keep.read_bytes().splitlines() if args.keep and args.keep.exists() else []
    kept = {json.dumps(line["key"]): line["turns"] for line in map(json.loads, lines)}
    deadline = time.monotonic() + args.minutes * 60
    names = dict.fromkeys(name for word in args.sets for name in GROUPS.get(word, [word]))
    for name, side in product(names, [args.only] if args.only else SIDES):
        loaded = cache(load_model)  # anew each time, as the other side may have unloaded it
        label = (args.label or args.model) if side == "skillkit" else ""
        for turns in conversations(name):
            questions = [turn.user for turn in turns]
            key = [side, label, args.mode, name, questions]
            seen = kept.get(json.dumps(key))
            if seen is None and time.monotonic() < deadline:
                seen = list(converse(name, questions, loaded(side, args.model), args.mode))
                if args.keep:
                    append_line(args.keep, {"version": 1, "key": key, "turns": seen})
            if seen:
                yield side, name, turns, seen


def show(heading: str, seen: Json, verdict: Verdict) -> None:
    faults = verdict.faults + ["not in Chinese"] * (verdict.in_chinese is False)
    print(f"[{heading}] {seen['user']}\n    {'; '.join(faults) or 'right'}")
    for call in seen["calls"]:
        outcome = f"ERROR {call['error']}" if call["error"] else call["result"]
        print(f"    {call['name']}({call['arguments']}) -> {outcome}")
    print(f"    {seen['answer']!r}", flush=True)


def summary(rows: list[Row]) -> str:
    right = [not verdict.faults for _, verdict in rows]
    chinese = [v.in_chinese and not v.faults for _, v in rows if v.in_chinese is not None]
    processor, wall = (fmean(seen[key] for seen, _ in rows) for key in ("processor", "wall"))
    return (
        f"right {sum(right)}/{len(right)} = {share(right)}; "
        f"Chinese, right and in Chinese {sum(chinese)}/{len(chinese)}; "
        f"unasked writes {sum(verdict.unasked_writes for _, verdict in rows)}; "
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
    add("--label", help="names this version of skillkit's side in --keep (default: the model)")
    add("--keep", type=Path, help="a JSONL file of transcripts, to resume from or judge again")
    add("--minutes", type=float, default=float("inf"), help="start nothing later; 0 only judges")
    add("--mistakes", action="store_true", help="print the turns that failed")
    add("--transcripts", action="store_true", help="print every turn")
    return parser.parse_args(argv)


def main(argv: list[str] | None = None) -> None:
    args = parse(argv)
    os.environ["SKILLKIT_RECORDINGS"] = "off"
    results: dict[str, dict[str, list[Row]]] = {}
    for side, name, turns, transcript in transcripts(args):
        for seen, verdict in zip(transcript, judge(turns, transcript), strict=True):
            results.setdefault(side, {}).setdefault(name, []).append((seen, verdict))
            failed = verdict.faults or verdict.in_chinese is False
            if args.transcripts or (args.mistakes and failed):
                show(f"{side}, {name}", seen, verdict)
    for side, sets in results.items():
        print(side)
        overall = [row for rows in sets.values() for row in rows]
        for name, rows in (sets | {"overall": overall}).items():
            print(f"  {name:<14}{summary(rows)}")


if __name__ == "__main__":
    main()
