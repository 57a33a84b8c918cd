"""Lesson 6: what its prose says of its outputs, and its widget."""

import re

import pytest
from playwright.sync_api import expect

from skillkit import CallError, skill
from skillkit.course.lesson06 import STOPS
from skillkit.views.html import Html
from skillkit.widgets.checkpoints import Checkpoints
from tests.course.saved import Saved

lesson = Saved("06_execution")


def outcomes(table):
    return [row.split(" | ")[-1] for row in table.splitlines()[1:]]


def test_the_models_call_crashes_the_naive_executor():
    printed = lesson.claim("a faultless call to `divide`", cell="The program crashed")
    assert re.match(r"divide \D*10\D+0\D*\nThe program crashed: ZeroDivisionError", printed)


def test_each_executor_does_to_the_bad_calls_what_the_prose_says():
    naive = outcomes(lesson.claim("The last two crash", cell="try_all(naive)"))
    assert naive[:3] == ["The shop is now closed!", "0", "121212"]
    assert [text[:5] for text in naive[3:]] == ["CRASH"] * 2
    careful = outcomes(lesson.claim("No crash, and no wrong answer", cell="try_all(careful)"))
    assert [text[:9] for text in careful] == ['{"error":'] * 5
    ours = outcomes(lesson.claim("One row differs", cell="try_all(packaged)"))
    assert float(ours.pop(2)) == 36
    assert [text[:9] for text in ours] == ['{"error":'] * 4


def test_the_model_explains_the_error():
    assert "cannot divide by zero" in lesson.claim("This one explains", cell="content = careful(")


def at_least_one(values):
    if values["quantity"] < 1:
        raise CallError("Too few.")


@skill(rules=[at_least_one])
def reserve(product_id: str, quantity: int) -> str:
    if product_id == "gone":
        raise CallError("No such product.")
    return "<b>reserved</b>"


def divide(a: float, b: float) -> float:
    return a / b


SKILLS = [
    reserve,
    divide,
    skill(divide, name="guarded", permission="maths"),
    skill(divide, name="asks", approval=True),
    skill(divide, name="declared", returns="string"),
    skill(divide, name="bad_rule", rules=[lambda values: values["c"]]),
]
MORE_STOPS = {
    'reserve {"product_id": "gone", "quantity": 1}': "execution",
    'guarded {"a": 1, "b": 1}': "permission",
    'asks {"a": 1, "b": 1}': "approval",
    'declared {"a": 1, "b": 1}': "result",
    'bad_rule {"a": 1, "b": 1}': "rule",
}


def shown(call):
    return Html(Checkpoints(SKILLS, {"It": tuple(call.split(" ", 1))}).screen.value).text


@pytest.mark.parametrize(("call", "stage"), (STOPS | MORE_STOPS).items())
def test_the_widget_and_the_exercise_agree_with_the_executor(call, stage):
    before, after = shown(call).split("stopped here")
    assert before.splitlines()[-2] == stage
    assert "not reached" not in before and "passed" not in after


def test_a_good_call_passes_all_five():
    text = shown('reserve {"product_id": "A0045", "quantity": "2"}')
    assert text.count("passed") == 5
    assert "Mended" in text and "To model <b>reserved</b>" in text


@pytest.mark.browser
def test_the_widget_sends_examples_and_typed_calls(lab):
    panel = lab.open("06_execution").panel()
    expect(panel).to_contain_text("[arguments]")
    panel.get_by_label("Example").select_option("Division by zero")
    expect(panel).to_contain_text("ZeroDivisionError")
    arguments = panel.get_by_label("Arguments")
    arguments.fill('{"a": 10, "b": 4}')
    arguments.press("Enter")
    expect(panel.get_by_text("passed", exact=True)).to_have_count(5)
    panel.get_by_label("Skill").fill("Divide")
    panel.get_by_role("button", name="Send").click()
    expect(panel.get_by_text("not reached", exact=True)).to_have_count(3)
