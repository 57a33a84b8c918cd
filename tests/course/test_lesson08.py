"""Lesson 8: what its prose says of the saved outputs, in both editions."""

import json
import re

import pytest

from skillkit import Router
from skillkit.examples.shop import Shop
from tests.course.saved import Saved
from tests.course.timelines import called

OPINION = "What do people think of D0200?"


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("08_many_skills", request.param)


def plotted(output):
    """A chart's numbers: for each x, one for each line."""
    rows = re.findall(r"^(\d+) \| ([\d,]+) \| ([\d,]+)$", output, re.M)
    return {int(x): [int(y.replace(",", "")) for y in ys] for x, *ys in rows}


def tokens_in(timeline):
    return int(re.search(r"([\d,]+) (?:tokens|个 token)\]", timeline)[1].replace(",", ""))


def percentages(output):
    return [int(number) for number in re.findall(r"([+-]?\d+)%", output)]


def test_routing_makes_a_better_call_for_less(lesson):
    words = lesson.say("over 1,300 tokens", "1,400 多个 token")
    everything = lesson.claim(words, cell="router=False).preview")
    assert tokens_in(everything) // 100 == lesson.say(13, 14)
    words = lesson.say("the call is right, from eight skills and a search", "调用对了")
    routed = lesson.claim(words, cell="run = agent.preview")
    assert (called(everything), called(routed)) == (["get_order"], ["track_parcel"])
    assert tokens_in(routed) < tokens_in(everything) / 2
    assert re.match(r"\[('\w+', ){8}'search_skills'\]", routed)


def test_the_built_in_model_names_no_domain(lesson):
    chosen = lesson.claim(lesson.say("named no domain", "一个领域也没有说出来"), cell="asking = ")
    assert set(re.findall(r"\('([\w-]+)'", chosen)) == {lesson.say("orders", "users")}
    file = lesson.path.parent / "recordings/08_many_skills.json"
    responses = (each["response"] for each in json.loads(file.read_bytes())["replies"].values())
    (reply,) = (each["inside"]["output"] for each in responses if "domains:" in str(each))
    assert not any(each.domain in reply.lower() for each in Shop().skills)
    name = lesson.say("get_reviews", "issue_refund")
    kept = lesson.claim(lesson.say(f"`{name}` in it", f"`{name}` 也在其中"), cell="knowing = ")
    assert name in kept


def test_routing_saves_tokens(lesson):
    tokens = plotted(lesson.claim(lesson.say("saves over 60%", "六成以上"), cell="sizes = "))
    assert tokens[15][0] == tokens[15][1]
    assert 70 < (tokens[50][0] - tokens[15][0]) / 35 < 80
    assert 0.6 < 1 - tokens[50][1] / tokens[50][0] < 0.7


def test_accuracy_falls_with_fifty_skills(lesson):
    words = lesson.say("every time, and with fifty only half of the time", "在十个问题上选对了技能")
    assert percentages(lesson.claim(words, cell="few = "))[::3] == lesson.say([100, 50], [83, 42])
    words = lesson.say("anything from 10 to 75 percentage points", "从 4 个到 68 个百分点")
    change = lesson.claim(words, cell="compare(few, many)")
    assert percentages(change)[1:] == lesson.say([-75, -10], [-68, -4])


def test_the_budget_and_the_lint(lesson):
    share = lesson.say("43%", "46%")
    assert share in lesson.claim(share, cell="context=8192")
    words = lesson.say("The fifty are clean", "原有的五十个都没有问题")
    findings = lesson.claim(words, cell="course.show(*lint(")
    assert set(re.findall(r"^[a-z_]+", findings, re.M)) == {"query", "stock_level"}
    assert re.search(r"get_inventory.*\[overlap\]", findings)


def test_keywords_and_search(lesson):
    routes = lesson.claim(lesson.say("The second goes nowhere", "无处可去"), cell="def route")
    assert routes == "(['orders'], [])"
    domains = lesson.claim(lesson.say("13 skills in place", "减到 13 个"), cell="domains = {}")
    assert len(re.search("^orders .*", domains, re.M)[0].split(",")) == 13
    words = lesson.say("`get_invoice` comes first", "`get_invoice` 排在第一")
    assert lesson.claim(words, cell="router = Router").startswith("[<read skill get_invoice")
    words = lesson.say("23 of the 24 cases; without them, for 18", "没有关键词时是 21 个")
    assert plotted(lesson.claim(words, cell="plain = Router"))[8] == [23, lesson.say(18, 21)]
    words = lesson.say("It shares no word", "一批管理顾客资料的技能")
    found = re.findall(r"skill (\w+)", lesson.claim(words, cell="router.matches(missed"))
    assert [Shop()[name].domain for name in found] == lesson.say([], ["users"] * 3)
    words = lesson.say("every skill is offered", "就提供全部技能")
    assert lesson.claim(words, cell="unknown = ") == "50"


def test_embeddings_wait_for_the_reader(lesson):
    words = lesson.say("this cell does nothing until", "默认什么也不做")
    assert lesson.claim(words, cell="use_embeddings = False") == ""


@pytest.mark.live
def test_by_meaning_the_reviews_come_first():
    Saved("08_many_skills").claim("When you do, `get_reviews` comes first", cell="semantic=True")
    assert Router(Shop().skills, semantic=True).select(OPINION)[0].name == "get_reviews"
