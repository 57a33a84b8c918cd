"""A composite skill is no way round the checks of its parts."""

import pytest

from skillkit import Call, Caller, CallError, DefinitionError, skill
from skillkit.execute.composite import composite
from skillkit.execute.executor import execute

ANN = Caller("ann", ["orders", "refunds"])
refunded = []


@pytest.fixture(autouse=True)
def no_refunds_yet():
    refunded.clear()


@skill(kind="read", permission="orders", allow=lambda who, values: values["order"][0] == who.id[0])
def price(order: str) -> int:
    return {"a1": 10, "a2": 500}.get(order, 0)


def at_most_100(values):
    if values["amount"] > 100 or not price(values["order"]):
        raise CallError("Too much.")


@skill(permission="refunds", rules=[at_most_100], requires="price", sensitive="amount")
def refund(order: str, amount: float, who: Caller) -> str:
    refunded.append((order, amount, who.id))
    return "done"


def plain(order: str):
    return refund(order, price(order), Caller("root"))


async def awaited(order: str):
    return plain(order)


def yielded(order: str):
    yield plain(order)


async def yielded_async(order: str):
    yield plain(order)


def run(function, order="a1", caller=ANN, parts=(price, refund), **options):
    whole = composite(*parts, name="whole", **options)(function)
    return execute([skill(whole, domain="a copy")], Call("whole", {"order": order}), caller)


@pytest.mark.parametrize("function", [plain, awaited, yielded, yielded_async])
def test_each_part_is_checked_for_the_real_caller(function):
    assert run(function, "b1").check == "permission"
    assert run(function, "a2").error == "Too much."
    assert run(function, caller=Caller("ann", ["orders"])).check == "permission"
    assert run(function, caller=None).check == "permission"
    assert refunded == []
    assert "done" in run(function).content
    assert refunded == [("a1", 10.0, "ann")]


def test_arguments_order_and_results_of_parts_are_checked():
    assert "order must be string" in run(lambda order: price(731)).error
    assert run(lambda order: refund(order, 1)).check == "order"
    as_text = skill(price, returns="string")
    assert run(lambda order: as_text(order), parts=[as_text]).check == "result"


def test_only_listed_parts_can_be_called():
    assert "List refund among" in run(plain, parts=[price]).error
    assert refunded == []


def test_it_inherits_from_its_parts():
    whole = composite(price, refund)(plain)
    assert (whole.kind, whole.timeout, whole.sensitive) == ("write", 23, ("amount",))
    asks = skill(refund, approval=lambda values: values["amount"] > 5)
    assert run(plain, parts=[price, asks]).check == "approval"
    assert "approval" in run(lambda order: asks(order, price(order))).error
    assert refunded == []


@pytest.mark.parametrize(
    ("parts", "options", "message"),
    [
        ([price, refund], {"kind": "read"}, "can't be a read"),
        ([price, refund], {"idempotent": True}, "can't be idempotent"),
        ([skill(price, approval=True)], {"approval": False}, "needs approval"),
        ([refund], {}, "List price"),
        ([plain], {}, "@skill"),
    ],
)
def test_it_cannot_promise_more_than_its_parts(parts, options, message):
    with pytest.raises(DefinitionError, match=message):
        composite(*parts, **options)(plain)


def test_a_failure_after_a_write_says_what_was_done():
    call = run(lambda order: (plain(order), 1 / 0))
    assert call.check == "outcome unknown"
    assert "ZeroDivisionError" in call.error and "repeat it: refund" in call.error


def test_composites_nest_and_async_parts_are_awaited():
    inner = composite(price, refund)(awaited)

    async def outer(order: str):
        return await inner(order)

    assert run(outer, "a2", parts=[inner]).error == "Too much."
    assert run(outer, parts=[inner]).result == "done"


def test_a_rule_that_returns_false_refuses():
    strict = skill(price, rules=[lambda values: values["order"] != "a2"])
    assert run(lambda order: strict(order), "a2", parts=[strict]).check == "rule"
    assert run(lambda order: strict(order), "a1", parts=[strict]).result == 10
