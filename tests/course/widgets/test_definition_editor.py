"""Lesson 2's widget."""

import json

import pytest

from skillkit.widgets.definition_editor import DefinitionEditor
from skillkit.widgets.panel import picture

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
    assert press(panel) == "Fix the definition first."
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


def test_what_it_shows_can_be_pasted_back():
    panel = editor(count=3)
    _, shown = picture(panel.screen).text.split("\n", 1)
    assert json.loads(shown)["parameters"]["required"] == ["count"]
    assert "It loads" in edit(panel, shown)
    assert "Result 6" in press(panel)
