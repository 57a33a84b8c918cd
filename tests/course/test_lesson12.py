"""Lesson 12: what its prose says of the saved outputs."""

import re

from tests.course.saved import Saved

lesson = Saved("12_capstone")


def called(timeline):
    return re.findall(r"^Call +(.*)", timeline, re.M)


def test_with_four_loose_skills_the_model_makes_the_trip_up():
    assert called(lesson.claim("It used none of the four skills", cell="Agent(travel.TRAVEL")) == []


def test_the_composite_fetches_the_whole_trip():
    timeline = lesson.claim('"tomorrow" became 2026-03-16', cell="assistant.run")
    first = 'plan_trip(origin="Beijing", destination="Shanghai", day="2026-03-16")'
    assert called(timeline) == [first]
    assert all(part in timeline for part in ("rain", "ZZ101", "Magnolia", "metro", "sample data"))
    assert re.search("^Answer.*rain", timeline, re.M)


def test_the_registry_adds_holds_and_rolls_back():
    timeline = lesson.claim("there is nothing to restart", cell="What is the taxi fare")
    assert called(timeline) == ['get_taxi_fare(city="Shanghai")']
    assert re.search("^Answer.*180", timeline, re.M)
    assert "cancel.py is held" in lesson.claim("The file is **held**", cell="careless = ")
    assert re.findall(r"\d+", lesson.claim("lost a zero", cell="probe = ")) == ["1200", "120"]
    assert "1200" in lesson.claim("Going back takes one line", cell="registry.rollback")


def test_the_server_keeps_its_rule_and_the_cluster_runs_the_skill():
    served = lesson.claim("`get_route` isn't served", cell="make_server(")
    assert "find_hotel" in served and "get_route" not in served and "has passed" in served
    assert "on a Dask Worker" in lesson.claim("Only the functions moved", cell="get_executor")


def test_the_manual_arrives_only_when_it_is_called():
    unread = lesson.claim("without opening the manual", cell="clerk = ")
    assert called(unread) == [] and "T-7" not in unread
    read = lesson.claim("the text arrived when", cell="careful = ")
    assert called(read) == ["claim-expenses()"]
    assert re.search("^Answer.*T-7", read, re.M)
