"""Lesson 5: what its prose says of the recorded replies."""

import re
from ast import literal_eval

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
    assert "Tuesday, business class" in lesson.claim(
        "the 12th is a Tuesday", cell="course.show(call)"
    )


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
