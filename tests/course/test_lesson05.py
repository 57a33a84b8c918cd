"""Lesson 5: what its prose says of the recorded replies, in both editions."""

import re
from ast import literal_eval

import pytest

from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("05_parameter_extraction", request.param)


def arguments(lesson, english, chinese, cell):
    [call] = literal_eval(lesson.claim(lesson.say(english, chinese), cell=cell))
    return call


def test_the_vague_schema_gets_the_day_wrong_and_the_clear_one_gets_it_right(lesson):
    origin, destination = lesson.say(("Beijing", "Shanghai"), ("北京", "上海"))
    trip = {"origin": origin, "destination": destination, "seat": "first", "people": 2}
    vague = arguments(lesson, "the day `May 12`", "写成了 `Tuesday`", "extract(before, sentence)")
    assert vague == trip | {"day": lesson.say("May 12", "Tuesday")}
    clear = arguments(lesson, "is `2027-05-12`", "却选了 `business`", "extract(after, sentence)")
    changed = lesson.say({"day": "2027-05-12"}, {"day": "2027-01-05", "seat": "business"})
    assert clear == trip | changed


def test_the_executor_swaps_a_synonym_and_makes_a_date(lesson):
    shown = lesson.claim(lesson.say("is a Wednesday", "换一种格式"), cell="course.show(call)")
    assert lesson.say("Wednesday, business class", "2027/05/12 的车次，座位 business") in shown


def test_only_python_counts_to_monday_in_both_languages(lesson):
    alone = arguments(lesson, "January 10 is a Sunday", "这次算对了", "extract(after, monday)")
    assert alone["day"] == lesson.say("2027-01-10", "2027-01-11")
    told = arguments(lesson, "Now it is January 11", "仍然是 1 月 11 日", "calendar = ")
    assert told["day"] == "2027-01-11"


def test_the_defaults_are_left_out_or_copied(lesson):
    told = arguments(lesson, "leaves both out", "照抄了 schema 里的", "calendar = ")
    assert (told.get("seat"), told.get("people")) == lesson.say((None, None), ("second", 1))


def test_a_missing_value_is_guessed_until_it_may_be_left_out(lesson):
    guess = lesson.claim(lesson.say("it chose Beijing", "填了北京"), cell=".preview(no_origin)")
    assert lesson.say("'origin': 'Beijing'", "'origin': '北京'") in guess
    sent, result = arguments(lesson, "the call has no origin", "调用里没有出发地", "def asking")
    assert "origin" not in sent and result.endswith(("?", "？"))


def test_the_measurement_is_as_the_prose_reads_it(lesson):
    chart = lesson.claim(lesson.say("from 2 to 3", "从 3 升到了 4"), cell="bars(")
    assert re.findall(r"schema (\d)", chart) == lesson.say(["2", "3"], ["3", "4"])
    table = lesson.claim(lesson.say("The three days", "两个日期"), cell="old = ")
    _, vague, clear = zip(*(line.split(" | ") for line in table.splitlines()[1:]), strict=True)
    faults = [str(vague).count(fault) for fault in ("day=", "seat='first'")]
    assert faults == lesson.say([3, 0], [2, 2]) and vague[-1] == "✓"
    assert clear == ("✓", lesson.say("people=1", "✓"), "✓", "✓", "seat='business'")


def test_the_chinese_widget_opens_on_a_value_that_matches_no_words():
    lesson = Saved("05_parameter_extraction", "zh")
    assert '"business" | 没有对应的词' in lesson.claim(
        "下面的 `business`", cell="MatchedArguments("
    )
