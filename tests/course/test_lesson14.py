"""Lesson 14: what its prose says of the outputs."""

import json
import re

import pytest

from skillkit.course.lesson14 import ORANGE
from skillkit.serialize import Image
from tests.course.saved import Saved

PRODUCTS = [{"product_id": "A0045"}, {"product_id": "B0012"}]


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("14_other_apis", request.param)


def test_only_chat_completions_takes_the_request(lesson):
    said = lesson.say("Two of the three refuse it", "三个里有两个拒绝了它")
    marks = re.findall(r"^\w+ [✓✗]", lesson.claim(said, cell="for send in"), re.M)
    assert marks == ["chat ✓", "responses ✗", "messages ✗"]


def test_the_three_loops_give_one_answer(lesson):
    assert lesson.say("Both numbers are in the answer", "两个数字都在回答里") in lesson.prose
    assert lesson.say("It is the same answer", "回答一字不差") in lesson.prose
    assert lesson.say("Once more, the same answer", "还是同一个回答") in lesson.prose
    runs = [cell for cell in lesson.code if re.fullmatch(r"\w+_loop\(api, question\)", cell.source)]
    chat, responses, messages = (cell.outputs[0].data["text/plain"] for cell in runs)
    assert chat == responses == messages
    assert {"37", "120"} <= set(re.findall(r"\d+", chat))


def test_a_call_is_an_item_with_a_string_or_a_block_with_a_dict(lesson):
    said = lesson.say("each call is an item of its own", "每个调用各占一个条目")
    items = json.loads(lesson.claim(said, cell="html.block(api.responses"))["output"]
    assert [json.loads(item["arguments"]) for item in items] == PRODUCTS
    said = lesson.say("`input` is already a dict", "`input` 已经是字典")
    blocks = json.loads(lesson.claim(said, cell="html.block(api.messages"))["content"]
    assert [block["input"] for block in blocks] == PRODUCTS


def test_the_model_cannot_see_the_image(lesson):
    said = lesson.say("The answer names no colour", "模型却说是蓝色")
    *_, answer, note, _ = lesson.claim(said, cell="seen = Agent").splitlines()
    assert lesson.say("can't show it", "蓝色") in answer
    assert not re.search("orange|blue|red|green|black|white|橙", answer)
    assert lesson.say("without the images", "去掉了图片") in note


def test_responses_gets_the_image_inside_the_result(lesson):
    said = lesson.say("skillkit's own converter", "skillkit 自己的转换器")
    result = json.loads(lesson.claim(said, cell="request_from_chat("))
    assert result["type"] == "function_call_output"
    assert result["output"][-1]["image_url"] == Image(ORANGE).url
