"""The exercises of lesson 10."""

from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_outcome,
    expect_skill,
    result_of,
    try_call,
)
from skillkit.define.caller import Caller
from skillkit.record import new_id
from skillkit.views.language import tr


@exercise(
    hint="Note each request_id in the set. If it is there already, return without paying.",
    solution="""
        seen = set()


        def pay_once(request_id, amount, bank):
            if request_id not in seen:
                seen.add(request_id)
                bank.append(amount)
            return "paid"
    """,
)
def idempotent_payment(pay: Any) -> None:
    bank: list[float] = []
    ids = {name: new_id() for name in "ABC"}  # new in each check: the learner's set outlives it
    requests = [("A", 50), ("A", 50), ("B", 50), ("C", 20), ("A", 50), ("B", 50)]
    for count, (name, amount) in enumerate(requests, 1):
        answer = result_of(pay, ids[name], amount, bank)
        right = list(dict(requests[:count]).values())
        expect(
            bank == right,
            "After the requests {sent}, the bank has {bank}, but it should have {right}.",
            sent=requests[:count],
            bank=bank,
            right=right,
        )
        expect(answer == "paid", 'It returned {got!r}. Return "paid" every time.', got=answer)


@exercise(
    hint="Copy the options of guarded_refund above: permission, allow, approval and sensitive.",
    solution='''
        @skill(
            permission="orders",
            allow=owns_order,
            approval=lambda values: values["express"],
            sensitive=["address"],
        )
        def redirect(order_id: str, address: str, express: bool) -> str:
            """Send an order to another address."""
            return "redirected"
    ''',
)
def guarded_skill(redirect: Any) -> None:
    expect_skill(redirect)
    address = tr("9 Sample Road")
    # Who asks, with which permissions, for which order, by express, and what should become of it.
    for who, permissions, order_id, express, right in [
        ("C001", ["orders"], "O1001", False, "runs"),
        ("C002", ["orders"], "O1003", False, "runs"),
        ("C001", ["refunds"], "O1001", False, "is refused"),
        ("C001", ["orders"], "O1003", False, "is refused"),
        ("C001", ["orders"], "O1001", True, "waits for approval"),
    ]:
        arguments = {"order_id": order_id, "address": address, "express": express}
        call = try_call(redirect, arguments, Caller(who, permissions))
        expect_outcome(call, call.check == "approval", right, Caller(who, permissions))
    expect(address not in repr(call), "The address would be written to the audit log.")
