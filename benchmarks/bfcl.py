"""The built-in model against its card's recipe, on BFCL: python -m benchmarks.bfcl DIRECTORY."""

import argparse
import json
import os
import time
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from jsonschema import Draft202012Validator

from benchmarks.baseline import baseline
from benchmarks.bfcl_data import CATEGORIES, Entry, load, sample
from benchmarks.bfcl_score import mistake
from skillkit import Agent, Model, Skill, local
from skillkit.evaluation.drawing import Table, as_text
from skillkit.evaluation.progress import Attempt, collect, digest
from skillkit.evaluation.stats import gain, share
from skillkit.local.engine import SLOTS
from skillkit.record import Call, Json

SIDES = ("baseline", "skillkit")
Results = dict[str, dict[str, Attempt]]  # by side, then by entry id


def propose(model: Model, entry: Entry) -> Attempt:
    """As a user would have it: a skill that declares no kind is a write, and the guards are on."""
    skills = [Skill.from_dict(definition, lambda **_: None) for definition in entry.definitions]
    return Attempt.of(Agent(skills, model=model).preview(entry.messages))


def first_reply(model: Model, entry: Entry) -> Attempt:
    """The calls in one reply, with no check and no second try."""
    tools = [{"type": "function", "function": definition} for definition in entry.definitions]
    response = model.complete(model.prepare({"messages": entry.messages, "tools": tools}))
    message = response["choices"][0]["message"]
    functions = [call["function"] for call in message.get("tool_calls", ())]
    calls = [function | {"arguments": json.loads(function["arguments"])} for function in functions]
    return Attempt(calls=calls, text=message["content"], **response.get("usage", {}))


def run(entries: Sequence[Entry], model: Model, args: argparse.Namespace) -> Results:
    sides = [args.only] if args.only else list(SIDES)
    ask = {"baseline": partial(first_reply, baseline()), "skillkit": partial(propose, model)}
    setup = {"baseline": "card", "skillkit": args.label}

    @cache
    def warm_up(side: str) -> None:
        """Loading the model, and reading a side's fixed instructions, are not a case's time."""
        for number in range(SLOTS if side == "skillkit" else 1):
            function = {"name": f"wait{number}", "parameters": {"type": "dict", "properties": {}}}
            ask[side](Entry("", "", [{"role": "user", "content": "Hello"}], [function], []))

    def job(side: str, entry: Entry) -> Attempt:
        warm_up(side)
        started = time.process_time()  # unlike the clock, it doesn't count other programs' work
        attempt = ask[side](entry)
        attempt.seconds = time.process_time() - started
        return attempt

    def key(side: str, entry: Entry) -> str:
        return (
            f"{side}:{entry.id}:{digest(args.model, setup[side], entry.messages, entry.functions)}"
        )

    jobs = {key(side, entry): partial(job, side, entry) for entry in entries for side in sides}
    attempts = collect(jobs, args.keep, minutes=args.minutes)
    return {side: {e.id: attempts[key(side, e)] for e in entries} for side in sides}


def fault(entry: Entry, attempt: Attempt) -> str | None:
    return mistake(entry, [Call(**call) for call in attempt.calls])


def malformed(entry: Entry, call: Json) -> bool:
    """An unknown name, an unknown key or a wrong type, judged apart from skillkit's own checks."""
    schema = next((d["parameters"] for d in entry.definitions if d["name"] == call["name"]), None)
    if schema is None or not call["arguments"].keys() <= schema.get("properties", {}).keys():
        return True
    errors = Draft202012Validator(schema).iter_errors(call["arguments"])
    return any(error.validator == "type" for error in errors)


def summary(entries: Sequence[Entry], results: Results) -> Table:
    """Every figure is over the cases that each side answered, with categories weighted equally."""
    done = [e for e in entries if not any(side[e.id].failure for side in results.values())]
    groups = {e.category: [f for f in done if f.category == e.category] for e in done}
    title = f"{len(done)} of {len(entries)} cases, in {len(groups)} categories (95% intervals)"
    rows = []
    for name, chosen in [*((c, [g]) for c, g in groups.items()), ("all", list(groups.values()))]:
        right = [
            [[not fault(entry, side[entry.id]) for entry in group] for group in chosen]
            for side in results.values()
        ]
        paired = [list(zip(*pair, strict=True)) for pair in zip(*right, strict=True)]
        change = str(gain(*paired)) if len(right) == 2 else ""
        rows.append([name, *(str(share(*side)) for side in right), change])
    for measure in ("seconds", "prompt_tokens", "completion_tokens") if done else ():
        means = [
            fmean(fmean(getattr(side[e.id], measure) or 0 for e in g) for g in groups.values())
            for side in results.values()
        ]
        ratio = f"x{means[1] / means[0]:.2f}" if len(means) == 2 and means[0] else ""
        rows.append([f"{measure} per case", *(f"{mean:.1f}" for mean in means), ratio])
    bad = [sum(malformed(e, c) for e in done for c in s[e.id].calls) for s in results.values()]
    refused = [sum(len(side[e.id].refused) for e in done) for side in results.values()]
    rows += [["malformed calls", *map(str, bad), ""], ["refused calls", *map(str, refused), ""]]
    return Table(title, ["", *results, "change"], rows)


def problems(entries: Sequence[Entry], results: Results, *, mistakes: bool) -> Table:
    rows = []
    for name, side in results.items():
        for entry in entries:
            attempt = side[entry.id]
            if attempt.failure and attempt.source != "waiting":
                rows.append([f"{name} {entry.id}", f"not scored: {attempt.failure}", "", ""])
            elif mistakes and not attempt.failure and (why := fault(entry, attempt)):
                got = str(attempt.calls or attempt.text)
                rows.append([f"{name} {entry.id}", why, entry.messages[-1]["content"], got])
    return Table("Problems", ["", "Why", "Asked", "Got"], rows, long=True)


def engine_version() -> str:
    """Changes with any edit to the built-in model's prompt or decoding."""
    files = sorted(path for path in Path(local.__file__).parent.iterdir() if path.is_file())
    return digest([path.read_bytes() for path in files])[:8]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("directory", help="holds BFCL_v4_<category>.json and possible_answer/")
    add("--count", type=int, default=12, help="cases from each category (12)")
    add("--skip", type=int, default=0, help="cases to pass over first, for a fresh sample")
    add("--seed", type=int, default=0)
    add("--categories", nargs="+", default=CATEGORIES)
    add("--only", choices=SIDES, help="run one side")
    add("--model", default="local")
    add("--keep", default="bfcl.progress.jsonl", help="the file that keeps the generations")
    add("--label", default=engine_version(), help="skillkit's generations are kept under this")
    add("--minutes", type=float, help="start no case after this long; 0 only scores what is kept")
    add("--mistakes", action="store_true", help="list every wrong answer")
    args = parser.parse_args(argv)
    os.environ["SKILLKIT_RECORDINGS"] = "off"
    everything = load(args.directory, args.categories)
    entries = sample(everything, args.count, skip=args.skip, seed=args.seed)
    results = run(entries, Model(args.model), args)
    print(as_text([problems(entries, results, mistakes=args.mistakes), summary(entries, results)]))
    print(f"Label: {args.label}")
    return int(any(attempt.failure for side in results.values() for attempt in side.values()))


if __name__ == "__main__":
    raise SystemExit(main())
