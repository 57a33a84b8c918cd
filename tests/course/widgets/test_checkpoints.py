"""Lesson 6's widget."""

import pytest

from skillkit import CallError, skill
from skillkit.course.lesson06 import STOPS
from skillkit.views.html import Html
from skillkit.widgets.checkpoints import Checkpoints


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
    assert "Repaired" in text and "To model <b>reserved</b>" in text
