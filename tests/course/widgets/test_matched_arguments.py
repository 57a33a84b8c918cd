"""Lesson 5's widget."""

import re
from datetime import date

import pytest

from skillkit import Agent
from skillkit.examples import calculator
from skillkit.testing import calls, scripted
from skillkit.widgets.matched_arguments import MatchedArguments, match
from skillkit.widgets.panel import picture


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
        ("One-way to Wuhan for 3 people", {"a": 1, "b": 3}, {"b": "3"}),
        ("the cheapest one, one way, at 1 pm or 1:30 on G1", {"a": 1, "b": 30}, {}),
        ("twenty-one, or two hundred, on May 3", {"a": 1, "b": 2, "c": 3}, {}),
        ("for one, at most 1,200.5 or -3.", {"a": 1, "b": 1200.5}, {"a": "one", "b": "1,200.5"}),
        ("帮我查一下下周二的一等座，第三班，下一个", {"a": 1, "b": 2, "c": 3}, {}),
        ("下周二两个人，查一下一张", {"a": 2, "b": 1}, {"a": "两", "b": "一"}),
        ("十二个人，5月3日，一百二十元", {"a": 2, "b": 12, "c": 3, "d": 20}, {"b": "十二"}),
        ("2等座买4张", {"a": 2, "b": 4}, {"b": "4"}),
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
