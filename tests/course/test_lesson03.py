"""Lesson 3: what its prose says of the outputs."""

import json
import re

from tests.course.saved import Saved

lesson = Saved("03_prompt_calling")
CALL = {"function_name": "get_inventory", "parameters": {"product_id": "A0045"}}


def last_column(table):
    return [line.rpartition(" | ")[2] for line in table.splitlines()[1:]]


def test_with_no_form_the_model_uses_its_own():
    reply = lesson.claim("a notation that we never mentioned", cell="print(chat(offer")
    assert reply.startswith("<tool_call>")
    assert "37" not in reply


def test_with_a_form_it_calls_and_answers():
    assert json.loads(lesson.claim("a call in our form", cell="print(reply)")) == CALL
    assert "37" in lesson.claim("the true stock, 37", cell="told = ")


def test_a_greeting_breaks_the_parser_and_two_products_break_the_form():
    crash = lesson.claim("The model rightly made no call", cell="naive(hello)")
    assert "crashed the parser" in crash
    assert "get_inventory" not in crash
    assert json.loads(lesson.claim("B0012 is gone", cell='print(chat(prompt, "How')) == CALL


def test_the_parsers_score_as_the_prose_says():
    naive = lesson.claim("one out of five", cell="compare(samples, naive)")
    assert last_column(naive) == ["1", *["JSONDecodeError"] * 4]
    assert last_column(lesson.claim("All five are right", cell="naive, find_calls)")) == [*"11120"]
    assert last_column(lesson.claim("It would run two calls", cell="compare(tricky")) == [*"1100"]
    table = lesson.claim("so they are repaired", cell="read = read_reply")
    example, thought, quotes, cut = re.split(r"^[\w ]+ \|", table, flags=re.M)[2:]
    assert (example.strip(), thought.strip()) == ("-", "-")
    assert "A0045" in quotes
    assert "cut off. Send it again" in cut


def test_the_agents_prompt_gets_both_products():
    timeline = lesson.claim("both products are looked up", cell='mode="prompt"')
    assert re.findall(r"^Result +(.*)", timeline, re.M) == ["37", "120"]
