"""The exercises of lesson 5."""

import re
from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_refused,
    expect_runs,
    expect_skill,
    expect_type,
    facts_of,
    try_call,
)
from skillkit.define.skill import skill
from skillkit.errors import DefinitionError
from skillkit.examples import calculator
from skillkit.read.reply import without
from skillkit.record import Json

OUTSIDE: Json = {"day": "2126-05-12", "people": 4, "area": "outside"}  # never a day in the past
INSIDE: Json = {"day": "2126-06-13", "people": 2, "area": "inside"}


@exercise(
    hint="Use date, int and Literal, as find_trains does. Only area has a sensible default.",
    solution='''
        @skill
        def book_table(day: date, people: int, area: Literal["inside", "outside"] = "inside"):
            """Book a restaurant table on a day, for a number of people."""
            return "Booked"
    ''',
)
def tighten(book_table: Any) -> None:
    expect_skill(book_table)
    outside, inside = (_words(expect_runs(book_table, good)) for good in (OUTSIDE, INSIDE))
    for bad in ({"day": "next Friday"}, {"people": "a few"}, {"people": 2.5}, {"area": "garden"}):
        expect_refused(book_table, OUTSIDE | bad)
    for name in ("day", "people"):
        # Refusing is right, and so is asking. A result with the words of every booking is neither.
        call = try_call(book_table, without(OUTSIDE, name))
        asks = book_table.defaults[name] is None and not outside & inside <= _words(call.result)
        expect(
            call.error or asks,
            "{call} gives {got!r}, though nobody gave {name}.",
            **facts_of(call),
            got=call.result,
            name=name,
        )
    usual = _words(expect_runs(book_table, without(INSIDE, "area")))
    sits_inside = usual == inside and book_table.defaults["area"] in ("inside", None)
    expect(sits_inside, "A guest who names no area is not seated inside.")


def _words(result: object) -> set[str]:
    return set(re.findall(r"[^\W\d]+", str(result)))


@exercise(
    hint="The outer key is a parameter. Inside, each word points to the value that it stands for.",
    solution="""
        synonyms = {
            "operation": {"times": "mul", "乘以": "mul", "加上": "add"},
            "num1": {"圆周率": 3.14},
            "num2": {"圆周率": 3.14},
        }
    """,
)
def teach_words(synonyms: Any) -> None:
    try:
        taught = skill(calculator, synonyms=expect_type(synonyms, dict))
    except DefinitionError as error:
        expect(False, "It doesn't load: {error}", error=error)
    for a, word, b, right in [
        (6, "乘以", 7, 42),
        (6, "加上", 7, 13),
        ("圆周率", "乘以", 50, 157),
        (1, "加上", "圆周率", 4.14),
    ]:
        got = expect_runs(taught, {"num1": a, "operation": word, "num2": b})
        expect(
            got == right,
            "{call} gives {got}, but it should give {right!r}.",
            call=f"{a} {word} {b}",
            got=got,
            right=right,
        )
