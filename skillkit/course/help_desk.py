"""Lesson 11's help desk: five skills, one of them badly described, and model-labelled cases."""

from skillkit.define.skill import Skill, skill
from skillkit.evaluation import Case
from skillkit.examples.shop import Shop


def skills() -> list[Skill]:
    shop = Shop()
    get_scans = skill(
        shop["track_parcel"], name="get_scans", description="Read rows from the scans table."
    )
    others = [shop[name] for name in ("cancel_order", "get_invoice", "check_warranty")]
    return [shop["get_order"], get_scans, *others]


def _case(question: str, name: str, order_id: str) -> Case:
    return Case(question.format(order_id), [{"name": name, "arguments": {"order_id": order_id}}])


# For finding the fault.
CASES = [
    _case("Where is the parcel for order {}?", "get_scans", "O1002"),
    _case("Track the package of order {}.", "get_scans", "O1001"),
    _case("Which city has order {} reached?", "get_scans", "O1002"),
    _case("Where has the courier got to with {}?", "get_scans", "O1006"),
    _case("What is the total of order {}?", "get_order", "O1004"),
    _case("Which product is in order {}?", "get_order", "O1005"),
    _case("Please cancel order {}.", "cancel_order", "O1005"),
    _case("请取消订单 {}。", "cancel_order", "O1004"),
    _case("Send me the invoice for {}.", "get_invoice", "O1001"),
    _case("Is {} still under warranty?", "check_warranty", "O1003"),
    Case("Good morning!", []),
    Case("Thanks, that is all.", []),
]

# Held out, for testing the fix. Half are for the fixed skill, and half for the rest.
FRESH_CASES = [
    _case("My package hasn't come. Where is it? The order is {}.", "get_scans", "O1002"),
    _case("Can you locate the shipment for order {}?", "get_scans", "O1003"),
    _case("I'd like the tracking history of order {}.", "get_scans", "O1001"),
    _case("Has the parcel of order {} left the depot?", "get_scans", "O1002"),
    _case("Where was order {} last seen?", "get_scans", "O1006"),
    _case("Follow the delivery of order {} for me.", "get_scans", "O1002"),
    _case("How far has my parcel travelled? Order {}.", "get_scans", "O1001"),
    _case("订单 {} 的快递到哪了？", "get_scans", "O1002"),
    _case("How much did order {} come to?", "get_order", "O1003"),
    _case("Has order {} been paid?", "get_order", "O1004"),
    _case("What did I buy in order {}?", "get_order", "O1006"),
    _case("I no longer want {}. Cancel it.", "cancel_order", "O1004"),
    _case("I need a tax receipt for order {}.", "get_invoice", "O1006"),
    _case("Does the guarantee still cover order {}?", "check_warranty", "O1001"),
    _case("When does the warranty of {} end?", "check_warranty", "O1006"),
    Case("Have a nice day.", []),
]

# Held out too, and written after a test on those had proved too small: all are for the fixed skill.
PARCEL_CASES = [
    _case(question, "get_scans", "O1002")
    for question in [
        "Any news of my parcel? It is order {}.",
        "Where is my package from order {} right now?",
        "Is order {} near me yet?",
        "Please track order {}.",
        "Has the package for order {} arrived in my city?",
        "Tell me the current location of order {}.",
        "Which depot is order {} at?",
        "I am still waiting for the parcel of order {}.",
        "Show me the route that order {} has taken.",
        "Where did my shipment go? Order {}.",
        "Is the package of order {} on its way?",
        "Find the parcel that belongs to order {}.",
        "What places has order {} passed through?",
        "The box for order {} seems lost. Where is it?",
        "帮我查一下订单 {} 的物流。",
        "订单 {} 的包裹现在在哪里？",
    ]
]
