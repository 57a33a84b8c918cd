"""The exercises of lesson 9."""

import re
from typing import Any

from skillkit.agent import Agent
from skillkit.choose.plans import Plan, legal_next
from skillkit.course.exercise import (
    exercise,
    expect,
    expect_type,
    result_of,
)
from skillkit.examples.shop import Shop
from skillkit.record import Json
from skillkit.serialize import to_text
from skillkit.testing import calls, scripted
from skillkit.views.language import tr

PURCHASE = ["get_price", "get_inventory", "place_order"]
THOUSANDS = re.compile(r"(?<=\d)[,_ ](?=\d{3}(?!\d))")


@exercise(
    hint="A tuple inside the list of steps is one step, whose parts go in any order. "
    "keywords is a list of the words that start the plan.",
    solution="""
        steps = [("get_price", "get_inventory"), "place_order"]
        buying = Plan("buying", steps, keywords=["buy", "purchase"])
    """,
)
def purchase_plan(plan: Any) -> None:
    stages = expect_type(plan, Plan).stages()
    named = sorted(name for stage in stages for name in stage)
    expect(named == sorted(PURCHASE), "The plan needs each of these once: {names}.", names=PURCHASE)
    expect(
        sorted(stages[0]) == sorted(PURCHASE[:2]),
        "The model is first offered {first}. Offer both look-ups together, and then the order.",
        first=stages[0],
    )

    def starts(question: str) -> bool:
        return legal_next([plan], [{"role": "user", "content": question}], ()) is not None

    first, second = tr("buy"), tr("purchase")
    for question in (tr("I want to buy A0045."), tr("Purchase one B0012.")):
        expect(starts(question), '"{question}" does not start the plan.', question=question)
    for question in (tr("What does A0045 cost?"), *(f"{word} A0045" for word in plan.keywords)):
        expect(
            first in question.lower() or second in question.lower() or not starts(question),
            '"{question}" starts the plan too, though it says neither "buy" nor "purchase".',
            question=question,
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
)
def useful_summary(summarize: Any) -> None:
    for count, largest, yuan in [(641, "S777", 95), (1203, "S2001", 180)]:
        sales = [{"id": f"S{n}", "yuan": 7} for n in range(count - 1)]
        sales.insert(300, {"id": largest, "yuan": yuan})
        told = to_text(result_of(summarize, sales))
        expect(len(told) < 300, "That is {count:,} characters. Keep it under 300.", count=len(told))
        # Both readings count, since 4,575 may be one number or two.
        numbers = re.findall(r"(?<![S\d])\d+", f"{told};{THOUSANDS.sub('', told)}")
        facts = {"told": told, "count": count, "total": 7 * (count - 1) + yuan}
        has_count, has_total = (str(facts[name]) in numbers for name in ("count", "total"))
        expect(has_count, "There are {count} sales, but the model is told {told}", **facts)
        expect(has_total, "The total is {total}, but the model is told {told}", **facts)
        expect(
            largest in told and str(yuan) in numbers,
            "The largest sale is {id}, for {yuan} yuan, but the model is told {told}",
            id=largest,
            yuan=yuan,
            told=told,
        )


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
)
def safe_trim(trim: Any) -> None:
    def look(*ids: str) -> Json:
        return calls(*(("get_price", {"product_id": id_}) for id_ in ids))

    model = scripted(look("A0045"), look("D0100", "D0200"), look("B0012"), "OK")
    whole = Agent([Shop()["get_price"]], model).run(tr("Compare the prices.")).messages
    for count in range(1, len(whole) + 2):
        kept = expect_type(result_of(trim, list(whole), count), list, dict)
        expect(kept[:1] == whole[:1], "The goal is lost. Always keep the first message.")
        roles = [message.get("role") for message in kept]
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
