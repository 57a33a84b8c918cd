"""Lesson 15's widget, on the recorded replies."""

import pytest

from skillkit import Agent, load_skills, replay
from skillkit.course import NOTEBOOKS, lesson15
from skillkit.evaluation import evaluate
from skillkit.examples import hotel
from skillkit.widgets import ConfidenceDial


@pytest.mark.usefixtures("env_file")
def test_a_lower_limit_keeps_more_and_a_missing_value_is_never_kept():
    replay(NOTEBOOKS / "recordings/15_fine_tuning.json")
    agent = Agent(load_skills(lesson15.SKILLS), lesson15.tuned(partner=False, min_confidence=0))
    panel = ConfidenceDial(
        agent, evaluate(agent, lesson15.cases(hotel.FRESH)), "Who painted the Mona Lisa?"
    )
    assert ">none<" in panel.reply.value
    for least, kept, wrong in [(0, 11, 1), (90, 7, 0), (100, 0, 0)]:
        panel.least.value = least
        panel.wait()
        assert f"Kept: {kept}. Wrong among those: {wrong}." in panel.screen.value
