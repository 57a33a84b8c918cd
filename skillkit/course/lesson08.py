"""The exercises of lesson 8."""

from collections.abc import Callable
from typing import Any

from skillkit.choose.lint import lint
from skillkit.choose.router import Router
from skillkit.choose.tokens import budget
from skillkit.course.exercise import exercise, expect
from skillkit.define.skill import Skill, skill
from skillkit.evaluation import load_cases
from skillkit.examples.shop import CASES, Shop

REPAIRS = ["My headphones stopped working.", "The speaker is faulty.", "O1001 的耳机坏了"]


@exercise(
    hint="Keep a running total, and leave the loop as soon as the next skill would pass the limit.",
    solution="""
        def within(ranked, limit):
            kept = []
            for each in ranked:
                if budget([*kept, each]).total > limit:
                    break
                kept.append(each)
            return kept
    """,
    wrong=[
        """
        def within(ranked, limit):
            return [each for each in ranked if budget([each]).total <= limit][:3]
        """,
        """
        def within(ranked, limit):
            return ranked[:1]
        """,
    ],
)
def token_limit(within: Callable[[list[Skill], int], Any]) -> None:
    ranked = Shop().skills[:8]
    costs = [budget(ranked[:count]).total for count in range(len(ranked) + 1)]
    for limit, count in [(costs[3] - 1, 2), (costs[5], 5), (10, 0), (10_000, 8)]:
        kept = within(list(ranked), limit)
        expect(isinstance(kept, list), "Return a list of skills.")
        cost = budget(kept).total
        expect(
            cost <= limit,
            "With a limit of {limit} tokens, you kept skills that cost {cost}.",
            limit=limit,
            cost=cost,
        )
        expect(
            kept == ranked[:count],
            "With a limit of {limit} tokens, the first {count} skills fit. Keep those, in order.",
            limit=limit,
            count=count,
        )


@exercise(
    hint="Keep the old words. Each word of a phrase matches alone, and so does stop for stopped.",
    solution="""
        keywords = ["broken", "fix", "维修", "坏了", "working", "faulty"]
    """,
    wrong=[
        'keywords += ["stopped working", "faulty"]',
        'keywords = ["working", "faulty"]',
    ],
)
def findable(keywords: Any) -> None:
    shop = Shop()
    repair = skill(shop["request_repair"], keywords=keywords)
    router = Router([repair if each.name == repair.name else each for each in shop.skills])
    for question in REPAIRS:
        found = repair in router.matches(question, 3)
        expect(found, '"{question}" does not find request_repair yet.', question=question)
    for case in load_cases(CASES):
        expect(
            router.matches(case.question, 1) != [repair],
            'Too broad: request_repair now comes first for "{question}" too.',
            question=case.question,
        )


@exercise(
    hint="Name it for its job, and call the parameter product_id. Describe both in the docstring.",
    solution='''
        @skill(name="get_weight")
        def mended(product_id: str) -> int:
            """Tell how heavy a product is, in grams.

            Args:
                product_id: Such as A0045.
            """
            return shop.db.get("products", product_id)["weight_g"]
    ''',
    wrong=[
        'mended = skill(query, name="get_weight", description="Tell how heavy a product is.")',
        'mended = shop["get_inventory"]',
    ],
)
def clean(mended: Any) -> None:
    expect(isinstance(mended, Skill), "Keep the line @skill above the function.")
    skills = [*Shop().skills, mended]
    for finding in lint(skills):
        expect(False, "The lint still says: {finding}", finding=finding)
    question = "How heavy is A0045?"
    expect(
        mended in Router(skills).matches(question, 3),
        'The lint is content, but "{question}" does not find it. Use the words that people use.',
        question=question,
    )
