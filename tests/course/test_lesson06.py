"""Lesson 6: what its prose says of its outputs."""

import re

from tests.course.saved import Saved

lesson = Saved("06_execution")


def outcomes(table):
    return [row.split(" | ")[-1] for row in table.splitlines()[1:]]


def test_the_models_call_crashes_the_naive_executor():
    printed = lesson.claim("a correct call to `divide`", cell="The program crashed")
    assert re.match(r"divide \D*10\D+0\D*\nThe program crashed: ZeroDivisionError", printed)


def test_each_executor_does_to_the_bad_calls_what_the_prose_says():
    naive = outcomes(lesson.claim("The last two crash", cell="try_all(naive)"))
    assert naive[:3] == ["The shop is now closed!", "0", "121212"]
    assert [text[:5] for text in naive[3:]] == ["CRASH"] * 2
    careful = outcomes(lesson.claim("No crash, and no wrong answer", cell="try_all(careful)"))
    assert [text[:9] for text in careful] == ['{"error":'] * 5
    ours = lesson.claim("One row differs", cell="try_all(packaged)")
    assert re.findall("^(Error|Result .*)", ours, re.M) == [
        *["Error"] * 2,
        "Result 36",
        *["Error"] * 2,
    ]


def test_the_chinese_edition_shows_the_executors_errors_in_chinese():
    shown = Saved("06_execution", "zh").output("try_all(packaged)")
    assert "product_id 必须是 string，而不是 null" in shown
    assert "没有名为 'close_shop' 的技能" in shown


def test_the_model_explains_the_error():
    assert "cannot divide by zero" in lesson.claim("This one explains", cell="content = careful(")
