"""The exercises of lesson 10."""

from collections.abc import Callable
from typing import Any

from skillkit.agent import Agent
from skillkit.course.exercise import exercise, expect
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.record import Run, new_id
from skillkit.testing import calls, scripted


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
    wrong=[
        """
        def pay_once(request_id, amount, bank):
            if amount not in bank:
                bank.append(amount)
            return "paid"
        """,
    ],
)
def idempotent_payment(pay: Callable[[str, float, list[float]], Any]) -> None:
    bank: list[float] = []
    request = new_id()  # a new one for each check, since the learner's set outlives it
    answers = [pay(request, 50, bank), pay(request, 50, bank)]
    expect(bank == [50], "One request for 50 came twice, and the bank has {bank}.", bank=bank)
    expect(answers == ["paid", "paid"], 'Return "paid" both times: the first reply was lost.')
    pay(new_id(), 50, bank)
    expect(bank == [50, 50], "A new request for the same amount must be paid. Go by its id.")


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
    wrong=[
        'redirect = skill(redirect.function, permission="orders")',
        'redirect = skill(redirect.function, permission="orders", allow=owns_order, approval=True)',
    ],
)
def guarded_skill(redirect: Any) -> None:
    expect(isinstance(redirect, Skill), "Keep the line @skill above the function.")

    def attempt(order_id: str, express: bool, permissions: list[str]) -> Run:
        arguments = {"order_id": order_id, "address": "9 Sample Road", "express": express}
        agent = Agent([redirect], scripted(calls((redirect.name, arguments)), "Done."))
        return agent.run("Redirect my order.", caller=Caller("C001", permissions))

    expect(
        attempt("O1001", False, []).calls[0].check in ("name", "permission"),
        'A caller without the permission "orders" got through.',
    )
    expect(
        attempt("O1003", False, ["orders"]).calls[0].check == "permission",
        "C001 redirected O1003, which belongs to C002. Check the data too.",
    )
    ordinary = attempt("O1001", False, ["orders"])
    expect(
        ordinary.calls[0].result,
        "An ordinary redirect of C001's own order should just run. It got: {outcome}",
        outcome=ordinary.calls[0].error or ordinary.status,
    )
    expect(attempt("O1001", True, ["orders"]).status == "paused", "Express should need approval.")
    expect("address" in redirect.sensitive, "The address would be written to the audit log.")
