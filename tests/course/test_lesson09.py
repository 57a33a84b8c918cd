"""Lesson 9: what its prose says of the saved outputs, and its widget."""

import ast
import re

import pytest
from playwright.sync_api import expect

from skillkit import Agent
from skillkit.examples.shop import RETURN_STEPS, Shop
from skillkit.local.engine import CONTEXT
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.trimmer import Trimmer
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


def test_the_widget_names_what_each_way_of_trimming_breaks():
    looks = [calls(("get_price", {"product_id": p})) for p in ("A0045", "D0100", "D0200")]
    messages = Agent([Shop()["get_price"]], scripted(*looks, "Done.")).run("<b>Goal</b>").messages
    panel = Trimmer(messages, lambda whole, budget: whole[-2:] if budget < 200 else whole, 150)

    def sides(budget):
        panel.budget.value = budget
        panel.wait()
        return Html(panel.screen.value).text.split("\nContext ")

    mine, fitted = sides(150)
    assert "the goal is lost a call and its result are parted" in mine
    assert "goal kept" in fitted and "<b>Goal</b>" in fitted and "Notes on earlier" in fitted
    assert "over the budget" in sides(200)[0]
    assert all("goal kept" in s and "Notes" not in s for s in sides(panel.budget.max))


@pytest.mark.browser
def test_the_slider_moves_by_keyboard(lab):
    panel = lab.open("09_long_tasks").panel()
    expect(panel).to_contain_text("384 tokens the goal is lost")
    slider = panel.get_by_role("slider")
    slider.press("ArrowLeft")
    expect(panel).not_to_contain_text("384 tokens")
    expect(panel.get_by_text("goal kept, calls paired")).to_have_count(1)
    slider.press("End")
    expect(panel.get_by_text("goal kept, calls paired")).to_have_count(2)
    expect(panel).not_to_contain_text("Notes on earlier steps")
    slider.press("Home")
    expect(panel).to_contain_text("over the budget")
