"""Lesson 11: what its prose says of the saved outputs, in both editions."""

import re

import pytest

from skillkit.course import help_desk
from skillkit.views import language
from tests.course.saved import Saved
from tests.course.timelines import answer, called


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    language.use(request.param)
    yield Saved("11_evaluation", request.param)
    language.use("en")


def percentages(text):
    return [int(number) for number in re.findall(r"([+-]?\d+)%", text)]


def metric(report, *names):
    return percentages(re.search(f"^ +(?:{'|'.join(names)}).*", report, re.M)[0])


def won_and_lost(comparison):
    now = re.findall(r"(?:Now|现在): +(\w+)", comparison)
    won = sum(each in ("right", "正确") for each in now)
    return won, len(now) - won


def test_the_cases_are_as_described(lesson):
    words = lesson.say("There are ten. They cover every skill, and one", "一共十个用例")
    lesson.claim(words, cell="cases[0].question")
    seen, held_out = help_desk.cases(), help_desk.held_out()
    due = [call["name"] for case in seen for call in case.calls]
    assert (len(seen), len(due)) == (10, 9)
    assert set(due) == {each.name for each in help_desk.skills()}
    words = lesson.say("Sixteen held-out ones: ten about parcels", "十六个留出用例：十个问包裹")
    lesson.claim(words, cell="held_out = ")
    assert (len(held_out), sum("get_scans" in str(case.calls) for case in held_out)) == (16, 10)
    questions = {case.question for case in seen + held_out}
    assert len(questions) == 26
    assert {question.isascii() for question in questions} == {lesson.language == "en"}


def test_the_model_calls_the_wrong_skill_and_the_lint_is_silent(lesson):
    words = lesson.say("hears only that it has shipped", "只是“已发货”")
    timeline = lesson.claim(words, cell="run = agent.run")
    assert called(timeline) == ["get_order"]
    assert lesson.say("shipped", "已发货") in answer(timeline)
    offered = lesson.claim(lesson.say("It was offered", "提供了，所以"), cell="offered = ")
    assert re.search(r"get_scans \| .* scans ", offered)
    words = lesson.say("No. The description is short", "发现不了")
    assert lesson.claim(words, cell="lint(skills)") == "[]"


def test_the_metrics_point_at_get_scans(lesson):
    words = lesson.say("all four of its questions went to", "四个问题全被分给了")
    report = lesson.claim(words, cell="before = eval")
    assert metric(report, "Argument validity", "参数合法率")[0] == 100
    by_hand = float(lesson.output("sum(same for"))
    assert metric(report, "Intent accuracy", "意图准确率")[0] == round(100 * by_hand)
    assert re.search(r"^  get_scans( +0)+ +4 +0$", report, re.M)
    others = lesson.say(["cancel_order", "check_warranty"], ["cancel_order"])
    assert re.findall(r"(?:Expected|期望): +(\w+)", report) == ["get_scans"] * 4 + others


def test_the_fix_wins_cases_that_were_seen(lesson):
    words = lesson.say("the customer hears where the parcel is", "顾客也知道包裹到哪了")
    timeline = lesson.claim(words, cell="fixed_agent.run")
    assert called(timeline) == ["get_scans"] and lesson.say("Hangzhou", "杭州") in answer(timeline)
    scores = lesson.claim(lesson.say("four right to seven", "五个变成了九个"), cell="after = eval")
    assert percentages(scores)[::3] == lesson.say([40, 70], [50, 90])
    words = lesson.say("One parcel question is still wrong", "只有取消订单的那个")
    trial = lesson.claim(words, cell="DescriptionTrial(")
    still_wrong = re.findall(r"^(.*?) \|.*\| (?:wrong|错误) [^|]*$", trial, re.M)
    cases = {case.question: case for case in help_desk.cases()}
    due = [cases[question].calls[0]["name"] for question in still_wrong]
    assert due == lesson.say(["get_scans", "cancel_order", "check_warranty"], ["cancel_order"])


def test_the_plan_needs_five_wins(lesson):
    changes = lesson.claim(lesson.say("it takes five wins", "要赢五个"), cell="won, same = ")
    lows = dict(zip((2, 4, 5, 8), percentages(changes)[1::3], strict=True))
    assert lows[4] < 0 < lows[5]


def test_in_english_the_gain_is_unproven():
    lesson = Saved("11_evaluation")
    test = lesson.claim("Four won and none lost", cell="held_out = ")
    assert won_and_lost(test) == (4, 0) and "could be luck" in test
    lesson.claim("from -2 to +47 points", cell="held_out = ")
    lesson.claim("only half of these cases right", cell="held_out = ")
    *_, after, _, _, _, low, high = metric(test, "Exact match")
    assert (after, low, high) == (50, -2, 47)
    assert "只赢了四个，结论是尚无定论" in Saved("11_evaluation", "zh").prose


def test_in_chinese_it_is_better():
    lesson = Saved("11_evaluation", "zh")
    test = lesson.claim("赢了八个，一个没输。区间从 +17 到 +72", cell="held_out = ")
    assert won_and_lost(test) == (8, 0) and "显著提高" in test
    lesson.claim("仍有三个用例不对", cell="held_out = ")
    *_, after, _, _, _, low, high = metric(test, "完全匹配率")
    assert (after, low, high) == (round(100 * 13 / 16), 17, 72)
    lesson.claim("有两个与包裹无关", cell="held_out = ")
    assert len(re.findall("之后: +get_scans", test)) == 6
    assert 'there the verdict is "better"' in Saved("11_evaluation").prose
