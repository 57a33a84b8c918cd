"""Lesson 2: what its prose says of the outputs, and its service."""

import re

import httpx2

from skillkit.course.service import serve
from tests.course.saved import Saved

lesson = Saved("02_defining_a_skill")


def test_the_bare_function_fails_and_the_defined_one_works():
    bare = lesson.claim('The model wrote `"mile"`', cell="Agent([convert])")
    assert "KeyError: 'mile'" in bare
    assert "Result" not in bare
    defined = lesson.claim("now it gets 26.22 miles", cell="Agent([by_hand])")
    assert re.findall(r"result=([^,]*)", defined) == ["26.22"]


def test_hints_give_the_same_definition_and_it_lints_clean():
    assert lesson.claim("the very same definition", cell="== by_hand.definition") == "True"
    findings = lesson.claim("Every finding is about `convert`", cell="lint([")
    assert {line.split(":")[0] for line in findings.splitlines()} == {"convert"}


def test_a_value_cannot_leave_its_place_in_the_path():
    assert "contain a slash" in lesson.claim("Here is a call that tries", cell="../admin")


def test_the_composite_is_one_call():
    timeline = lesson.claim("The model made one call", cell="Agent([plan_trip])")
    assert re.findall(r"^Call +(.*)", timeline, re.M) == ['plan_trip(city="Shanghai")']
    assert re.search(r"^Result.*rain.*55.*umbrella", timeline, re.M)
    assert re.search(r"^Answer(.*umbrella){2}", timeline, re.M)


def test_the_service_serves_its_pages_only():
    with httpx2.Client(base_url=serve({"/weather/上海": {"sky": "雨"}}), trust_env=False) as client:
        assert client.get("/weather/上海?unit=c").json() == {"sky": "雨"}
        assert client.get("/weather").status_code == 404
