"""Time what users call, at its usual size and at ten times that: python -m benchmarks.features"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice

from skillkit import Agent, Router, Skill
from skillkit.choose.lint import lint
from skillkit.cli import COMMANDS
from skillkit.evaluation import Case, evaluate
from skillkit.examples import EXAMPLES
from skillkit.examples.shop import Shop
from skillkit.observe.audit import AuditLog
from skillkit.read.reply import read_reply
from skillkit.testing import calls, scripted
from skillkit.views import timeline

SENTENCE = "Order O1001 left the warehouse {today}, and `should` arrive [soon]. 订单已经发出。\n"
STOCK = ("get_inventory", {"product_id": "A0045"})


def text(size):
    return (SENTENCE * size)[:size]


def definitions(count):
    shop = islice(cycle(Shop().skills), count)
    return [s.definition["function"] | {"name": f"{s.name}_{n}"} for n, s in enumerate(shop)]


def skills(count):
    return [Skill.from_dict(definition) for definition in definitions(count)]


def long_run(count, **options):
    sums = [("calculator", {"num1": n, "operation": "square"}) for n in range(count)]
    return Agent(EXAMPLES, scripted(calls(*sums), "Done."), **options).run("Square them.")


# Each takes a size, prepares its input, and returns the work to time.


def streaming(size):
    agent = Agent(EXAMPLES, scripted(text(size)))
    return lambda: list(agent.stream("Where is it?"))


def reading(size):
    call = json.dumps({"name": STOCK[0], "arguments": STOCK[1]})
    message = {"content": f"{text(size)}\n<tool_call>{call}</tool_call>"}
    return lambda: read_reply({"choices": [{"message": message}]}, [STOCK[0]])


def long_result(size):
    rows = [{"id": n, "name": "Desk lamp", "price": 19.5} for n in range(size)]
    report = Skill(lambda: rows, name="report")
    return lambda: Agent([report], scripted(calls(("report", {})), "Done.")).run("Report.")


def indexing(size):
    many = skills(size)
    return lambda: Router(many)


def routed_run(size):
    agent = Agent(skills(size), scripted("Done."))
    return lambda: agent.run("Where is my order O1001?")


def linting(size):
    many = skills(size)
    return lambda: lint(many)


def evaluating(size):
    cases = [Case(f"Stock {n}?", [{"name": STOCK[0], "arguments": STOCK[1]}]) for n in range(size)]
    return lambda: evaluate(Agent(EXAMPLES, scripted(calls(STOCK))), cases)._repr_mimebundle_()


def auditing(size):
    return lambda: long_run(size, observers=[AuditLog("audit.jsonl")])


def drawing(size):
    run = long_run(size)
    return lambda: timeline.as_html(run)


FEATURES = [
    ("Stream an answer", "characters", 2_000, streaming),
    ("Read a long reply", "characters", 20_000, reading),
    ("Summarise a long result", "rows", 5_000, long_result),
    ("Index skills for routing", "skills", 100, indexing),
    ("A routed run", "skills", 1_000, routed_run),
    ("Lint", "skills", 50, linting),
    ("Evaluate and draw the report", "cases", 50, evaluating),
    ("A run with an audit log", "calls", 20, auditing),
    ("Draw a run", "calls", 20, drawing),
]


def best_ms(work, clock=time.process_time):
    times = []
    for _ in range(3):
        started = clock()
        work()
        times.append(clock() - started)
    return min(times) * 1000


def command_ms(*arguments):
    command = [sys.executable, "-m", "skillkit", *arguments]
    return best_ms(lambda: subprocess.run(command, capture_output=True, check=True), time.monotonic)


def main():
    print("| CPU ms | usual size | at that | at ten times that |\n| --- | --- | --- | --- |")
    for label, unit, size, prepare in FEATURES:
        usual, large = best_ms(prepare(size)), best_ms(prepare(size * 10))
        print(f"| {label} | {size:,} {unit} | {usual:.1f} | {large:.1f} |", flush=True)
    print("\n| command | ms |\n| --- | --- |")
    for name in COMMANDS:
        print(f"| `{name} --help` | {command_ms(name, '--help'):.0f} |", flush=True)
    print(f"| `ask`, from a recording | {command_ms('ask', '商品 A0045 现在还剩几件？'):.0f} |")


if __name__ == "__main__":
    os.environ["SKILLKIT_RECORDINGS"] = "only"  # never time a download or a live model
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
