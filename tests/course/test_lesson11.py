"""Lesson 11: what its prose says of the recorded replies, and its widget."""

import re

import pytest
from playwright.sync_api import expect

from skillkit import Agent
from skillkit.course import help_desk
from skillkit.evaluation import evaluate
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.description_trial import DescriptionTrial
from tests.course.saved import Saved

lesson = Saved("11_evaluation")


def called(timeline):
    return re.findall(r"^Call +(\w+)", timeline, re.M)


def won_and_lost(comparison):
    now = re.findall(r"Now: +(\w+)", comparison)
    return now.count("right"), now.count("wrong")


def by_description(request):
    """Calls the first skill whose description speaks of a parcel, or else get_order."""
    functions = [tool["function"] for tool in request["tools"]]
    name = next((f["name"] for f in functions if "parcel" in f["description"]), "get_order")
    return calls((name, {"order_id": re.search(r"O\d+", request["messages"][-1]["content"])[0]}))


def trial(description, reply=by_description):
    skills = help_desk.skills()
    before = evaluate(Agent(skills, scripted(by_description)), help_desk.CASES[:6])
    return DescriptionTrial(skills, before, "get_scans", description, scripted(reply))


def test_the_cases_are_as_described():
    lesson.claim("They cover every skill, and two of them need no call", cell="cases[0].question")
    due = [call["name"] for case in help_desk.CASES for call in case.calls]
    assert (len(help_desk.CASES), len(due)) == (12, 10)
    assert set(due) == {each.name for each in help_desk.skills()}
    lesson.claim("The help desk has sixteen. Eight ask after a parcel", cell="FRESH_CASES")
    fresh = help_desk.FRESH_CASES
    assert (len(fresh), sum("get_scans" in str(case.calls) for case in fresh)) == (16, 8)
    assert not {case.question for case in fresh} & {case.question for case in help_desk.CASES}


def test_the_model_calls_the_wrong_skill_and_the_lint_is_silent():
    timeline = lesson.claim("but the model called `get_order`", cell="run = agent.run")
    assert called(timeline) == ["get_order"]
    assert re.search(r"^Result .*\nAnswer .* is under warranty", timeline, re.M)
    assert "get_scans | Read rows" in lesson.claim("It was offered", cell="offered = ")
    assert lesson.claim("No. The description is short", cell="lint(skills)") == "[]"


def test_the_metrics_point_at_get_scans():
    report = lesson.claim("three of its four questions went to `get_order`", cell="before = eval")
    assert re.search("Argument validity +100%", report)
    assert (
        re.findall(r"Expected: (\w+).*\n +Got: +(\w+)", report) == [("get_scans", "get_order")] * 3
    )
    assert report.count("Expected:") == 3
    assert re.search(r"^  get_scans( +0)+ +3 +1$", report, re.M)


def test_the_mend_wins_cases_but_two_small_tests_prove_nothing():
    timeline = lesson.claim("calls `get_scans` and nothing else", cell="mended_agent.run")
    assert called(timeline) == ["get_scans"]
    assert "will reach the Hangzhou" in timeline
    seen = lesson.claim("Three cases were won and none was lost", cell="compare(before, after)")
    fresh = lesson.claim("Four won and none lost", cell="FRESH_CASES")
    assert (won_and_lost(seen), won_and_lost(fresh)) == ((3, 0), (4, 0))
    assert re.search(r"Exact match .*\) +100%", seen)
    assert "could be chance" in seen
    assert "could be chance" in fresh


def test_the_planned_test_shows_a_gain():
    proof = lesson.claim("Six won and none lost, and now the whole interval", cell="PARCEL_CASES")
    assert won_and_lost(proof) == (6, 0)
    assert "is better, beyond chance" in proof
    lesson.claim("only 10 of these 16", cell="PARCEL_CASES")
    assert "16 cases" in proof
    assert re.search(r"Exact match +25% \(.*?\) +62%", proof)
    earlier = {case.question for case in help_desk.CASES + help_desk.FRESH_CASES}
    assert not earlier & {case.question for case in help_desk.PARCEL_CASES}


def test_a_bold_description_wins_less():
    shown = lesson.claim("Insisting won only one case", cell="DescriptionTrial(")
    assert len(re.findall(r"\| wrong .* \| right ", shown)) == 1
    assert not re.search(r"\| right .* \| wrong ", shown)


def test_the_widget_shows_what_a_description_wins_and_loses():
    panel = trial("Find a parcel.")
    shown = Html(panel.screen.value).text
    assert len(re.findall(r"\| wrong get_order.* \| right get_scans", shown)) == 4
    assert len(re.findall(r"\| right get_order.* \| wrong get_scans", shown)) == 2
    assert "from 33% to 67%" in shown
    panel.name.value = "get_invoice"
    assert panel.description.value.startswith("Get the invoice")
    panel.do(panel.trial)
    assert "from 33% to 33%" in panel.screen.value


def test_a_stopped_trial_asks_no_more_and_gives_no_verdict():
    stops = []

    def reply(request):
        for stop in stops:
            stop.set()
        return by_description(request)

    panel = trial("Find a parcel.", reply)
    stops.append(panel.stop)
    panel.do(panel.trial)
    shown = Html(panel.screen.value).text
    assert shown.count("| …") == 5
    assert shown.endswith("Stopped before the end.")


@pytest.mark.browser
def test_the_widget_tries_a_description_from_the_keyboard(lab):
    panel = lab.open("11_evaluation").panel()
    expect(panel).to_contain_text("get_scans: Always use this")
    description = panel.get_by_label("Description")
    description.fill("A wording that has no recording")
    description.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("has no reply")
    panel.get_by_label("Skill").select_option("get_invoice")
    expect(description).to_have_value(re.compile("^Get the invoice"))
    panel.get_by_role("button", name="Evaluate").press("Enter")
    expect(panel).to_contain_text("a change of +0%")
    expect(panel.get_by_role("alert")).to_have_count(0)
