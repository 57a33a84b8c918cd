"""Lesson 4: what its prose says of the recorded replies."""

import json
import re
from ast import literal_eval

import pytest

from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("04_native_calling", request.param)


def test_the_first_reply_is_two_calls_and_no_words(lesson):
    said = lesson.say("no answer either", "也没有回答")
    assert lesson.claim(said, cell="print(first.message.content)").strip() == "None"
    said = lesson.say("It stopped to wait", "是在等我们")
    assert lesson.claim(said, cell="first.finish_reason") == "'tool_calls'"
    said = lesson.say("two calls in one reply", "发起了两次调用")
    message = json.loads(lesson.claim(said, cell="html.block(first"))
    sent = [json.loads(call["function"]["arguments"]) for call in message["tool_calls"]]
    assert sent == [{"product_id": "A0045"}, {"product_id": "B0012"}]


def test_the_second_reply_has_both_results(lesson):
    said = lesson.say("both numbers are in the answer", "两个数字都在回答里")
    finish, answer = literal_eval(lesson.claim(said, cell="second = "))
    assert finish == "stop"
    assert {"37", "120"} <= set(re.findall(r"\d+", answer))


def test_tool_choice_allows_forbids_and_forces(lesson):
    said = lesson.say("the model just replies", "直接回了一句")
    assert isinstance(literal_eval(lesson.claim(said, cell='"auto")')), str)
    said = lesson.say("a broken call as plain text", "残缺的调用当作普通文字")
    forbidden = literal_eval(lesson.claim(said, cell='"none")'))
    assert forbidden.startswith("</tool_call>") and "get_inventory" in forbidden
    said = lesson.say("made up a `product_id`", "编了一个 `product_id`")
    [forced] = literal_eval(lesson.claim(said, cell='morning!", {"type"'))
    assert forced["name"] == "get_inventory"
    assert re.fullmatch(r"[A-Z]\d{4}", json.loads(forced["arguments"])["product_id"])


def test_the_cases_and_their_judge_are_lesson_3s(lesson):
    def cells(saved):
        return [c.source for c in saved.code if c.source.startswith(("cases =", "def first_reply"))]

    assert len(cells(lesson)) == 2
    assert cells(lesson) == cells(Saved("03_prompt_calling", lesson.language))


def test_only_the_case_with_no_product_fails(lesson):
    said = lesson.say("They differ in one case", "错的也是同一个")
    table = lesson.claim(said, cell="def judged")
    assert "".join(re.findall("[✓✗]", table)) == "✓" * 14 + lesson.say("✗✓", "✗✗")
    _, *failed = table.split("✗")
    assert all('product_id="A1234"' in each for each in failed)
    assert table.endswith("I don't know.") == (lesson.language == "en")
    assert bool(re.search(r'"144".*\n \| ✓', table)) == (lesson.language == "zh")


def test_the_scores_are_close_and_the_tokens_are_not(lesson):
    said = lesson.say("Native mode got eight right and prompt mode seven", "都答对了七个")
    rows = lesson.claim(said, cell="share(marks)").splitlines()[1:]
    prompt, native = ([int(n) for n in re.findall(r"\d+", row)] for row in rows)
    assert (prompt[0], native[0]) == lesson.say((7, 8), (7, 7))
    assert prompt[3] - native[2] >= 25  # the overlap of the intervals, in points
    lesson.claim(lesson.say("about 50% more tokens", "多读了约 50%"), cell="share(marks)")
    assert round(prompt[4] / native[4], 1) == 1.5


def test_both_modes_find_the_stock(lesson):
    said = lesson.say("Both modes find that there are 120", "都查到了库存是 120")
    shown = lesson.claim(said, cell="BothModes(")
    assert len(re.findall(r"^(?:Answer|回答).*\b120\b", shown, re.M)) == 2
