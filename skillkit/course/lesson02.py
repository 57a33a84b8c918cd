"""The exercises of lesson 2."""

from typing import Any

from skillkit.choose.lint import lint
from skillkit.course.exercise import (
    exercise,
    expect,
    expect_refused,
    expect_result,
    expect_runs,
    expect_skill,
    expect_type,
)
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.views.language import tr
from skillkit.views.messages import translate

SCHEMA = ("arguments",)  # a model can't see a check in the code, so here the schema has to refuse


@exercise(
    hint='Copy the entry for total, change its name and type, and add the name to "required".',
    solution="""
        bill = {
            "name": "split_bill",
            "description": "Share a bill equally.",
            "parameters": {
                "type": "object",
                "properties": {
                    "total": {"type": "number", "description": "The whole bill."},
                    "people": {"type": "integer", "description": "How many pay.", "minimum": 1},
                },
                "required": ["total", "people"],
            },
        }
    """,
)
def by_hand(definition: Any) -> None:
    def split_bill(total: float, people: int) -> str:
        return "done"

    try:
        made = Skill.from_dict(expect_type(definition, dict), split_bill)
    except DefinitionError as error:
        expect(False, "It doesn't load: {error}", error=translate(str(error), "failure"))
    for people in (1, 2, 12):
        expect_runs(made, {"total": 90.5, "people": people})
    for wrong in ({"people": 2.5}, {"people": 0}, {}):
        expect_refused(made, {"total": 90, **wrong}, by=SCHEMA)
    _expect_clean(made)


@exercise(
    hint='Literal["small", "large"] makes an enum. The parameters are described under Args:.',
    solution='''
        @skill
        def order_coffee(size: Literal["small", "large"], cups: int = 1) -> str:
            """Order coffee from the café downstairs.

            Args:
                size: The size of each cup.
                cups: How many cups.
            """
            return f"Ordered {cups} {size}"
    ''',
)
def from_hints(order: Any) -> None:
    expect_skill(order)
    for size, cups in [("small", 1), ("large", 3)]:
        expect_runs(order, {"size": size, "cups": cups})
    for wrong in ({"size": "huge"}, {"size": "medium"}, {"cups": "a few"}, {"cups": 2.5}):
        expect_refused(order, {"size": "small", "cups": 1} | wrong, by=SCHEMA)
    expect_runs(order, {"size": "small"})
    default = order.defaults.get("cups")
    expect(default == 1, "The default of cups is {default}, but it should be 1.", default=default)
    _expect_clean(order)


@exercise(
    hint='get_weather(city=first)["celsius"] is the temperature of the first city.',
    solution='''
        @composite(get_weather)
        def warmer_city(first: str, second: str) -> str:
            """Find which city is warmer today, the first or the second."""
            return max(first, second, key=lambda city: get_weather(city=city)["celsius"])
    ''',
)
def combine(warmer_city: Any) -> None:
    is_composite = isinstance(warmer_city, Skill) and warmer_city.runner
    expect(is_composite, "Keep the line @composite(get_weather) above the function.")
    for cities in [
        ("Beijing", "Shanghai", "Shanghai"),
        ("Guangzhou", "Shanghai", "Guangzhou"),
        ("Shanghai", "Beijing", "Shanghai"),
        ("Beijing", "Guangzhou", "Guangzhou"),
    ]:
        first, second, right = map(tr, cities)
        expect_result(warmer_city, first, second, right=right)
        expect_runs(warmer_city, {"first": first, "second": second})


def _expect_clean(made: Skill) -> None:
    advice = " ".join(translate(finding.message, "finding") for finding in lint([made]))
    expect(not advice, "It takes the right values, but the lint says: {advice}", advice=advice)
