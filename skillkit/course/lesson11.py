"""The exercises of lesson 11."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from skillkit.course.exercise import exercise, expect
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
    wrong=[
        'both = Case(both.question, [{"name": "cancel_order"}, {"name": "get_invoice"}])',
        """
        cancel = {"name": "cancel_order", "arguments": {"order_id": "O1004"}}
        invoice = {"name": "get_invoice", "arguments": {"order_id": "O1001"}}
        both = Case("Cancel O1004 and send me the invoice for O1001.", [cancel, invoice])
        """,
    ],
)
def labels(both: Case, vague: Case) -> None:
    expect(len(both.calls) == 2, "The first question asks for two things, so it needs two calls.")
    for name, order_id in [("cancel_order", "O1004"), ("get_invoice", "O1001")]:
        expect(
            {"name": name, "arguments": {"order_id": order_id}} in both.calls,
            "Expect {name} with the order_id {order_id}. Without it, any order would pass.",
            name=name,
            order_id=order_id,
        )
    expect(
        not vague.calls,
        "The second question names no order. This label would reward cancelling a guessed one.",
    )


@exercise(
    hint="Add up the counts whose expected skill is this one. Of those, (name, name) are right.",
    solution="""
        def recall(confusion, name):
            due = sum(count for (expected, _), count in confusion.items() if expected == name)
            return confusion[name, name] / due
    """,
    wrong=[
        """
        def recall(confusion, name):
            picked = sum(count for (_, chosen), count in confusion.items() if chosen == name)
            return confusion[name, name] / picked
        """,
        """
        def recall(confusion, name):
            return confusion[name, name] / confusion.total()
        """,
    ],
)
def per_skill(recall: Callable[[Counter[tuple[str, str]], str], Any]) -> None:
    for name, right, due in [("pay", 3, 4), ("cancel", 5, 5), ("track", 0, 2)]:
        got = recall(CONFUSION.copy(), name)
        expect(
            got == right / due,
            "In {confusion}, {name} is right in {right} of its {due} cases. You gave {got}.",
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
    wrong=[
        'judge = lambda change: "better" if change.low > 0 else "unproven"',
        'judge = lambda change: "better" if change.low > 0 else "worse"',
    ],
)
def verdicts(judge: Callable[[Estimate], Any]) -> None:
    examples = [
        (0.05, 0.02, 0.08, "better"),
        (0.25, -0.05, 0.5, "unproven"),
        (-0.3, -0.5, -0.1, "worse"),
        (-0.1, -0.3, 0.1, "unproven"),
    ]
    for value, low, high, right in examples:
        change = Estimate(value, low, high, count=100, signed=True)
        got = judge(change)
        expect(
            got == right,
            "For a change of {change} you say {got!r}, but it is {right!r}.",
            change=change,
            got=got,
            right=right,
        )
