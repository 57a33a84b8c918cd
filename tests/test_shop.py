from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from skillkit import Agent, Router
from skillkit.check.arguments import check_arguments
from skillkit.choose.lint import lint
from skillkit.choose.offer import offer
from skillkit.errors import CallError
from skillkit.evaluation import load_cases
from skillkit.examples.shop import CASES, RETURN_STEPS, Shop
from skillkit.testing import calls, scripted

# Arguments for each skill, and a piece of its result on a fresh shop.
EXAMPLES = {
    "get_order": ("O1001", "delivered"),
    "list_orders": ("C003", "O1006"),
    "place_order": ("C001", "A0045", 2, "'O1007', 'total': 178"),
    "cancel_order": ("O1005", "cancelled"),
    "pay_order": ("O1004", "'paid'"),
    "ship_order": ("O1005", "shipped"),
    "track_parcel": ("O1002", "Hangzhou"),
    "estimate_delivery": ("O1002", "2026-03-16"),
    "change_delivery_address": ("O1004", "9 New Road", "9 New Road"),
    "apply_coupon": ("O1004", "SPRING10", "90.0"),
    "set_order_note": ("O1004", "'; DROP TABLE orders", "DROP"),
    "get_invoice": ("O1001", "57.41"),
    "count_orders": ("delivered", "1027"),
    "get_product": ("D0100", "190"),
    "search_products": ("HEADPHONES", "D0200"),
    "list_category": ("power", "B0020"),
    "get_price": ("D0300", "199"),
    "set_price": ("D0300", 150, "150"),
    "get_inventory": ("A0045", "37"),
    "restock_product": ("B0020", 50, "54"),
    "list_low_stock": ("A0046",),
    "find_within_budget": (30, "B0012"),
    "list_bestsellers": ("'B0012', 'sold': 4",),
    "get_reviews": ("D0200", "Heavy"),
    "add_review": ("D0200", 2, "Tight.", "'stars': 2"),
    "suggest_alternatives": ("A0046", "C0731"),
    "get_customer": ("C001", "gold"),
    "register_customer": ("Wuhan", "C004"),
    "close_account": ("C003", "False"),
    "list_addresses": ("C002", "Beijing"),
    "add_address": ("C002", "9 New Road", "9 New Road"),
    "get_points": ("C001", "1200"),
    "redeem_points": ("C001", 500, "700"),
    "set_membership": ("C002", "gold", "gold"),
    "set_language": ("C002", "zh", "zh"),
    "set_newsletter": ("C003", False, "False"),
    "get_wishlist": ("C002", "A0046"),
    "add_to_wishlist": ("C003", "D0100", "D0100"),
    "check_return_eligibility": ("O1003", "101 days"),
    "create_return": ("O1001", "Too tight", "R2002"),
    "get_return_status": ("R2001", "received"),
    "get_return_policy": ("30 days",),
    "issue_refund": ("R2001", "199"),
    "check_warranty": ("O1003", "True, 'until': '2027-12-04'"),
    "request_repair": ("O1001", "No sound", "F3002"),
    "open_ticket": ("C001", "Late", "T4002"),
    "get_ticket": ("T4001", "dented"),
    "escalate_ticket": ("T4001", "escalated"),
    "close_ticket": ("T4001", "closed"),
}


def test_fifty_clean_skills_in_four_domains():
    skills = Shop().skills
    assert {each.name for each in skills} == {*EXAMPLES, "notify_warehouse"}
    assert sorted(Counter(each.domain for each in skills).values()) == [12, 12, 13, 13]
    assert lint(skills) == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_skill_works_and_a_write_changes_the_database(name):
    shop, (*arguments, expected) = Shop(), EXAMPLES[name]
    before = list(shop.db.connection.iterdump())
    assert expected in str(shop[name](*arguments))
    assert (list(shop.db.connection.iterdump()) != before) == (shop[name].kind == "write")


@pytest.mark.parametrize(
    ("name", "arguments", "why"),
    [
        ("get_order", ["O9"], "no order O9"),
        ("cancel_order", ["O1002"], "is shipped"),
        ("place_order", ["C001", "A0046", 1], "Only 0"),
        ("create_return", ["O1006", "Again"], "already has"),
        ("redeem_points", ["C003", 31], "only 30"),
    ],
)
def test_a_refusal_says_why(name, arguments, why):
    with pytest.raises(CallError, match=why):
        Shop()[name](*arguments)


def test_threads_cannot_oversell():
    shop = Shop()
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(shop["place_order"], "C001", "B0020", 1) for _ in range(20)]
    assert sum(each.exception() is None for each in tries) == 4


def test_the_return_pipeline_runs_in_order_only():
    order = {"order_id": "O1001"}
    arguments = [order, order, order | {"reason": "Too tight"}, {"return_id": "R2002"}]
    steps = [calls(step) for step in zip(RETURN_STEPS, arguments, strict=True)]
    run = Agent(Shop().skills, scripted(steps[2], *steps, "Done")).run("I want to return O1001")
    assert set(RETURN_STEPS) <= set(run.rounds[0].offered)
    assert [call.error is None for call in run.calls] == [False, True, True, True, True]
    assert run.calls[-1].result["status"] == "expected at the warehouse"


def test_every_case_can_be_run_and_is_offered_its_skills():
    shop = Shop()
    router, allowed = Router(shop.skills), {each.name: each for each in shop.skills}
    for case in load_cases(CASES):
        chosen = offer(router, allowed, [{"role": "user", "content": case.question}])
        for call in case.calls:
            wanted = shop[call["name"]]
            assert wanted in chosen, case.question
            assert wanted.invoke(check_arguments(wanted, call["arguments"]).values)
