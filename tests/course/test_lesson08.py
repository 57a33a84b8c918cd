"""Lesson 8: what its prose says of the recorded replies, and its widget."""

import json
import re

import pytest
from playwright.sync_api import expect

from skillkit import Router
from skillkit.course import NOTEBOOKS
from skillkit.examples.shop import Shop
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.route_map import RouteMap
from tests.course.saved import Saved

lesson = Saved("08_many_skills")
RECEIPT, OPINION = "I need a receipt for O1001.", "What do people think of D0200?"


def plotted(output):
    """A chart's numbers: for each x, one for each line."""
    rows = re.findall(r"^(\d+) \| ([\d,]+)%? \| ([\d,]+)%?$", output, re.M)
    return {int(x): [int(y.replace(",", "")) for y in ys] for x, *ys in rows}


def ranked(panel):
    places = re.findall(r"^(\d+)\. (\w+)", Html(panel.screen.value).text, re.M)
    return [name for _, name in sorted(places, key=lambda place: int(place[0]))]


def tokens_in(timeline):
    return int(re.search(r"([\d,]+) tokens\]", timeline)[1].replace(",", ""))


def test_routing_makes_the_same_call_for_less():
    everything = lesson.claim("over 1,700 tokens", cell="router=False).preview")
    routed = lesson.claim("eight skills and a search, for under 1,000", cell="run = agent.preview")
    for timeline in (everything, routed):
        assert re.findall("^Call +(.*)", timeline, re.M) == ['track_parcel(order_id="O1002")']
    assert tokens_in(routed) < 1000 < 1700 < tokens_in(everything)
    assert re.match(r"\[('\w+', ){8}'search_skills'\]", routed)


def test_the_built_in_model_names_the_wrong_domain():
    chosen = lesson.claim('paragraphs, which happened to mention "orders"', cell="asking = ")
    assert set(re.findall(r"\('([\w-]+)'", chosen)) == {"orders"}
    recording = json.loads((NOTEBOOKS / "recordings/08_many_skills.json").read_bytes())
    (reply,) = (each for each in recording["replies"].values() if each["asked"] == OPINION)
    assert "\n\n" in reply["response"]["choices"][0]["message"]["content"]
    assert "orders" in reply["response"]["choices"][0]["message"]["content"]
    assert "get_reviews" in lesson.claim("with `get_reviews` in it", cell='scripted("products")')


def test_the_measurements():
    tokens = plotted(lesson.claim("routing saves about 40%", cell="Tokens per question"))
    assert tokens[8][0] == tokens[8][1] < tokens[15][0] == tokens[15][1] < tokens[50][0]
    assert 0.35 < 1 - tokens[50][1] / tokens[50][0] < 0.45
    right = plotted(lesson.claim("rightly for 7 of the 8 questions", cell="Right skill chosen"))
    assert right == {8: [88, 88], 15: [88, 88], 50: [88, 88]}
    assert lesson.claim("from 53% to 98%", cell="[-1].intent").count("(53% to 98%)") == 2


def test_the_budget_and_the_lint():
    assert "43% of a context" in lesson.claim("That is 43%", cell="context=8192")
    findings = lesson.claim("The fifty are clean", cell="for finding in lint")
    assert set(re.findall(r"^\w+", findings, re.M)) == {"query", "stock_level"}
    assert "reads like get_inventory" in findings


def test_keywords_and_search():
    assert lesson.claim("The second goes nowhere", cell="def route") == "(['orders'], [])"
    orders = re.search("^orders .*", lesson.claim("13 skills in place", cell="domains = {}"), re.M)
    assert len(orders[0].split(",")) == 13
    found = lesson.claim("`get_invoice` comes first", cell='router.select("I need')
    assert found.startswith("[<read skill get_invoice")
    kept = lesson.claim("23 of the 24 cases; without them, for 18", cell="plain = Router")
    assert plotted(kept)[8] == [23, 18]
    assert lesson.claim("It shares no word", cell="router.matches(opinion)") == "[]"
    assert lesson.claim("every skill is offered", cell='scripted("Hello.")') == "50"


def test_embeddings_wait_for_the_reader():
    assert lesson.claim("this cell does nothing until", cell="use_embeddings = False") == ""


@pytest.mark.live
def test_by_meaning_the_reviews_come_first():
    lesson.claim("When you do, `get_reviews` comes first", cell="semantic=True")
    assert Router(Shop().skills, semantic=True).select(OPINION)[0].name == "get_reviews"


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


@pytest.mark.browser
def test_the_widget_routes_from_the_keyboard(lab):
    panel = lab.open("08_many_skills").panel()
    expect(panel).to_contain_text("1. get_invoice")
    panel.get_by_label("Keywords").press("Space")
    expect(panel).not_to_contain_text(". get_invoice")
    question = panel.get_by_label("Question")
    question.fill("请取消订单 O1005。")
    question.press("Enter")
    expect(panel).to_contain_text("1. cancel_order")
    panel.get_by_role("slider").press("ArrowRight")
    expect(panel).to_contain_text("9. ")
    lab.add_cell('RouteMap(shop.skills, "Cancel O1005.", scripted("Which order?"))')
    lab.panel(-1).get_by_role("button", name="Offer these to the model").press("Enter")
    expect(lab.panel(-1)).to_contain_text("Which order?")
