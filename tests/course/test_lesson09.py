"""Lesson 9: what its prose says of the saved outputs."""

import ast
import re

from skillkit.examples.shop import RETURN_STEPS
from skillkit.local.engine import CONTEXT
from tests.course.saved import Saved

lesson = Saved("09_long_tasks")


def called(timeline):
    return re.findall(r"^Call +(\w+)", timeline, re.M)


def test_left_alone_the_model_skips_three_steps():
    timeline = lesson.claim("jumped straight to `create_return`", cell="requires=[]")
    assert called(timeline) == ["create_return"]
    assert "Error" not in timeline


def test_with_a_plan_it_does_all_four():
    timeline = lesson.claim("All four steps ran, in order", cell="plan=returning).run(request)")
    assert called(timeline) == list(RETURN_STEPS)
    assert 'notify_warehouse(return_id="R2002")' in timeline and "Error" not in timeline
    offered = lesson.claim("One skill at a time, and none once", cell="each.offered")
    assert ast.literal_eval(offered) == [*([step] for step in RETURN_STEPS), []]
    assert lesson.claim("changes their mind", cell="Never mind.") == "(False, True)"


def test_the_comparison_uses_both_results():
    timeline = lesson.claim("picked the Travel headphones, at 190 g against 310", cell="wish =")
    assert re.findall(r'^Result .*"weight_g": (\d+)', timeline, re.M) == ["190", "310"]
    assert re.search("^Answer.*lighter.* is the Travel headphones", timeline, re.M)


def test_the_guards_do_what_is_said():
    assert "[order]" in lesson.claim("The executor refused", cell="sly = ")
    timeline = lesson.claim("One cable was ordered", cell="stuck = ")
    assert timeline.count("\nResult") == 1 and "[repeat]" in timeline
    assert int(lesson.claim(f"more than the {CONTEXT:,} tokens", cell="count_tokens(str")) > CONTEXT
    assert '"S1999", "yuan": 59' in lesson.claim("told that something was cut", cell="curious = ")


def test_trimming_by_hand_breaks_and_the_summariser_copies():
    roles = ast.literal_eval(lesson.claim("Two things broke", cell="def keep_newest"))
    assert roles[0] == "tool" and "user" not in roles
    summary = lesson.claim("just copied both steps out", cell="summarizer=Model()")
    assert [line.split("(")[0] for line in summary.splitlines()[1:]] == ["get_product"] * 2
