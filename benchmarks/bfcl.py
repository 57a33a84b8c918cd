"""The built-in model against its card's recipe, on BFCL: python -m benchmarks.bfcl DIRECTORY."""

import argparse
import os
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from statistics import fmean

from jsonschema import Draft202012Validator

from benchmarks import bfcl_baseline
from benchmarks.bfcl_data import CATEGORIES, Entry, load, sample
from benchmarks.bfcl_score import mistake
from skillkit import Agent, Model, Skill, local
from skillkit.evaluation.attempts import Attempt, collect, digest
from skillkit.evaluation.drawing import Table, as_text
from skillkit.evaluation.stats import gain, share
from skillkit.record import Call, Json

SIDES = ("baseline", "skillkit")
Results = dict[str, dict[str, Attempt]]  # by side, then by entry id


def propose(model: Model, entry: Entry) -> Attempt:
    skills = [Skill.from_dict(definition, lambda **_: None) for definition in entry.definitions]
    return Attempt.of(Agent(skills, model=model).preview(entry.messages))


def run(entries: Sequence[Entry], model: Model, args: argparse.Namespace) -> Results:
    sides = [args.only] if args.only else list(SIDES)
    prompt = bfcl_baseline.download_prompt() if "baseline" in sides else ""
    ask = {
        "baseline": partial(bfcl_baseline.ask, model, prompt),
        "skillkit": partial(propose, model),
    }
    setup = {"baseline": prompt, "skillkit": args.label}

    @lru_cache(maxsize=1)
    def warm_up(side: str) -> None:
        """Loading the model, and reading a side's fixed instructions, are not a case's time."""
        function = {"name": "wait", "parameters": {"type": "dict", "properties": {}}}
        hello = Entry("", "", [{"role": "user", "content": "Hello"}], [function], [])
        if side == "baseline":
            ask[side](hello)
        else:
            tools = [{"type": "function", "function": hello.definitions[0]}]
            model.complete(model.prepare({"messages": hello.messages, "tools": tools}))

    def job(side: str, entry: Entry) -> Attempt:
        warm_up(side)
        return ask[side](entry)

    def key(side: str, entry: Entry) -> str:
        return (
            f"{side}:{entry.id}:{digest(args.model, setup[side], entry.messages, entry.functions)}"
        )

    # The sides alternate, so that a busy machine slows both. They do so in blocks, each after a
    # warm-up, so that a side has its cached prefix as it would in use.
    jobs: dict[str, Callable[[], Attempt]] = {}
    for start in range(0, len(entries), len(CATEGORIES)):
        for side in sides:
            block = entries[start : start + len(CATEGORIES)]
            jobs |= {key(side, entry): partial(job, side, entry) for entry in block}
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
