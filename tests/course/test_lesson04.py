"""Lesson 4: what its prose says of the recorded replies."""

import json
import re
from ast import literal_eval

from tests.course.saved import Saved

lesson = Saved("04_native_calling")


def test_the_first_reply_is_two_calls_and_no_words():
    assert lesson.claim("no answer either", cell="print(first.message.content)").strip() == "None"
    assert lesson.claim("It stopped to wait", cell="first.finish_reason") == "'tool_calls'"
    message = json.loads(lesson.claim("two calls in one reply", cell="html.block(first"))
    sent = [json.loads(call["function"]["arguments"]) for call in message["tool_calls"]]
    assert sent == [{"product_id": "A0045"}, {"product_id": "B0012"}]


def test_the_second_reply_has_both_results():
    finish, answer = literal_eval(lesson.claim("both numbers are in the answer", cell="second = "))
    assert finish == "stop"
    assert {"37", "120"} <= set(re.findall(r"\d+", answer))


def test_tool_choice_allows_forbids_and_forces():
    assert isinstance(literal_eval(lesson.claim("the model just replies", cell='"auto")')), str)
    forbidden = literal_eval(lesson.claim("it invents a figure", cell='"none")'))
    assert isinstance(forbidden, str)
    assert set(re.findall(r"\b\d+", forbidden)) - {"37"}
    [forced] = literal_eval(lesson.claim("made up a `product_id`", cell='morning!", {"type"'))
    assert forced["name"] == "get_inventory"
    assert json.loads(forced["arguments"])["product_id"] not in "Good morning!"


def test_the_legacy_form_has_one_call():
    call = lesson.claim("room for only one call", cell="old.function_call")
    assert re.findall(r"[A-Z]\d{4}", call) == ["A0045"]


def test_both_modes_find_the_stock():
    shown = lesson.claim("Both modes find that there are 8", cell="BothModes(")
    assert len(re.findall(r"^Answer.*\b8\b", shown, re.M)) == 2
    lesson.claim("The token counts are equal here", cell="BothModes(")
    native, prompt = re.findall(r"([\d,]+) tokens", shown)
    assert native == prompt
