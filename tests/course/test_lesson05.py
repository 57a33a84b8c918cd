"""Lesson 5: what its prose says of the recorded replies, and its widget."""

import re
from ast import literal_eval
from datetime import date

import pytest
from playwright.sync_api import expect

from skillkit import Agent
from skillkit.examples import calculator
from skillkit.testing import calls, scripted
from skillkit.widgets.matched_arguments import MatchedArguments, match
from skillkit.widgets.panel import picture
from tests.course.saved import Saved

lesson = Saved("05_parameter_extraction")


def arguments(words, cell):
    [call] = literal_eval(lesson.claim(words, cell=cell))
    return call


def test_the_vague_schema_gets_all_but_the_seat_and_the_clear_one_gets_all():
    trip = {"origin": "Beijing", "destination": "Shanghai", "day": "2026-05-12", "people": 2}
    vague = arguments("no seat called `first_class`", "extract(before, sentence)")
    assert vague == trip | {"seat": "first_class"}
    clear = arguments("Now the seat is `first`", "extract(after, sentence)")
    assert clear == trip | {"seat": "first"}


def test_the_executor_swaps_a_synonym_and_makes_a_date():
    assert "Tuesday, business class" in lesson.claim("the 12th is a Tuesday", cell="call.mended")


def test_there_is_no_call_for_monday_until_python_counts():
    assert lesson.claim("There is no call: the built-in", cell="extract(after, monday)") == "[]"
    told = arguments("Now it is May 11", "calendar = ")
    assert told == {"origin": "Beijing", "destination": "Shanghai", "day": "2026-05-11"}


def test_a_missing_value_is_asked_for_by_the_model_or_by_the_skill():
    asked = lesson.claim("the reply is a question", cell="after.preview(no_origin)")
    assert "Could you tell me the origin" in asked
    sent, result = arguments("the call has no origin", "def asking")
    assert ("origin" in sent, result) == (False, "Which city do you leave from?")


def test_the_measurement_is_as_the_prose_reads_it():
    chart = lesson.claim("rose from 1 to 4", cell="bars(")
    assert re.findall(r"schema (\d)", chart) == ["1", "4"]
    table = lesson.claim("still loses the three tickets", cell="old = ")
    _, vague, clear = zip(*(line.split(" | ") for line in table.splitlines()[1:]), strict=True)
    assert "seat=" in "".join(vague)
    assert clear == ("✓", "people=1", "✓", "✓", "✓")


@pytest.mark.parametrize(
    ("sentence", "values", "words"),
    [
        ("To shanghai, please", {"a": "Shanghai", "b": "Beijing"}, {"a": "shanghai"}),
        ("May 2, for 2", {"a": 2, "b": "2026-05-02"}, {"a": "2", "b": "May 2"}),
        ("12 or 2.5, someone", {"a": 2, "b": 1, "c": 5}, {}),
        ("Two on the 4th of July", {"a": 2.0, "b": "2026-07-04"}, {"a": "Two", "b": "4th of July"}),
        (
            "5月12日两张商务座",
            {"a": "2026-05-12", "seat": "business"},
            {"a": "5月12日", "seat": "商务座"},
        ),
        ("12月1日", {"a": "2026-02-01"}, {}),
        ("明天两人", {"a": "2026-05-09", "b": 2}, {"a": "明天", "b": "两"}),
        ("the day after tomorrow", {"a": "2026-05-09"}, {}),
        ("tomorrow", {"a": "2026-05-08"}, {}),
        ("Wuhan", {"a": "Wuhan", "b": "Wuhan"}, {"a": "Wuhan"}),
        ("one (.*) ", {"a": "", "b": ".+", "c": None, "d": True, "e": [1]}, {}),
    ],
)
def test_a_value_is_matched_only_to_words_that_spell_it(sentence, values, words):
    spans = match(sentence, values, {"seat": {"商务座": "business"}}, date(2026, 5, 8))
    assert {name: sentence[start:end] for name, (start, end) in spans.items()} == words


def shown_for(sentence, *replies):
    agent = Agent([calculator], scripted(*replies))
    return picture(MatchedArguments(agent, sentence).screen).text


def test_the_widget_tells_matched_from_unmatched_from_left_out():
    shown = shown_for(
        "<i>Ten</i> squared", calls(("calculator", {"num1": 10, "operation": "square"}))
    )
    assert "<i>Ten num1</i> squared" in shown
    assert re.search(r"num1 \| 10 \| Ten\n.*No words match.*\nnum2 \| null \| Left out", shown)


def test_the_widget_shows_a_reply_in_words_and_a_refused_call():
    assert "Answer Which number?" in shown_for("Square it", "Which number?")
    assert "num1 is required" in shown_for("Square it", calls(("calculator", {})), "Sorry.")


@pytest.mark.browser
def test_the_widget_marks_the_words_of_another_sentence(lab):
    panel = lab.open("05_parameter_extraction").panel()
    expect(panel.locator("mark", has_text="two people")).to_be_visible()
    sentence = panel.get_by_label("Sentence")
    sentence.fill("Suzhou to Hefei today, cheapest seat.")
    sentence.press("Enter")
    expect(panel.get_by_role("row", name="2026-05-08")).to_contain_text("today")
    expect(panel.locator("mark", has_text="Suzhou origin")).to_be_visible()
    sentence.fill(" ")
    panel.get_by_role("button", name="Extract").click()
    expect(panel).to_contain_text("Type a sentence first.")
