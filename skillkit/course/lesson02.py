"""The exercises of lesson 2."""

from typing import Any

from skillkit.choose.lint import lint
from skillkit.course.exercise import exercise, expect
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.execute.executor import execute
from skillkit.record import Call, Json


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
    wrong=[
        f"""
        bill["parameters"]["properties"]["people"] = {people}
        bill["parameters"]["required"] = {required}
        """
        for people, required in [
            ({"type": "integer", "minimum": 1}, ["total"]),
            ({"type": "number", "minimum": 1}, ["total", "people"]),
            ({"type": "integer"}, ["total", "people"]),
            ({"type": "integer", "minimum": 1}, ["total", "people"]),
        ]
    ],
)
def by_hand(definition: Json) -> None:
    def split_bill(total: float, people: int) -> float:
        return total / people

    try:
        made = Skill.from_dict(definition, split_bill)
    except DefinitionError as error:
        expect(False, "It doesn't load: {error}", error=error)
    expect(_passes(made, total=90.5, people=1), "It refuses a bill of 90.5 for one person.")
    expect(not _passes(made, total=90, people=2.5), "It lets 2.5 people through. Check the type.")
    expect(not _passes(made, total=90, people=0), "It lets 0 people through. Add a minimum.")
    expect("people" in made.parameters.get("required", ()), 'Add people to "required".')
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
    wrong=[
        """
        @skill
        def order_coffee(size: Literal["small", "large"], cups: int) -> str:
            return f"Ordered {cups} {size}"
        """,
        '''
        @skill
        def order_coffee(size: Literal["small", "large"], cups: int = 1) -> str:
            """Order coffee from the café downstairs."""
            return f"Ordered {cups} {size}"
        ''',
    ],
)
def from_hints(order: Any) -> None:
    expect(isinstance(order, Skill), "Keep the line @skill above the function.")
    for size in ("small", "large"):
        expect(_passes(order, size=size, cups=2), "It refuses two {size} cups.", size=size)
    expect(not _passes(order, size="huge", cups=1), 'A model could order the size "huge".')
    expect(not _passes(order, size="small", cups="a few"), 'A model could order "a few" cups.')
    cups = order.parameters["properties"]["cups"]
    expect(cups.get("default") == 1, "Give cups a default of 1, so that it can be left out.")
    _expect_clean(order)


@exercise(
    hint='get_weather(city=first)["celsius"] is the temperature of the first city.',
    solution='''
        @composite(get_weather)
        def warmer_city(first: str, second: str) -> str:
            """Find which city is warmer today, the first or the second."""
            return max(first, second, key=lambda city: get_weather(city=city)["celsius"])
    ''',
    wrong=[
        '''
        @composite(get_weather)
        def warmer_city(first: str, second: str) -> str:
            """Find which city is warmer today, the first or the second."""
            return max(get_weather(city=first)["celsius"], get_weather(city=second)["celsius"])
        ''',
        '''
        @composite(get_weather)
        def warmer_city(first: str, second: str) -> str:
            """Find which city is warmer today, the first or the second."""
            return max(first, second, key=lambda city: get_weather(city=city)["degrees"])
        ''',
    ],
)
def combine(warmer_city: Any) -> None:
    is_composite = isinstance(warmer_city, Skill) and warmer_city.runner
    expect(is_composite, "Keep the line @composite(get_weather) above the function.")
    for first, second, right in [
        ("Beijing", "Shanghai", "Shanghai"),
        ("Guangzhou", "Shanghai", "Guangzhou"),
        ("Beijing", "Guangzhou", "Guangzhou"),
    ]:
        call = execute([warmer_city], Call(warmer_city.name, {"first": first, "second": second}))
        expect(call.error is None, "The call failed: {error}", error=call.error)
        expect(
            call.result == right,
            "For {first} and {second} it gives {got!r}, but it should give {right!r}.",
            first=first,
            second=second,
            got=call.result,
            right=right,
        )


def _passes(made: Skill, **arguments: object) -> bool:
    return execute([made], Call(made.name, arguments)).check != "arguments"


def _expect_clean(made: Skill) -> None:
    advice = " ".join(finding.message for finding in lint([made]))
    expect(not advice, "It takes the right values, but the lint says: {advice}", advice=advice)
