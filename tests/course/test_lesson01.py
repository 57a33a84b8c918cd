"""Lesson 1: what its prose says of the recorded replies."""

import re

import pytest

from tests.course.saved import Saved

PRODUCT = str(12345 * 6789)


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("01_first_call", request.param)


def steps(label, timeline):
    """The text of each step with this label, without the commas in its numbers."""
    found = re.findall(rf"^(?:{label}) +(.*)", timeline, re.M)
    return [re.sub(r"(?<=\d), ?(?=\d)", "", text) for text in found]


def answer_in(timeline):
    [answer] = steps("Answer|回答", timeline)
    return answer


def calls_in(timeline):
    return steps("Call|调用", timeline)


def test_the_model_alone_gives_no_product_or_a_wrong_one(lesson):
    said = lesson.say("It gives no result", "模型算错了")
    answer = answer_in(lesson.claim(said, cell="Agent([], model)"))
    assert PRODUCT not in answer
    assert bool(re.search(r"\d{6,}", answer)) == (lesson.language == "zh")


def test_with_the_skill_it_is_right(lesson):
    said = lesson.say("Now the answer is right", "这次答对了")
    timeline = lesson.claim(said, cell="run = Agent([multiply]")
    assert steps("Result|结果", timeline) == [PRODUCT]
    assert PRODUCT in answer_in(timeline)


def test_by_hand_it_calls_and_then_answers(lesson):
    said = lesson.say("picked out 12345 and 6789", "找出了 12345 和 6789")
    call = lesson.claim(said, cell="calls = reply.tool_calls")
    assert re.fullmatch(r"\[\('multiply', '\D*12345\D*6789\D*'\)\]", call)
    said = lesson.say("the right answer again", "又得到了正确答案")
    assert PRODUCT in lesson.claim(said, cell="choices[0].message.content").replace(",", "")


def test_it_chooses_one_skill_two_calls_or_none(lesson):
    said = lesson.say("the 37 in its answer came from the database", "回答里的 37 来自数据库")
    stock = lesson.claim(said, cell="units of A0045")
    assert calls_in(stock) == ['get_inventory(product_id="A0045")']
    assert "37" in answer_in(stock)
    both = lesson.claim(lesson.say("It made two calls", "它发起了两次调用"), cell="3.14 times")
    assert [re.search(r'"(\w+)"', call)[1] for call in calls_in(both)] == ["mul", "sqrt"]
    assert {"157", "10"} <= set(re.findall(r"\d+", answer_in(both)))
    hello = lesson.claim(lesson.say("made no call", "不发起调用，直接回"), cell="Good morning!")
    assert not calls_in(hello)
    assert lesson.say("morning", "早上好") in answer_in(hello)


def test_only_the_side_with_skills_knows_the_stock(lesson):
    said = lesson.say("no way to know that there are 8", "无从知道库存是 8 件")
    without, with_skills = steps("Answer|回答", lesson.claim(said, cell="WithAndWithout("))
    assert "8" not in re.findall(r"\d+", without)
    assert "8" in re.findall(r"\d+", with_skills)
