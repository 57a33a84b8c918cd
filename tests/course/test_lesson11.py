"""Lesson 11: what its prose says of the recorded replies."""

import re

from skillkit.course import help_desk
from tests.course.saved import Saved

lesson = Saved("11_evaluation")


def called(timeline):
    return re.findall(r"^Call +(\w+)", timeline, re.M)


def won_and_lost(comparison):
    now = re.findall(r"Now: +(\w+)", comparison)
    return now.count("right"), now.count("wrong")


def test_the_cases_are_as_described():
    lesson.claim("They cover every skill, and two of them need no call", cell="cases[0].question")
    due = [call["name"] for case in help_desk.CASES for call in case.calls]
    assert (len(help_desk.CASES), len(due)) == (12, 10)
    assert set(due) == {each.name for each in help_desk.skills()}
    lesson.claim("The help desk has sixteen. Eight ask about a parcel", cell="FRESH_CASES")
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


def test_the_fix_wins_cases_but_two_small_tests_prove_nothing():
    timeline = lesson.claim("calls `get_scans` and nothing else", cell="fixed_agent.run")
    assert called(timeline) == ["get_scans"]
    assert "will reach the Hangzhou" in timeline
    seen = lesson.claim("Three cases were won and none was lost", cell="compare(before, after)")
    fresh = lesson.claim("Four won and none lost", cell="FRESH_CASES")
    assert (won_and_lost(seen), won_and_lost(fresh)) == ((3, 0), (4, 0))
    assert re.search(r"Exact match .*\) +100%", seen)
    assert "could be chance" in seen
    assert "could be chance" in fresh


def test_the_third_test_shows_a_gain():
    proof = lesson.claim("Ten won and none lost, and the whole interval", cell="PARCEL_CASES")
    assert won_and_lost(proof) == (10, 0)
    lesson.claim("once in 512 tries", cell="PARCEL_CASES")
    lesson.claim("that chance: 0.6%", cell="PARCEL_CASES")
    assert "is better, beyond chance" in proof
    lesson.claim("only 24 of these 32", cell="PARCEL_CASES")
    assert "32 cases" in proof
    assert re.search(r"Exact match +44% \(.*?\) +75%", proof)
    earlier = {case.question for case in help_desk.CASES + help_desk.FRESH_CASES}
    assert not earlier & {case.question for case in help_desk.PARCEL_CASES}


def test_a_bold_description_wins_less():
    shown = lesson.claim("Insisting won only one case", cell="DescriptionTrial(")
    assert len(re.findall(r"\| wrong .* \| right ", shown)) == 1
    assert not re.search(r"\| right .* \| wrong ", shown)
