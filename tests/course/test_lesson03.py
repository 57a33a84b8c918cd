"""Lesson 3: what its prose says of the outputs."""

import json
import re
from ast import literal_eval

import pytest

from tests.course.saved import Saved

CALL = {"function_name": "get_inventory", "parameters": {"product_id": "A0045"}}


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("03_prompt_calling", request.param)


def last_column(table):
    return [line.rpartition(" | ")[2] for line in table.splitlines()[1:]]


def test_with_no_form_the_model_opens_a_tag_and_makes_no_call(lesson):
    said = lesson.say("wrote nothing of use", "没有任何有用的内容")
    reply = lesson.claim(said, cell="print(chat(offer")
    assert reply.startswith("<tool_call>")
    assert not re.search("37|get_inventory|A0045", reply)


def test_tags_and_a_greeting_crash_the_naive_parser(lesson):
    crashed = lesson.say("The parser crashed", "解析器崩溃了")
    said = lesson.say("the model put its tags around it", "套上了自己的标签")
    reply = lesson.claim(said, cell="print(reply)")
    assert json.loads(re.fullmatch(r"<tool_call>(.*)</tool_call>\s*", reply, re.S)[1]) == CALL
    assert crashed in lesson.output("def try_naive")
    said = lesson.say("The model rightly made no call", "模型没有发起调用，这是对的")
    hello = lesson.claim(said, cell="try_naive(hello)")
    assert crashed in hello
    assert "get_inventory" not in hello


def test_the_better_parser_finishes_the_exchange(lesson):
    answer = lesson.claim(lesson.say("the true stock, 37", "真实的库存 37"), cell="told = ")
    assert "37" in answer and "{" not in answer


def test_the_model_must_guess_how_to_make_two_calls(lesson):
    said = lesson.say("twice in one call", "写出了两个调用，标签却没有配对")
    reply, _, found = lesson.claim(said, cell="find_calls(both)").partition("\n[")
    products = [call["parameters"]["product_id"] for call in literal_eval("[" + found)]
    assert reply.count('"product_id"') == 2
    assert products == lesson.say(["B0012"], ["A0045", "B0012"])
    assert (reply.count("<tool_call>"), reply.count("</tool_call>")) == lesson.say((1, 1), (3, 2))


def test_the_parsers_score_as_the_prose_says(lesson):
    said = lesson.say("one out of five", "五条里只读懂了一条")
    naive = lesson.claim(said, cell="compare(samples, naive)")
    assert last_column(naive) == ["1", *["JSONDecodeError"] * 4]
    said = lesson.say("All five are right", "五条全对了")
    assert last_column(lesson.claim(said, cell="naive, find_calls)")) == [*"11120"]
    said = lesson.say("It would run two calls", "它却会照样执行")
    assert last_column(lesson.claim(said, cell="compare(tricky")) == [*"1100"]
    said = lesson.say("so they are repaired", "所以直接修正")
    table = lesson.claim(said, cell="read = read_reply")
    example, thought, quotes, cut = re.split(r"^[\w ]+ \|", table, flags=re.M)[2:]
    assert (example.strip(), thought.strip()) == ("-", "-")
    assert "A0045" in quotes
    assert lesson.say("cut off. Send it again", "它被截断了") in cut


def test_the_agents_prompt_gets_both_products(lesson):
    said = lesson.say("both products are looked up", "两件商品都查到了")
    timeline = lesson.claim(said, cell='mode="prompt"')
    assert re.findall(r"^(?:Result|结果) +(.*)", timeline, re.M) == ["37", "120"]


def test_only_the_last_case_fails_and_its_code_is_made_up(lesson):
    said = lesson.say("Seven of the eight are right", "八个里对了七个。其中求平方根的那一个")
    table = lesson.claim(said, cell='"First reply"')
    assert "".join(re.findall("^[✓✗]", table, re.M)) == "✓✓✓✓✓✓✓✗"
    assert re.search(r'get_inventory\(product_id="\w+"\)$', table)
    assert ('"144"' in table) == (lesson.language == "zh")
