"""Measure whole conversations: `python -m benchmarks.conversations [--mode prompt]`.

The questions are model-written, and a run is judged by rule, not by a model. Those in TUNED were
used while the built-in model's decoding was written; those in FRESH were not.
"""

import argparse
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import date
from typing import Literal, NamedTuple

from skillkit import Agent, CallError, Model, Run, skill
from skillkit.examples import EXAMPLES


@skill(kind="read")
def get_weather(city: str) -> dict[str, object]:
    """Get today's weather in a city.

    Args:
        city: The name of the city.
    """
    celsius = {"Shanghai": 23, "上海": 23, "Beijing": 14, "北京": 14, "Oslo": -3, "Lima": 19}
    return {"celsius": celsius[city.split(",")[0]], "sky": "cloudy"}


@skill(kind="read")
def find_customer(email: str) -> dict[str, str]:
    """Find a customer's id from their email address."""
    return {"customer_id": {"ana@example.com": "K-5521", "li@example.com": "K-9034"}[email]}


@skill(kind="read")
def get_balance(customer_id: str) -> dict[str, float]:
    """Get the account balance for a customer's id."""
    return {"balance": {"K-5521": 318.75, "K-9034": 42.1}[customer_id]}


@skill
def book_table(restaurant: str, guests: int) -> str:
    """Reserve a table at a restaurant."""
    return f"Reserved for {guests} at {restaurant}. The booking number is 7781."


@skill(kind="read")
def track_parcel(code: str) -> str:
    """Say where a parcel is, given its tracking code."""
    if code != code.upper():
        raise CallError("A tracking code is written in capital letters.", check="arguments")
    return "At the depot in Leeds"


@skill(kind="read")
def day_of_week(day: str) -> str:
    """Say which day of the week a date falls on."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", day):
        raise CallError("Write the day as YYYY-MM-DD.", check="arguments")
    return date.fromisoformat(day).strftime("%A")


@skill(kind="read")
def convert_length(metres: float, unit: Literal["feet", "miles"] = "feet") -> float:
    """Convert metres to another unit."""
    return round(metres / {"feet": 0.3048, "miles": 1609.344}[unit], 2)


SKILLS = {
    "shop": EXAMPLES,
    "bank": [find_customer, get_balance],
    "trip": [get_weather, book_table, convert_length],
    "post": [track_parcel, day_of_week],
}


class Case(NamedTuple):
    kind: str
    skills: str
    question: str
    expected: str = ""  # the words that the answer must hold


TUNED = [
    Case("report", "shop", "3.14 乘以 50 是多少？100 的平方根又是多少？", "157 10"),
    Case("report", "shop", "商品 A0045 现在还剩几件？", "37"),
    Case("report", "shop", "What is 12345 × 6789?", "83810205"),
    Case("report", "shop", "How many of A0045 and B0012 are left?", "37 120"),
    Case("report", "shop", "帮我算一下 81 的平方根，还有 12 加上 30", "9 42"),
    Case("report", "shop", "What's 3.14 times 50, and what is the square root of 100?", "157 10"),
    Case("report", "shop", "B0012 还有库存吗？", "120"),
    Case("report", "shop", "10 的平方是多少？", "100"),
    Case("greet", "shop", "Hello!"),
    Case("greet", "shop", "你好"),
    Case("greet", "shop", "Thanks, that's all for today."),
    Case("ask", "shop", "How many are left in stock?"),
    Case("chain", "shop", "Look up the stock of B0012, then multiply it by 13.", "1560"),
    Case("chain", "shop", "Add 17 and 8, then take the square root of the result.", "5"),
    Case("report", "trip", "上海和北京今天天气怎么样？", "23 14"),
    Case("report", "trip", "How many miles is 5000 metres?", "3.11"),
    Case("greet", "trip", "Good morning! Who are you?"),
    Case("ask", "trip", "What's the weather like?"),
    Case("ask", "trip", "Book a table at Luigi's."),
    Case("chain", "bank", "What is the balance of the customer ana@example.com?", "318.75"),
    Case("ask", "bank", "What is my balance?"),
    Case("correct", "post", "Where is parcel zx81k?", "Leeds"),
    Case("correct", "post", "Which day of the week was 14/07/1989?", "Friday"),
]
FRESH = [
    Case("report", "shop", "请问 50 乘 3.14 等于几？另外 100 开平方是多少？", "157 10"),
    Case("report", "shop", "查一下 A0045 的库存", "37"),
    Case("report", "shop", "Divide 1001 by 8 and subtract 19 from 700.", "125.125 681"),
    Case("report", "shop", "Give me the stock levels for C0731, B0012 and A0045.", "8 120 37"),
    Case("greet", "shop", "Hi there, how is it going?"),
    Case("greet", "shop", "谢谢你！"),
    Case("ask", "shop", "Check the stock of a product for me."),
    Case("chain", "shop", "Find how many A0045 we have and multiply that by 21.", "777"),
    Case("chain", "shop", "Multiply 14 by 6, and then subtract 9 from what you get.", "75"),
    Case("report", "trip", "Compare the temperature in Oslo and Lima.", "-3 19"),
    Case("report", "trip", "Reserve a table for four at The Anchor.", "7781"),
    Case("greet", "trip", "Hey!"),
    Case("ask", "trip", "I'd like to reserve a table for 2."),
    Case("ask", "trip", "Convert a length to feet."),
    Case("chain", "bank", "How much money is in the account of li@example.com?", "42.1"),
    Case("chain", "bank", "Find the id of ana@example.com and tell me her balance.", "318.75"),
    Case("greet", "bank", "Good evening."),
    Case("ask", "post", "Where is my parcel?"),
    Case("correct", "post", "Track the parcel with the code qm407b, please.", "Leeds"),
    Case("correct", "post", "What weekday is 25.12.2030?", "Wednesday"),
    Case("correct", "post", "Has ab77xy arrived yet?", "Leeds"),
]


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
}


def measure(cases: list[Case], model: Model, mode: str) -> None:
    marks = defaultdict(list)
    for case in cases:
        start = time.perf_counter()
        run = Agent(SKILLS[case.skills], model=model, mode=mode).run(case.question)
        right = JUDGES[case.kind](run, case.expected)
        marks[case.kind].append(right)
        print(f"{'right' if right else 'WRONG'} {time.perf_counter() - start:.1f} s", case.question)
        for call in run.calls:
            print(f"    {call.name}({call.arguments}) -> {call.error or call.result}")
        print(f"    {run.answer!r}", flush=True)
    for kind, found in marks.items():
        print(f"{kind}: {sum(found)} of {len(found)}")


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
