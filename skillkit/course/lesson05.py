"""The exercises of lesson 5."""

from typing import Any

from skillkit.course.exercise import exercise, expect
from skillkit.define.skill import Skill, skill
from skillkit.errors import DefinitionError
from skillkit.examples import calculator
from skillkit.execute.executor import execute
from skillkit.record import Call, Json
from skillkit.views.formatting import call_text

BOOKING: Json = {"day": "2026-05-12", "people": 4, "area": "outside"}


@exercise(
    hint="Use date, int and Literal, as find_trains does. Only area has a sensible default.",
    solution='''
        @skill
        def book_table(day: date, people: int, area: Literal["inside", "outside"] = "inside"):
            """Book a restaurant table on a day, for a number of people."""
            return "Booked"
    ''',
    wrong=[
        """
        @skill
        def book_table(day: date, people: int, area: str = "inside"):
            return "Booked"
        """,
        """
        @skill
        def book_table(day: date, people: int = 2, area: Literal["inside", "outside"] = "inside"):
            return "Booked"
        """,
    ],
)
def tighten(book_table: Any) -> None:
    expect(isinstance(book_table, Skill), "Keep the line @skill above the function.")
    for change in ({}, {"area": "inside"}):
        call = execute([book_table], Call(book_table.name, BOOKING | change))
        expect(call.error is None, "A good call is refused: {error}", error=call.error)
    for bad in ({"day": "next Friday"}, {"people": "a few"}, {"people": 2.5}, {"area": "garden"}):
        call = execute([book_table], Call(book_table.name, BOOKING | bad))
        expect(call.error, "{call} would still run.", call=call_text(call.name, call.arguments))
    schema = book_table.parameters
    for name in ("day", "people"):
        required = name in schema.get("required", ())
        expect(required, "A default for {name} would be a guess. Make it required.", name=name)
    default = schema["properties"]["area"].get("default")
    expect(default == "inside", 'Give area the default "inside".')


@exercise(
    hint="The outer key is a parameter. Inside, each word points to the value that it stands for.",
    solution="""
        synonyms = {
            "operation": {"times": "mul", "乘以": "mul", "加上": "add"},
            "num1": {"圆周率": 3.14},
            "num2": {"圆周率": 3.14},
        }
    """,
    wrong=[
        'synonyms = {"乘以": "mul", "加上": "add", "圆周率": 3.14}',
        'synonyms = {"operation": {"乘以": "mul", "加上": "add"}, "num1": {"圆周率": 3.14}}',
    ],
)
def teach_words(synonyms: Json) -> None:
    try:
        taught = skill(calculator, synonyms=synonyms)
    except DefinitionError as error:
        expect(False, "It doesn't load: {error}", error=error)
    for a, word, b, right in [
        (6, "乘以", 7, 42),
        (6, "加上", 7, 13),
        ("圆周率", "乘以", 50, 157),
        (1, "加上", "圆周率", 4.14),
    ]:
        arguments = {"num1": a, "operation": word, "num2": b}
        call = execute([taught], Call(taught.name, dict(arguments)))
        expect(
            call.result == right,
            "{call} should give {right}, but it gives: {got}",
            call=call_text(taught.name, arguments),
            right=right,
            got=call.error or call.result,
        )
