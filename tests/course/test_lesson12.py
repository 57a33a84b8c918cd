"""Lesson 12: what its prose says of the saved outputs."""

import re

import pytest

from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("12_connecting", request.param)


def called(timeline):
    return re.findall(r"^(?:Call|调用) +(.*)", timeline, re.M)


def answer(timeline):
    return re.search(r"^(?:Answer|回答) +(.*)", timeline, re.M)[1]


def test_only_the_service_knows_the_fare(lesson):
    alone = lesson.claim(lesson.say("far too low", "很难确定"), cell="question = ")
    assert lesson.say("20-30 yuan", "很难确定") in answer(alone)
    assert "180" in lesson.claim(lesson.say("It works.", "能用。"), cell="Skill.from_dict")
    timeline = lesson.claim(lesson.say("the service's 180", "服务给出的 180"), cell="Agent(taxi)")
    assert called(timeline) == [f'get_taxi_fare(city="{lesson.say("Shanghai", "上海")}")']
    assert "180" in answer(timeline)


def test_the_server_leaves_one_skill_out_and_keeps_its_rule(lesson):
    words = lesson.say("`get_route` isn't served", "`get_route` 没有对外提供")
    served = lesson.claim(words, cell="list_tools")
    assert "find_hotel" in served and "get_route" not in served
    remote = lesson.claim(lesson.say("count as writes", "都算写操作"), cell="McpSkills(server)")
    assert remote.count("'write'") == 3 and lesson.say("has passed", "已经过去") in remote


def test_the_manual_arrives_only_when_it_is_called(lesson):
    words = lesson.say("the text arrived when", "正文要等模型索取时")
    read = lesson.claim(words, cell="load_agent_skills(guide)")
    assert called(read) == ["claim-expenses()"] and "T-7" in answer(read)


def test_the_registry_adds_holds_and_rolls_back(lesson):
    def claim(english, chinese, cell):
        return lesson.claim(lesson.say(english, chinese), cell=cell)

    assert "get_taxi_fare" in claim("nothing to restart", "不需要重启", "taxi.json")
    assert "get_taxi_fare" in claim("joined its set", "自动归入", "registry.sets")
    held = claim("is **held**", "被**扣下**", "careless = ")
    assert lesson.say("cancel.py is held: Anyone", "cancel.py 被扣下：任何人") in held
    assert re.findall(r"\d+", claim("lost a zero", "少了一个零", "probe = ")) == ["1200", "120"]
    assert "1200" in claim("takes one line", "回滚只要一行", "registry.rollback")


def test_the_cluster_runs_the_skill(lesson):
    words = lesson.say("Only the function moved", "搬走的只有函数")
    assert re.search("Dask.*Worker", lesson.claim(words, cell="get_executor"))
