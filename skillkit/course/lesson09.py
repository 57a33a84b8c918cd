"""The exercises of lesson 9."""

from collections.abc import Callable
from typing import Any

from skillkit.agent import Agent
from skillkit.choose.plans import Plan
from skillkit.course.exercise import exercise, expect
from skillkit.examples.shop import Shop
from skillkit.record import Json
from skillkit.serialize import to_text
from skillkit.testing import calls, scripted

PURCHASE = ["get_price", "get_inventory", "place_order"]


@exercise(
    hint="A tuple inside the list of steps is one step, whose parts go in any order. "
    "keywords is a list of the words that start the plan.",
    solution="""
        steps = [("get_price", "get_inventory"), "place_order"]
        buying = Plan("buy", steps, keywords=["buy", "购买"])
    """,
    wrong=[
        'buying = Plan("buy", ["get_price", "get_inventory", "place_order"], keywords=["buy"])',
        'buying = Plan("buy", [("get_price", "get_inventory"), "place_order"])',
        'buying = Plan("buy", [("get_price", "get_inventory"), "place_order"], keywords=["buy"])',
    ],
)
def purchase_plan(plan: Plan) -> None:
    named = sorted(name for stage in plan.stages() for name in stage)
    expect(named == sorted(PURCHASE), "The plan needs each of these once: {names}.", names=PURCHASE)
    shop = Shop()

    def offered(question: str) -> list[list[str]]:
        looks = calls(*((name, {"product_id": "A0045"}) for name in PURCHASE[:2]))
        agent = Agent([shop[name] for name in PURCHASE], scripted(looks, "Done."), plan=plan)
        return [round_.offered for round_ in agent.run(question).rounds]

    for question in ("I want to buy A0045.", "我要购买 A0045"):
        first, second = offered(question)
        expect(
            first != PURCHASE or len(plan.stages()) == 1,
            '"{question}" does not start the plan. Add a keyword.',
            question=question,
        )
        expect(
            [first, second] == [PURCHASE[:2], PURCHASE[2:]],
            "The model is first offered {first}. Offer both look-ups together, and then the order.",
            first=first,
        )
    expect(
        offered("What does A0045 cost?")[0] == PURCHASE,
        "A question about a price starts the plan too. Give it keywords, so that only buying does.",
    )


@exercise(
    hint='Return a dict. len(sales) counts, sum(sale["yuan"] for sale in sales) adds up, and '
    "max() takes a key.",
    solution="""
        def sales_summary(sales):
            return {
                "count": len(sales),
                "total_yuan": sum(sale["yuan"] for sale in sales),
                "largest": max(sales, key=lambda sale: sale["yuan"]),
            }
    """,
    wrong=[
        'sales_summary = lambda sales: {"count": len(sales), "sales": sales}',
        'sales_summary = lambda sales: [len(sales), sum(sale["yuan"] for sale in sales)]',
    ],
)
def useful_summary(summarize: Callable[[list[Json]], Any]) -> None:
    sales = [{"id": f"S{n}", "yuan": 7} for n in range(640)] + [{"id": "S777", "yuan": 95}]
    sales.insert(300, sales.pop())
    told = to_text(summarize(sales))
    expect(len(told) <= 300, "That is {count:,} characters. Keep it under 300.", count=len(told))
    expect(
        "641" in told, "Of 641 sales, the model is told {told}. The count is missing.", told=told
    )
    expect("4575" in told, "The total should be 4575, but the model is told {told}.", told=told)
    expect("S777" in told, "Add the largest sale with its id, so that the model can ask for more.")


@exercise(
    hint="Start from messages[1:][-count:]. While its first message has the role tool, "
    "drop that one. Then put messages[0] in front.",
    solution="""
        def trim(messages, count):
            recent = messages[1:][-count:]
            while recent and recent[0]["role"] == "tool":
                recent = recent[1:]
            return [messages[0], *recent]
    """,
    wrong=[
        "trim = lambda messages, count: [messages[0], *messages[1:][-count:]]",
        'trim = lambda messages, count: [m for m in messages if m["role"] == "user"]',
    ],
)
def safe_trim(trim: Callable[[list[Json], int], list[Json]]) -> None:
    def look(*ids: str) -> Json:
        return calls(*(("get_price", {"product_id": id_}) for id_ in ids))

    model = scripted(look("A0045"), look("D0100", "D0200"), look("B0012"), "Done.")
    whole = Agent([Shop()["get_price"]], model).run("Compare the prices.").messages
    for count in range(1, len(whole) + 2):
        kept = trim(list(whole), count) or []
        expect(kept[:1] == whole[:1], "The goal is lost. Always keep the first message.")
        roles = [message["role"] for message in kept]
        expect(
            roles[1:2] != ["tool"],
            "With count={count} the roles are {roles}: a result has lost its call.",
            count=count,
            roles=roles,
        )
        start = max(len(whole) - count, 1)
        start = next(n for n in range(start, len(whole)) if whole[n]["role"] != "tool")
        expect(
            kept[1:] == whole[start:],
            "With count={count}, keep the goal and the last {right} messages. You kept {roles}.",
            count=count,
            right=len(whole) - start,
            roles=roles,
        )
