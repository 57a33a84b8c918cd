"""Lesson 2: what its prose says of the outputs, and its service."""

import re

import httpx2
import pytest

from skillkit import Skill, lint
from skillkit.course.service import serve
from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("02_defining_a_skill", request.param)


def test_the_bare_function_fails_and_the_defined_one_works(lesson):
    unit, length = lesson.say(("miles", "26.22"), ("feet", "138435.04"))
    said = lesson.say(f'The model wrote `"{unit}"`', f'却是 `"{unit}"`')
    assert lesson.claim(said, cell="Agent([bare])").endswith(f'convert(x=42195, y="{unit}")')
    assert lesson.output("execute([bare]").endswith(f"KeyError: '{unit}'")
    said = lesson.say(f"now it gets {length} miles", f"得到了 {length} 英尺")
    defined = lesson.claim(said, cell="Agent([by_hand])")
    assert re.findall(r"^(?:Result|结果) +(.*)", defined, re.M) == [length]
    assert re.search(rf"^(Answer|回答).*{length}", defined, re.M)


def test_hints_give_the_same_definition_and_it_lints_clean(lesson):
    said = lesson.say("the very same definition", "两份定义完全相同")
    assert lesson.claim(said, cell="== by_hand.definition") == "True"
    said = lesson.say("Every finding is about `convert`", "全都属于 `convert`")
    findings = lesson.claim(said, cell="lint([")
    assert set(re.findall(r"^\w+", findings, re.M)) == {"convert"}


def test_the_lint_objects_to_the_description_that_try_it_suggests(lesson):
    [vague] = re.findall(r'^2\. .*`"(.*)"`', lesson.prose, re.M)
    made = Skill.from_dict({"name": "convert", "description": vague}, lambda: None)
    assert "vague" in [finding.rule for finding in lint([made])]


def test_a_value_cannot_leave_its_place_in_the_path(lesson):
    said = lesson.say("Here is a call that tries", "想要越界的调用")
    assert lesson.say("contain a slash", "斜杠") in lesson.claim(said, cell="../admin")


def test_the_composite_is_one_call(lesson):
    said = lesson.say("the 55 minutes are *from* the airport", "模型只发起了一次调用")
    _, call, result, answer, _ = lesson.claim(said, cell="Agent([plan_trip])").splitlines()
    assert call.endswith(lesson.say('plan_trip(city="Shanghai")', 'plan_trip(city="上海")'))
    assert re.search(lesson.say("rain.*55.*umbrella", "雨.*55.*雨伞"), result)
    assert lesson.say("55 minutes to get to the airport", "55 分钟") in answer


def test_the_service_serves_its_pages_only():
    with httpx2.Client(base_url=serve({"/weather/上海": {"sky": "雨"}}), trust_env=False) as client:
        assert client.get("/weather/上海?unit=c").json() == {"sky": "雨"}
        assert client.get("/weather").status_code == 404
