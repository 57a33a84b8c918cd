"""Lesson 8: what its prose says of the recorded replies."""

import json
import re

import pytest

from skillkit import Router
from skillkit.course import NOTEBOOKS
from skillkit.examples.shop import Shop
from tests.course.saved import Saved

lesson = Saved("08_many_skills")
RECEIPT, OPINION = "I need a receipt for O1001.", "What do people think of D0200?"


def plotted(output):
    """A chart's numbers: for each x, one for each line."""
    rows = re.findall(r"^(\d+) \| ([\d,]+)%? \| ([\d,]+)%?$", output, re.M)
    return {int(x): [int(y.replace(",", "")) for y in ys] for x, *ys in rows}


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
    findings = lesson.claim("The fifty are clean", cell="course.show(*lint(")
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
