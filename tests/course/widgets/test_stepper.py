"""Lesson 7's widget."""

import re

import pytest

from skillkit import Agent
from skillkit.examples import EXAMPLES
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.stepper import Stepper, explain

LOOK = calls(("get_inventory", {"product_id": "A0045"}))


def test_the_widget_steps_both_ways_and_stays_within_the_run():
    two = calls(("get_inventory", {"product_id": "A0045"}), ("nothing", {}))
    panel = Stepper(Agent(EXAMPLES, scripted(two, "<b>37</b>", "Hi")), "Stock?")

    def after(*buttons):
        for button in buttons:
            button.click()
        return Html(panel.screen.value).text

    assert "Message 1 of 5" in after(panel.back)
    assert "Request 1 sent all" in after(panel.next)
    assert "the call to nothing in message 2" in after(panel.next, panel.next)
    assert "<b>37</b>" not in after()
    assert "Message 5 of 5 · Request 2" in after(panel.next, panel.next)
    assert "<b>37</b>" in after()
    assert "Message 4 of 5" in after(panel.back)
    panel.ask()
    assert "Message 1 of 2" in after()


@pytest.mark.parametrize("last", ["So far, 37.", LOOK], ids=["words", "one more call"])
def test_at_the_limit_it_counts_only_the_requests_that_were_made(last):
    panel = Stepper(Agent(EXAMPLES, scripted(LOOK, LOOK, last), max_rounds=2), "Stock?")
    said = [explain(panel.run.messages[:n], panel.run) for n in range(1, panel.place.max + 1)]
    assert re.findall(r"[Rr]equest (\d)", " ".join(said)) == ["1", "2", "3"]
    assert "rounds are used up" in said[5]
    panel.place.value = panel.place.max
    assert ("written by skillkit" in panel.screen.value) == (last is LOOK)
