"""Measure routing on BFCL's functions pooled in one registry: python -m benchmarks.routing DIR."""

import argparse
import hashlib
import statistics
import time
from collections.abc import Callable
from typing import Any

from benchmarks.bfcl_data import CATEGORIES, Entry, load, sent_name
from skillkit import Router, Skill, skill
from skillkit.choose.lint import lint
from skillkit.choose.offer import offer


def pooled(entries: list[Entry]) -> list[Skill]:
    """Every function once; the first definition of a name wins."""
    definitions: dict[str, Any] = {}
    for entry in entries:
        for definition in entry.definitions:
            definitions.setdefault(definition["name"], definition)
    return [Skill.from_dict(definition) for definition in definitions.values()]


def question(entry: Entry) -> str:
    return str([m["content"] for m in entry.messages if m["role"] == "user"][-1])


def recall(label: str, router: Router, entries: list[Entry]) -> None:
    """The share of questions with every needed skill in the top 8, also on two halves."""
    halves: tuple[list[bool], list[bool]] = ([], [])
    for entry in entries:
        needed = {sent_name(name) for call in entry.answers for name in call}
        chosen = {each.name for each in router.select(question(entry), 8)}
        halves[hashlib.sha256(entry.id.encode()).digest()[1] % 2].append(needed <= chosen)
    both, first, second = map(statistics.mean, (halves[0] + halves[1], *halves))
    print(f"{label}: {both:.3f} in the top 8 (halves: {first:.3f} and {second:.3f})")


def timed(label: str, work: Callable[[str], Any], questions: list[str]) -> None:
    times = []
    for text in questions:
        started = time.process_time()
        work(text)
        times.append((time.process_time() - started) * 1000)
    slow = sorted(times)[int(len(times) * 0.99)]
    print(f"  {label}: median {statistics.median(times):.2f} ms, 99th percentile {slow:.2f} ms")


def speed(skills: list[Skill], questions: list[str], size: int) -> None:
    """CPU time with the pool copied under new names until it has this size."""
    many = [
        skill(skills[n % len(skills)], name=f"{skills[n % len(skills)].name[:56]}_{n}")
        for n in range(size)
    ]
    started = time.process_time()
    router, allowed = Router(many), {each.name: each for each in many}
    built = time.process_time()
    lint(many)
    print(f"{size} skills: index {built - started:.2f} s, lint {time.process_time() - built:.2f} s")
    timed("select", router.select, questions)
    timed("offer", lambda q: offer(router, allowed, [{"role": "user", "content": q}]), questions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", help="BFCL's data folder")
    parser.add_argument("--only", choices=["words", "semantic", "speed"])
    args = parser.parse_args()
    entries = load(args.directory, sorted(set(CATEGORIES) - {"irrelevance"}))
    skills = pooled(entries)
    print(f"{len(entries)} questions, {len(skills)} skills")
    if args.only in (None, "words"):
        recall("words", Router(skills), entries)
    if args.only in (None, "semantic"):
        started = time.process_time()
        router = Router(skills, semantic=True)
        print(f"embedding the skills: {time.process_time() - started:.0f} s")
        timed("select", router.select, [question(entry) for entry in entries])
        recall("semantic", router, entries)
    if args.only in (None, "speed"):
        for size in (1000, 10_000):
            speed(skills, [question(entry) for entry in entries], size)


if __name__ == "__main__":
    main()
