"""The travel assistant's sample skills."""

import re

import pytest

from skillkit import Call
from skillkit.choose.lint import lint
from skillkit.examples.travel import HOTELS, TRAVEL, find_hotel, get_route
from skillkit.examples.zh import travel as chinese
from skillkit.execute.executor import execute

TRIP = {"origin": "Beijing", "destination": "Shanghai"}


def test_the_definitions_have_no_lint():
    assert lint(TRAVEL) == []


@pytest.mark.parametrize("city", HOTELS)
def test_every_city_has_results_that_say_they_are_samples(city):
    results = [
        execute(TRAVEL, Call("get_weather", {"city": city, "day": "2026-03-17"})).result,
        execute(TRAVEL, Call("find_flights", TRIP | {"origin": city, "day": "2026-03-15"})).result,
        find_hotel(city),
        get_route(find_hotel(city)["hotel"].upper()),
    ]
    assert [result["source"] for result in results] == ["sample data"] * 4


@pytest.mark.parametrize(
    ("name", "arguments", "why"),
    [
        ("get_weather", {"city": "Shanghai", "day": "2026-03-14"}, "has passed"),
        ("get_weather", {"city": "Shanghai", "day": "2026-03-18"}, "covers 3 days"),
        ("find_flights", TRIP | {"day": "2025-03-16"}, "has passed"),
        ("find_hotel", {"city": "Paris"}, "Chengdu"),
        ("get_route", {"hotel": "Magnolia Hotel"}, "Call find_hotel first"),
    ],
)
def test_what_the_data_lacks_is_an_error(name, arguments, why):
    assert why in execute(TRAVEL, Call(name, arguments)).error


def test_the_chinese_skills_take_and_give_chinese():
    assert lint(chinese.TRAVEL) == []
    hotel = execute(chinese.TRAVEL, Call("find_hotel", {"city": "上海"})).result["hotel"]
    assert chinese.get_route(hotel) == {"route": "地铁 2 号线，45 分钟", "source": "示例数据"}
    errors = [
        execute(chinese.TRAVEL, Call("get_weather", {"city": "上海", "day": day})).error
        for day in ("2026-03-14", "2026-03-18")
    ]
    definitions = [each.definition for each in chinese.TRAVEL]
    shown = str([errors, definitions, chinese.FORECASTS, chinese.HOTELS])
    assert not re.search(r"[A-Za-z],? [A-Za-z0-9]", shown)
