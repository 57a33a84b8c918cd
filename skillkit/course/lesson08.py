"""The exercises of lesson 8."""

from typing import Any

from skillkit.choose.lint import lint
from skillkit.choose.router import Router
from skillkit.choose.tokens import budget
from skillkit.course.exercise import (
    exercise,
    expect,
    expect_runs,
    expect_skill,
    expect_type,
    result_of,
)
from skillkit.define.skill import Skill, skill
from skillkit.evaluation import load_cases
from skillkit.examples.shop import CASES, Shop
from skillkit.examples.zh import in_edition
from skillkit.views.language import tr
from skillkit.views.messages import translate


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
)
def token_limit(within: Any) -> None:
    ranked = in_edition(Shop)().skills[:8]
    costs = [budget(ranked[:count]).total for count in range(len(ranked) + 1)]
    for limit, count in [(costs[3] - 1, 2), (costs[5], 5), (10, 0), (10_000, 8)]:
        kept = expect_type(result_of(within, list(ranked), limit), list, Skill)
        cost = budget(kept).total
        expect(
            cost <= limit,
            "With a limit of {limit} tokens, you kept skills that cost {cost}.",
            limit=limit,
            cost=cost,
        )
        expect(
            kept == ranked[:count],
            "With a limit of {limit} tokens, the first {count} skills fit, but you kept {kept}.",
            limit=limit,
            count=count,
            kept=[each.name for each in kept],
        )


@exercise(
    hint="Keep the old words. Each word of a phrase matches alone, and so does stop for stopped.",
    solution="""
        keywords = ["broken", "fix", "维修", "坏了", "working", "faulty"]
    """,
)
def findable(keywords: Any) -> None:
    shop = in_edition(Shop)()
    repair = skill(shop["request_repair"], keywords=expect_type(keywords, list, str))
    router = Router([repair if each.name == repair.name else each for each in shop.skills])
    new = [tr("My headphones stopped working."), tr("The speaker is faulty.")]
    for question in [*new, "O1001 的耳机坏了"]:
        found = repair in router.matches(question, 3)
        expect(found, '"{question}" does not find request_repair yet.', question=question)
    for case in load_cases(in_edition(CASES)):
        expect(
            router.matches(case.question, 1) != [repair],
            'Too broad: request_repair now comes first for "{question}" too.',
            question=case.question,
        )


@exercise(
    hint="Name it for its job, and call the parameter product_id. Describe both in the docstring.",
    solution='''
        @skill(name="get_weight")
        def improved(product_id: str) -> int:
            """Tell how heavy a product is, in grams.

            Args:
                product_id: Such as A0045.
            """
            return shop.db.get("products", product_id)["weight_g"]
    ''',
)
def clean(improved: Any) -> None:
    expect_skill(improved)
    skills = [*in_edition(Shop)().skills, improved]
    for finding in lint(skills):
        expect(False, "The lint still says: {finding}", finding=translate(str(finding), "finding"))
    question = tr("How heavy is A0045?")
    expect(
        improved in Router(skills).matches(question, 3),
        'The lint finds nothing, but "{question}" does not find it. Use the words that people use.',
        question=question,
    )
    got = expect_runs(improved, dict.fromkeys(list(improved.parameters["properties"])[:1], "A0045"))
    expect("85" in str(got), "A0045 weighs 85 grams, but the skill gives {got!r}.", got=got)
