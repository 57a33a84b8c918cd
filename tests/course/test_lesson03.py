"""Lesson 3: what its prose says of the outputs, and its widget."""

import json
import re

import pytest
from playwright.sync_api import expect

from skillkit.testing import scripted
from skillkit.widgets.panel import picture
from skillkit.widgets.reply_reader import ReplyReader
from tests.course.saved import Saved

lesson = Saved("03_prompt_calling")
CALL = {"function_name": "get_inventory", "parameters": {"product_id": "A0045"}}


def last_column(table):
    return [line.rpartition(" | ")[2] for line in table.splitlines()[1:]]


def reader(*replies):
    samples = {"cut off": json.dumps(CALL)[:-5]}
    options = {"names": ["get_inventory"], "parsers": [json.loads], "samples": samples}
    return ReplyReader("Be brief.", "Hello", **options, model=scripted(*replies))


def shown(panel):
    panel.wait()
    return picture(panel.screen).text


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
    example, thought, quotes, cut = lesson.claim("mended", cell="read = read_reply").splitlines()
    assert (example, thought) == ("an example: []", "a thought: []")
    assert "A0045" in quotes
    assert "cut off. Send it again" in cut


def test_the_agents_prompt_gets_both_products():
    timeline = lesson.claim("both products are looked up", cell='mode="prompt"')
    assert re.findall(r"^Result +(.*)", timeline, re.M) == ["37", "120"]


def test_the_widget_sends_the_edited_prompt():
    panel = reader(lambda request: " / ".join(m["content"] for m in request["messages"]))
    panel.prompt.value = "Be kind."
    panel.later(panel.ask)
    assert "Answer Be kind. / Hello" in shown(panel)


def test_the_widget_says_where_a_reply_came_from_and_how_each_parser_reads_it():
    panel = reader("Hello")
    panel.sample.label = "cut off"
    assert re.search(r"^scripted.*Crashes JSONDecodeError.*was cut off", shown(panel), re.S)
    panel.reply.value = json.dumps(CALL)
    assert re.search(r'^typed by you.*get_inventory\(product_id="A0045"\)', shown(panel), re.S)
    panel.reply.value = ""
    assert "an empty reply" in shown(panel)
    assert not panel.problem.value


@pytest.mark.browser
def test_the_widget_reads_samples_typed_text_and_the_models_reply(lab):
    panel = lab.open("03_prompt_calling").panel()
    expect(panel).to_contain_text('get_inventory(product_id="A0045")')
    panel.get_by_label("Sample").select_option("cut off")
    expect(panel).to_contain_text("it was cut off")
    panel.get_by_label("Reply", exact=True).fill("<b>Hello</b>")
    expect(panel).to_contain_text("Answer <b>Hello</b>")
    question = panel.get_by_label("Question")
    question.fill("Good morning!")
    question.press("Enter")
    expect(panel.get_by_text("recorded", exact=True)).to_be_visible()
    panel.get_by_label("Prompt").fill("A prompt that has no recording")
    panel.get_by_role("button", name="Ask").click()
    expect(panel.get_by_role("alert")).to_contain_text("has no reply")
