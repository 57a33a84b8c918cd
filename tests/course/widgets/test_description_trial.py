"""Lesson 11's widget."""

import re

from skillkit import Agent
from skillkit.course import help_desk
from skillkit.evaluation import evaluate
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.description_trial import DescriptionTrial


def by_description(request):
    """Calls the first skill whose description speaks of a parcel, or else get_order."""
    functions = [tool["function"] for tool in request["tools"]]
    name = next((f["name"] for f in functions if "parcel" in f["description"]), "get_order")
    return calls((name, {"order_id": re.search(r"O\d+", request["messages"][-1]["content"])[0]}))


def trial(description, reply=by_description):
    skills = help_desk.skills()
    before = evaluate(Agent(skills, scripted(by_description)), help_desk.cases()[:6])
    return DescriptionTrial(skills, before, "get_scans", description, scripted(reply))


def test_the_widget_shows_what_a_description_wins_and_loses():
    panel = trial("Find a parcel.")
    shown = Html(panel.screen.value).text
    assert len(re.findall(r"\| wrong get_order.* \| right get_scans", shown)) == 4
    assert len(re.findall(r"\| right get_order.* \| wrong get_scans", shown)) == 2
    assert "from 33% to 67%" in shown
    panel.name.value = "get_invoice"
    panel.wait()
    assert panel.description.value.startswith("Get the invoice")
    panel.do(panel.trial)
    assert "from 33% to 33%" in panel.screen.value


def test_a_stopped_trial_asks_no_more_and_gives_no_verdict():
    panels = []

    def reply(request):
        for panel in panels:
            panel.stop_work()
        return by_description(request)

    panels.append(panel := trial("Find a parcel.", reply))
    panel.later(panel.trial)
    panel.wait()
    assert Html(panel.screen.value).text.count("| …") == 6
    assert "Exact match" not in panel.screen.value
    assert "Stopped before the end." in panel.problem.value
