"""Measure whole conversations, judged by rule: python -m benchmarks.conversations."""

import argparse
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import median

from benchmarks.conversation_cases import FRESH, TUNED, Case
from benchmarks.conversation_skills import INSTRUCTIONS, SKILLS
from skillkit import Agent, Model, Run


def reports(run: Run, expected: str) -> bool:
    """Whether the answer gives each expected value, unchanged, and a skill really returned it."""
    results = " ".join(str(call.result) for call in run.calls if call.error is None)
    return all(values_in(expected) <= values_in(text) for text in (run.answer, results))


def values_in(text: str) -> set[object]:
    found = re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?|[a-z]+", text.replace(",", "").lower(), re.A)
    return {word if word.isalpha() else float(word) for word in found}


JUDGES: dict[str, Callable[[Run, str], bool]] = {
    "greet": lambda run, _: not run.calls and bool(run.answer.strip()),
    "ask": lambda run, _: not run.calls and bool(re.search(r"[?？]|provide", run.answer)),
    "chain": reports,
    "correct": reports,
    "report": reports,
    "fail": lambda run, _: bool(run.calls) and all(call.error for call in run.calls),
}


def is_right(case: Case, run: Run) -> bool:
    """Whatever the kind, a run must end by itself, and try no write that was not asked for."""
    unasked = {s.name for s in SKILLS[case.skills] if s.kind == "write"} - {case.writes}
    is_orderly = run.status == "answered" and not unasked & {call.name for call in run.calls}
    return is_orderly and JUDGES[case.kind](run, case.expected)


def measure(cases: list[Case], model: Model, mode: str) -> None:
    marks, seconds = defaultdict(list), defaultdict(list)
    for case in cases:
        agent = Agent(
            SKILLS[case.skills], model, mode, instructions=INSTRUCTIONS.get(case.skills, "")
        )
        start = time.perf_counter()
        run = agent.run(case.question)
        seconds[case.kind].append(took := time.perf_counter() - start)
        marks[case.kind].append(right := is_right(case, run))
        print(f"{'right' if right else 'WRONG'} {took:.1f} s", case.question)
        for call in run.calls:
            print(f"    {call.name}({call.arguments}) -> {call.error or call.result}")
        print(f"    {run.answer!r}", flush=True)
    for kind, found in marks.items():
        print(f"{kind}: {sum(found)} of {len(found)}, median {median(seconds[kind]):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--mode", default="native")
    parser.add_argument("--tuned", action="store_true", help="ask TUNED instead of FRESH")
    args = parser.parse_args()
    os.environ["SKILLKIT_RECORDINGS"] = "off"
    measure(TUNED if args.tuned else FRESH, Model(args.model), args.mode)


if __name__ == "__main__":
    main()
