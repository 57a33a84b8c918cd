"""Lesson 9: what its prose says of the saved outputs, in both editions."""

import ast
import re

import pytest

from skillkit.examples.shop import RETURN_STEPS
from skillkit.local.engine import CONTEXT
from tests.course.saved import Saved
from tests.course.timelines import answer, called, results

STEPS = list(RETURN_STEPS)


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("09_long_tasks", request.param)


def test_left_alone_the_model_skips_steps(lesson):
    words = lesson.say("did two of the four steps", "四步里模型只做了一步")
    timeline = lesson.claim(words, cell="requires=[]")
    assert called(timeline) == lesson.say(STEPS[1:3], STEPS[1:2])
    assert len(results(timeline)) == len(called(timeline))
    assert lesson.say("has been created", "可以退货") in answer(timeline)


def test_a_plan_keeps_the_order_but_the_model_stops_early(lesson):
    words = lesson.say("Three steps ran, in order", "前两步按顺序完成了。接着模型就回答“已经退货”")
    timeline, done = lesson.claim(words, cell="plan=returning).run(request)"), lesson.say(3, 2)
    assert called(timeline) == STEPS[:done] and len(results(timeline)) == done
    assert lesson.say("has been created", "已经退货") in answer(timeline)
    offered = lesson.claim(lesson.say("One skill at a time", "每次只有一个"), cell="each.offered")
    assert ast.literal_eval(offered) == [[step] for step in STEPS[: done + 1]]


def test_asked_to_go_on_it_finishes(lesson):
    words = lesson.say("One more turn finishes the job", "又催了两次，事情办完了")
    turns, due = lesson.claim(words, cell="display(turn)"), STEPS[lesson.say(3, 2) :]
    assert called(turns) == due
    assert len(results(turns)) == len(re.findall("^(Question|问题)", turns, re.M)) == len(due)
    assert 'notify_warehouse(return_id="R2002")' in turns
    left = lesson.claim(lesson.say("changes their mind", "改变主意"), cell="Never mind.")
    assert left == "(False, True)"


def test_the_comparison_uses_both_results(lesson):
    words = lesson.say("picked D0100, at 190 g against 310", "各查了两遍")
    timeline = lesson.claim(words, cell="wish =")
    assert re.findall(r'"weight_g": (\d+)', timeline) == ["190", "310"] * lesson.say(1, 2)
    assert re.search(lesson.say("lighter one is D0100", "^旅行耳机.*比.*更轻"), answer(timeline))


def test_the_checks_do_what_is_said(lesson):
    sly = lesson.claim(lesson.say("The executor refused", "执行器拒绝了"), cell="sly = ")
    assert "[order]" in sly
    stuck = lesson.claim(lesson.say("Only one B0012 was ordered", "只订了一根"), cell="stuck = ")
    assert len(results(stuck)) == 1 and "[repeat]" in stuck
    assert int(lesson.claim(f"{CONTEXT:,}", cell="count_tokens(str")) > CONTEXT
    cut = lesson.claim(lesson.say("something was cut", "内容有删节"), cell="curious = ")
    assert "The result was cut" in cut and '"S1999", "yuan": 59' in cut


def test_trimming_by_hand_breaks_and_the_summariser_fails(lesson):
    kept = lesson.claim(lesson.say("Two things broke", "出了两个问题"), cell="def keep_newest")
    assert ast.literal_eval(kept)[0] == "tool" and "user" not in kept
    notes = lesson.claim(lesson.say("A0045 is gone", "A0045 就没有了"), cell="fitted = ")
    assert "B0020" in notes and "A0045" not in notes
    words = lesson.say("That is no summary", "这根本不是摘要")
    summary = lesson.claim(words, cell="summarizer=Model()")
    assert "I can't get the product" in summary and not re.search("A0045|B0020", summary)
