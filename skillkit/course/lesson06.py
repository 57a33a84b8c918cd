"""The exercises of lesson 6."""

from collections.abc import Callable
from typing import Any

from skillkit.course.exercise import exercise, expect
from skillkit.define.skill import skill
from skillkit.execute.executor import execute
from skillkit.record import Call, Json

STOPS = {
    'divide {"a": 1, "b": ': "read",
    'Divide {"a": null}': "name",
    'reserve {"product_id": 45, "quantity": -1}': "arguments",
    'reserve {"product_id": "A0045", "quantity": "-1"}': "rule",
    'divide {"a": 1, "b": "0"}': "execution",
}


@exercise(
    hint="A call with two faults stops at the first. And what does skillkit do with a number in "
    "quotes? You can try each call in the widget.",
    solution="""
        stops = {
            'divide {"a": 1, "b": ': "read",
            'Divide {"a": null}': "name",
            'reserve {"product_id": 45, "quantity": -1}': "arguments",
            'reserve {"product_id": "A0045", "quantity": "-1"}': "rule",
            'divide {"a": 1, "b": "0"}': "execution",
        }
    """,
    wrong=['stops = dict(zip(stops, ["read", "name", "arguments", "arguments", "arguments"]))'],
)
def where_it_stops(stops: dict[str, str]) -> None:
    order = list(STOPS.values())
    for call, right in STOPS.items():
        said = stops.get(call, "")
        expect(said in order, "Write one of {checks} for: {call}", checks=order, call=call)
        expect(
            order.index(said) >= order.index(right),
            'This call gets past "{said}": {call}',
            said=said,
            call=call,
        )
        expect(said == right, 'This call stops before "{said}": {call}', said=said, call=call)


@exercise(
    hint='Most schemas have no "enum", so look before you use it. Beware that 0 is a fine minimum, '
    "and that only a number can be compared with one.",
    solution="""
        def fits(value, schema):
            if type(value) not in TYPES[schema["type"]]:
                return False
            if "enum" in schema and value not in schema["enum"]:
                return False
            return "minimum" not in schema or value >= schema["minimum"]
    """,
    wrong=[
        """
        def fits(value, schema):
            return type(value) in TYPES[schema["type"]] and value in schema["enum"]
        """,
        """
        def fits(value, schema):
            if schema.get("minimum") and value < schema["minimum"]:
                return False
            return type(value) in TYPES[schema["type"]] and value in schema.get("enum", [value])
        """,
    ],
)
def stricter(fits: Callable[[Any, Json], bool]) -> None:
    size = {"type": "string", "enum": ["S", "M", "L"]}
    count = {"type": "integer", "minimum": 0}
    tries: list[tuple[Json, list[Any], list[Any]]] = [
        ({"type": "string"}, ["A0045"], [45, None]),
        (size, ["S", "L"], ["XL", "s"]),
        (count, [0, 3], [-1, True, "3", None]),
        ({"type": "number", "minimum": 1.5}, [1.5, 2], [1]),
    ]
    for schema, good, bad in tries:
        for value, right in [*((v, True) for v in good), *((v, False) for v in bad)]:
            try:
                got: object = fits(value, schema)
            except (KeyError, TypeError) as error:
                got = error
            expect(
                got is right,
                "fits({value!r}, {schema}) gives {got!r}, but it should give {right}.",
                value=value,
                schema=schema,
                got=got,
                right=right,
            )


@exercise(
    hint="Copy the rule at_least_one above. The stock is STOCK[values['product_id']], and an "
    "f-string puts it into the message.",
    solution="""
        def enough_stock(values):
            left = STOCK[values["product_id"]]
            if values["quantity"] > left:
                raise CallError(f"Only {left} units are in stock. Reserve {left} or fewer.")
    """,
    wrong=[
        """
        def enough_stock(values):
            if values["quantity"] > STOCK[values["product_id"]]:
                raise CallError("Invalid quantity.")
        """,
        """
        def enough_stock(values):
            if values["quantity"] >= (left := STOCK[values["product_id"]]):
                raise CallError(f"Only {left} units are in stock.")
        """,
    ],
)
def helpful_rule(rule: Callable[[Json], Any], stock: dict[str, int]) -> None:
    @skill(rules=[rule])
    def reserve(product_id: str, quantity: int) -> str:
        """Reserve units of a product."""
        return "reserved"

    for product_id, left in stock.items():
        fair, greedy = (
            execute([reserve], Call("reserve", {"product_id": product_id, "quantity": quantity}))
            for quantity in (left, left + 1)
        )
        facts = {"product": product_id, "left": left}
        expect(
            not fair.error,
            "{product} has {left} in stock, so reserving {left} should pass. It got: {error}",
            error=fair.error,
            **facts,
        )
        expect(
            greedy.check == "rule",
            "{product} has {left} in stock. Raise a CallError when a call asks for more.",
            **facts,
        )
        expect(
            str(left) in str(greedy.error),
            'From "{error}" the model can\'t tell what would work. Say that {left} are left.',
            error=greedy.error,
            **facts,
        )
