"""Lesson 8's widget."""

import re

from skillkit.examples.shop import Shop
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.route_map import RouteMap

RECEIPT, OPINION = "I need a receipt for O1001.", "What do people think of D0200?"


def ranked(panel):
    places = re.findall(r"^(\d+)\. (\w+)", Html(panel.screen.value).text, re.M)
    return [name for _, name in sorted(places, key=lambda place: int(place[0]))]


def test_the_widget_follows_its_controls():
    panel = RouteMap(Shop().skills, RECEIPT, scripted("products"))
    assert ranked(panel)[0] == "get_invoice"
    panel.keywords.value, panel.count.value = False, 3
    panel.wait()
    assert len(ranked(panel)) == 3
    assert "get_invoice" not in ranked(panel)
    panel.question.value, panel.count.value, panel.domain.value = OPINION, 13, True
    panel.wait()
    assert set(ranked(panel)) == {each.name for each in Shop().skills if each.domain == "products"}
    assert panel.problem.value == ""


def test_the_widget_offers_only_the_chosen_skills_and_executes_none():
    shop, offered = Shop(), []

    def cancel(request):
        offered.extend(tool["function"]["name"] for tool in request["tools"])
        return calls(("cancel_order", {"order_id": "O1005"}))

    panel = RouteMap(shop.skills, "Cancel O1005.", scripted(cancel))
    assert offered == []
    panel.do(panel.ask)
    assert offered == ranked(panel)
    assert "cancel_order(" in panel.reply.value
    assert shop["get_order"]("O1005")["status"] == "paid"
