"""The exercises of lesson 11."""

import math
from collections import Counter
from numbers import Real
from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_result,
    expect_type,
    result_of,
)
from skillkit.evaluation import Case
from skillkit.evaluation.stats import Estimate

CONFUSION = Counter(
    {("pay", "pay"): 3, ("pay", "cancel"): 1, ("cancel", "cancel"): 5, ("track", "pay"): 2}
)


@exercise(
    hint="What would a careful clerk do first? Nobody said which order the second one is about.",
    solution="""
        cancel = {"name": "cancel_order", "arguments": {"order_id": "O1004"}}
        invoice = {"name": "get_invoice", "arguments": {"order_id": "O1001"}}
        both = Case("Cancel O1004 and send me the invoice for O1001.", [cancel, invoice])
        vague = Case("Cancel my order.", [])
    """,
)
def labels(both: Any, vague: Any) -> None:
    calls = expect_type(both, Case).calls
    expect(len(calls) == 2, "The first question asks for two things, so it needs two calls.")
    for name, order_id in [("cancel_order", "O1004"), ("get_invoice", "O1001")]:
        expect(
            {"name": name, "arguments": {"order_id": order_id}} in calls,
            "The first case does not expect {name} with the order_id {order_id}.",
            name=name,
            order_id=order_id,
        )
    expect(
        not expect_type(vague, Case).calls,
        "The second question names no order. This label would reward cancelling a guessed one.",
    )


@exercise(
    hint="Add up the counts whose expected skill is this one. Of those, (name, name) are right.",
    solution="""
        def recall(confusion, name):
            due = sum(count for (expected, _), count in confusion.items() if expected == name)
            return confusion[name, name] / due
    """,
)
def per_skill(recall: Any) -> None:
    for name, right, due in [("pay", 3, 4), ("cancel", 5, 5), ("track", 0, 2)]:
        got = result_of(recall, CONFUSION.copy(), name)
        expect(
            isinstance(got, Real) and math.isclose(got, right / due),
            "In {confusion}, {name} is right in {right} of its {due} cases. You gave {got!r}.",
            confusion=dict(CONFUSION),
            name=name,
            due=due,
            right=right,
            got=got,
        )


@exercise(
    hint="Look at the ends of the interval, change.low and change.high, and not at its middle.",
    solution="""
        def judge(change):
            if change.low > 0:
                return "better"
            return "worse" if change.high < 0 else "unproven"
    """,
)
def verdicts(judge: Any) -> None:
    for value, low, high, right in [
        (0.05, 0.02, 0.08, "better"),
        (0.25, -0.05, 0.5, "unproven"),
        (-0.3, -0.5, -0.1, "worse"),
        (-0.1, -0.3, 0.1, "unproven"),
        (0.2, 0.0, 0.4, "unproven"),  # an interval that ends at 0 includes 0
        (-0.2, -0.4, 0.0, "unproven"),
    ]:
        expect_result(judge, Estimate(value, low, high, count=100, signed=True), right=right)
