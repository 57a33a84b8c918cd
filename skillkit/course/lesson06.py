"""The exercises of lesson 6."""

import re
from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_refused,
    expect_result,
    expect_runs,
    expect_type,
    facts_of,
)
from skillkit.define.skill import skill
from skillkit.record import Json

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
)
def where_it_stops(stops: Any) -> None:
    order = list(STOPS.values())
    for call, right in STOPS.items():
        said = str(expect_type(stops, dict).get(call)).strip().lower()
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
)
def stricter(fits: Any) -> None:
    tries: list[tuple[Json, list[Any], list[Any]]] = [
        ({"type": "string"}, ["A0045"], [45, None]),
        ({"type": "string", "enum": ["S", "M", "L"]}, ["S", "L"], ["XL", "s"]),
        ({"type": "integer", "minimum": 0}, [0, 3], [-1, True, "3", None]),
        ({"type": "number", "minimum": 1.5}, [1.5, 2], [1]),
        ({"type": "integer"}, [-1], [2.5]),
        ({"type": "integer", "enum": [1, 2, 4], "minimum": 2}, [2], [1, 3]),
    ]
    for schema, good, bad in tries:
        for value in good:
            expect_result(fits, value, dict(schema), right=True)
        for value in bad:
            expect_result(fits, value, dict(schema), right=False)


@exercise(
    hint="Copy the rule at_least_one above. The stock is STOCK[values['product_id']], and an "
    "f-string puts it into the message.",
    solution="""
        def enough_stock(values):
            left = STOCK[values["product_id"]]
            if values["quantity"] > left:
                raise CallError(f"Only {left} units are in stock. Reserve {left} or fewer.")
    """,
)
def helpful_rule(rule: Any, stock: dict[str, int]) -> None:
    expect(callable(rule), "The check needs a function, but got {got}.", got=repr(rule))

    @skill(rules=[rule])
    def reserve(product_id: str, quantity: int) -> str:
        """Reserve units of a product."""
        return "reserved"

    for product_id, left in stock.items():
        for quantity in (1, left) if left else ():
            expect_runs(reserve, {"product_id": product_id, "quantity": quantity})
        for quantity in (left + 1, left + 500):
            call = expect_refused(reserve, {"product_id": product_id, "quantity": quantity})
            expect(
                str(left) in re.findall(r"\d+", str(call.content)),
                'From "{error}" the model can\'t tell what would work. Say that {left} are left.',
                **facts_of(call),
                left=left,
            )
