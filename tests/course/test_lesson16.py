"""Lesson 16: what its prose says of the saved outputs."""

import re

import pytest

from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("16_project", request.param)


def called(timeline):
    return re.findall(r"^(?:Call|调用) +(.*)", timeline, re.M)


def answer(timeline):
    return re.split(r"^(?:Answer|回答) +", timeline, flags=re.M)[1]


def test_with_four_loose_skills_it_stops_at_the_flights(lesson):
    words = lesson.say("looked up the flights and stopped", "查完航班就停下了")
    [call] = called(lesson.claim(words, cell="Agent(travel.TRAVEL"))
    assert call.startswith("find_flights(")


def test_the_composite_fetches_all_and_the_answer_is_still_wrong(lesson):
    words = lesson.say("takes the metro from Beijing to Shanghai", "起床，吃早餐")
    timeline = lesson.claim(words, cell="planned = ")
    [call] = called(timeline)
    assert call.startswith("plan_trip(") and 'day="2026-03-16"' in call
    assert lesson.say("metro line 2 from Beijing to Shanghai", "15:30 起床") in answer(timeline)


def test_the_booking_waits(lesson):
    words = lesson.say("It picked ZZ105", "较便宜的 ZZ105")
    timeline = lesson.claim(words, cell="history=planned")
    assert called(timeline) == ['book_flight(flight="ZZ105", day="2026-03-16")']
    assert lesson.say("waits for approval", "等待批准") in timeline


def test_the_conversations_find_the_faults(lesson):
    words = lesson.say("Three of the four pass", "四段里只通过了两段")
    report = lesson.claim(words, cell="execute=True)  # all four")
    assert re.search(lesson.say("Exact match +75%", "完全匹配率 +50%"), report)
    faults = re.findall(r"(?:Why|原因): +(.*)", report)
    chinese = ["回答里没有“雨”", "回答里没有“过去 | 已过 | 过了”"]
    assert faults == lesson.say(['it does not say "Magnolia"'], chinese)


def test_a_clearer_result_is_not_enough(lesson):
    words = lesson.say("leaves out the rain", "仍然没提下雨")
    said = answer(lesson.claim(words, cell="agent.run(trip)  # with"))
    assert lesson.say("rain", "雨") not in said and "早餐" not in said
    assert lesson.say("Hotel is 45 minutes from the airport", "15:00 到达上海，乘地铁") in said


def test_the_instruction_completes_the_plan_but_a_pass_proves_little(lesson):
    count = lesson.claim(lesson.say("All four pass", "现在通过了三段"), cell="advice = ")
    assert lesson.say("4 of 4", "通过了 3 段") in count
    odd = lesson.say(["I'm ready.", "How many days in advance"], ["MU 1234"])
    for words in odd:
        assert words in lesson.claim(words, cell="turns = [")
    plan = lesson.say(
        ["rain", "ZZ101", "Magnolia"], ["天气：有雨", "ZZ101", "玉兰", "抱歉，明天是"]
    )
    assert all(part in lesson.output("turns = [") for part in plan)


def test_the_file_holds_the_agent(lesson):
    words = lesson.say("loads it as the command will", "像那条命令一样加载它")
    assert "Agent([plan_trip, book_flight]" in lesson.claim(words, cell="load_agent(")
