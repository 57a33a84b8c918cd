"""The built-in model under load: python -m benchmarks.local_load {memory,neighbour}."""

import argparse
import os
import resource
import subprocess
import sys
import time

from skillkit import Agent, Model
from skillkit.examples import EXAMPLES

QUESTIONS = ["What is 371 times 29?", "How many of B0012 are left?", "Divide 918 by 27."]


def memory(agent: Agent) -> None:
    """Fill the context, and then ask something else, which makes the engine put it aside."""
    notes = " ".join(f"Shelf {number} is fine." for number in range(1000, 1750))
    for question in (QUESTIONS[0], f"{notes} How many of A0045 are left?", QUESTIONS[1]):
        start = time.perf_counter()
        run = agent.preview(question)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # Linux counts KiB
        took, tokens = time.perf_counter() - start, run.rounds[0].tokens("prompt")
        print(f"{tokens} tokens, {took:.0f} s, peak {peak:.2f} GB: {run.pending}", flush=True)


def neighbour(agent: Agent) -> None:
    """Whole runs, first alone and then beside a process that keeps one core busy."""

    def seconds() -> float:
        start = time.perf_counter()
        for question in QUESTIONS:
            agent.run(question)
        return (time.perf_counter() - start) / len(QUESTIONS)

    agent.run("Hello")  # loading is not a run's time
    alone = seconds()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = seconds()
        finally:
            busy.kill()
    print(f"{alone:.1f} s a run alone, {beside:.1f} s beside a busy process: x{beside / alone:.1f}")


def main() -> None:
    measures = {"memory": memory, "neighbour": neighbour}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    os.environ["SKILLKIT_RECORDINGS"] = "off"
    measures[parser.parse_args().what](Agent(EXAMPLES, Model("local")))


if __name__ == "__main__":
    main()
