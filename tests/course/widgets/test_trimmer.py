"""Lesson 9's widget."""

from skillkit import Agent
from skillkit.examples.shop import Shop
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.trimmer import Trimmer


def test_the_widget_names_what_each_way_of_trimming_breaks():
    looks = [calls(("get_price", {"product_id": p})) for p in ("A0045", "D0100", "D0200")]
    messages = Agent([Shop()["get_price"]], scripted(*looks, "Done.")).run("<b>Goal</b>").messages
    panel = Trimmer(messages, lambda whole, budget: whole[-2:] if budget < 200 else whole, 150)

    def sides(budget):
        panel.budget.value = budget
        panel.wait()
        return Html(panel.screen.value).text.split("\nContext ")

    mine, fitted = sides(150)
    assert "the goal is lost a call and its result are parted" in mine
    assert "goal kept" in fitted and "<b>Goal</b>" in fitted and "Notes on earlier" in fitted
    assert "over the budget" in sides(200)[0]
    assert all("goal kept" in s and "Notes" not in s for s in sides(panel.budget.max))
