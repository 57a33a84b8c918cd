"""Lesson 1: what its prose says of the recorded replies."""

import re

from tests.course.saved import Saved

lesson = Saved("01_first_call")
PRODUCT = str(12345 * 6789)


def answer_in(timeline):
    """The answer's own words, without the commas in its numbers."""
    return re.search(r"^Answer (.*)^\[", timeline, re.M | re.S)[1].replace(",", "")


def test_the_model_alone_states_a_wrong_product():
    answer = answer_in(lesson.claim("The model's number is wrong", cell="Agent([], model)"))
    assert PRODUCT not in answer
    assert set(re.findall(r"\d{5,}", answer)) - {"12345"}


def test_with_the_skill_it_is_right():
    timeline = lesson.claim("Now the answer is right", cell="run = Agent([multiply]")
    assert f"Result    {PRODUCT}" in timeline
    assert PRODUCT in answer_in(timeline)


def test_by_hand_it_calls_and_then_answers():
    call = lesson.claim("picked out 12345 and 6789", cell="calls = reply.tool_calls")
    assert re.fullmatch(r"\[\('multiply', '\D*12345\D*6789\D*'\)\]", call)
    answer = lesson.claim("the right answer again", cell="choices[0].message.content")
    assert PRODUCT in answer.replace(",", "")


def test_the_chinese_questions_get_their_calls_and_answers():
    stock = lesson.claim("the 37 in its answer came from the database", cell="商品 A0045")
    assert re.findall("^Call +(.*)", stock, re.M) == ['get_inventory(product_id="A0045")']
    assert "37" in answer_in(stock)
    sums = lesson.claim("It made two calls", cell="3.14 乘以 50")
    assert re.findall(r'^Call .*operation="(\w+)"', sums, re.M) == ["mul", "sqrt"]
    assert sums.count("\nCall ") == 2
    assert {"157", "10"} <= set(re.findall(r"\d+", answer_in(sums)))


def test_only_the_side_with_skills_knows_the_stock():
    shown = lesson.claim("no way to know that there are 8", cell="WithAndWithout(")
    without, with_skills = shown.split("With skills")
    assert not re.search(r"^Answer.*\b8\b", without, re.M)
    assert re.search(r"^Answer.*\b8\b", with_skills, re.M)
