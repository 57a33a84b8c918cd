"""Lesson 12: what its prose says of the saved outputs, and its widget."""

import re

import pytest
from playwright.sync_api import expect

from skillkit import Call
from skillkit.registry import Registry
from skillkit.views.html import Html
from skillkit.widgets.registry_desk import RegistryDesk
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


def test_the_widget_releases_holds_approves_and_rolls_back(tmp_path):
    source = """from skillkit import skill\n@skill(kind="read")\ndef rate():\n"""
    source += """ "Tell the rate."\n return 1"""
    (tmp_path / "rate.py").write_text(source, encoding="utf-8")
    panel = RegistryDesk(Registry(tmp_path), "rate.py", Call("rate"))

    def after(button, text=None):
        panel.source.value = text or panel.source.value
        button.click()
        panel.wait()
        shown = Html(panel.screen.value).text
        return "This file is held" in shown, shown.split()[-1]

    assert after(panel.save, source + "2") == (False, "12")
    assert after(panel.save, source + "(") == (True, "12")
    assert after(panel.approve) == (True, "12")
    assert "SyntaxError" in panel.problem.value
    assert after(panel.save, source.replace('kind="read"', "") + "3") == (True, "12")
    assert after(panel.approve) == (False, "13")
    assert after(panel.back) == (False, "12")


@pytest.mark.browser
def test_the_four_things_to_try(lab):
    panel = lab.open("12_capstone").panel()
    expect(panel).to_contain_text("1200 yuan")
    editor = panel.get_by_label("policy.py")
    good = editor.input_value().replace("60", "650")

    def save(text):
        editor.fill(text)
        editor.press("Tab")
        lab.page.keyboard.press("Enter")

    save(good)
    expect(panel).to_contain_text("1300 yuan")
    save(good.replace(")", "", 1))
    expect(panel).to_contain_text("This file is held")
    expect(panel).to_contain_text("1300 yuan")
    save(good.replace('kind="read", ', ""))
    expect(panel).to_contain_text("Anyone could write with hotel_allowance")
    panel.get_by_role("button", name="Approve").click()
    expect(panel).to_contain_text("policy.py, version 4 of 4")
    panel.get_by_role("button", name="Roll back").click()
    expect(panel).to_contain_text("policy.py, version 3 of 4")
    expect(lab.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
