"""Lesson 2: what its prose says of the outputs, its service, and its widget."""

import json
import re

import httpx2
import pytest
from playwright.sync_api import expect

from skillkit.course.service import serve
from skillkit.widgets.definition_editor import DefinitionEditor
from skillkit.widgets.panel import picture
from tests.course.saved import Saved

lesson = Saved("02_defining_a_skill")
COUNT = {"name": "count", "type": "int", "required": True, "minimum": 1, "description": "Copies."}


def definition(*parameters, description="Print copies of a poster."):
    return json.dumps({"name": "posters", "description": description, "parameters": parameters})


def editor(**values):
    return DefinitionEditor(definition(COUNT), lambda count: count * 2, **values)


def edit(panel, text):
    panel.text.value = text
    panel.wait()
    return picture(panel).text


def press(panel):
    panel.go.click()
    panel.wait()
    return picture(panel.outcome).text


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


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [("3", "Result 6"), ("0", "Error"), ("many", 'not "many"'), ("", "count is required")],
)
def test_the_form_goes_through_the_executor(typed, outcome):
    assert outcome in press(editor(count=typed))


def test_a_broken_definition_is_explained_and_the_form_keeps_its_values():
    panel = editor(count=3)
    panel.fields["count"].value = "4"
    assert "Refused" in edit(panel, "{")
    assert press(panel) == "Mend the definition first."
    assert "[vague]" in edit(panel, definition(COUNT, description="Does stuff"))
    assert "Result 8" in press(panel)


def test_unbound_it_makes_a_form_for_any_definition():
    panel = editor()
    other = definition(
        {"name": "code", "type": "string"},
        {"name": "glossy", "type": "bool"},
        {"name": "sizes", "type": "list"},
        {"name": "paper", "type": "int", "enum": [3, 4]},
    )
    assert "doesn't match the function" in edit(panel, other)
    panel.bound.value = False
    panel.wait()
    values = {"code": "007", "glossy": False, "sizes": "[1, 2]", "paper": 4}
    for name, value in values.items():
        panel.fields[name].value = value
    assert f"Result {json.dumps(values | {'sizes': [1, 2]})}" in press(panel)


@pytest.mark.browser
def test_the_widget_follows_the_edits_that_the_lesson_suggests(lab):
    panel = lab.open("02_defining_a_skill").panel()
    expect(panel).to_contain_text("Result 26.22")
    text, metres = panel.get_by_label("Definition", exact=True), panel.get_by_label("metres *")
    panel.get_by_label("unit", exact=True).select_option('"ft"')
    metres.fill("-5")
    metres.press("Enter")
    expect(panel).to_contain_text("Result -16.4")
    bounded = text.input_value().replace('"required": true', '"required": true, "minimum": 0')
    text.fill(re.sub(r"Convert a length[^\"]*", "Does stuff", bounded))
    expect(panel).to_contain_text("could be any skill")
    panel.get_by_role("button", name="Call it").press("Enter")
    expect(panel).to_contain_text("Invalid arguments")
    text.fill(bounded.replace('"metres"', '"length"'))
    expect(panel).to_contain_text("doesn't match the function")
    panel.get_by_role("checkbox").uncheck()
    expect(panel.get_by_label("length *")).to_be_visible()
