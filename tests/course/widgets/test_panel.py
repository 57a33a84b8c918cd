"""The base of the widgets."""

import logging
import threading

import ipywidgets as widgets
import pytest
from playwright.sync_api import expect

from skillkit import Agent, ModelError
from skillkit.examples import EXAMPLES
from skillkit.testing import calls, scripted
from skillkit.widgets.panel import Panel


def test_a_click_returns_at_once_and_repeated_work_waits_only_once():
    panel, done, begun, go_on = Panel("P"), [], threading.Event(), threading.Event()
    slow = panel.button("Slow", lambda: (begun.set(), go_on.wait(10), done.append("slow")))
    quick = panel.button("Quick", lambda: done.append("quick"))
    stop = panel.button("Stop", lambda: done.append("stop"), at_once=True)
    panel.arrange([slow, quick, stop])
    slow.click()
    assert begun.wait(10)
    for button in (quick, quick, quick, stop):
        button.click()
    assert "Working" in panel.children[0].value
    go_on.set()
    panel.wait()
    assert done == ["stop", "slow", "quick"]
    assert "Working" not in panel.children[0].value


@pytest.mark.parametrize("error", [ValueError("<b>"), SystemExit("<b>")])
def test_an_error_is_shown_as_text_until_the_next_action(error):
    def fail():
        raise error

    panel = Panel("P")
    panel.later(fail)
    panel.wait()
    assert f"{type(error).__name__}: &lt;b&gt;" in panel.problem.value
    panel.later(lambda: None)
    panel.wait()
    assert panel.problem.value == ""


def test_news_of_a_download_is_shown_while_it_works():
    panel, seen = Panel("P"), []
    panel.arrange()

    def download():
        logging.getLogger("skillkit.local").warning("Downloading 3.4 GB.")
        seen.append(panel.children[0].value)

    panel.later(download)
    panel.wait()
    assert "Downloading 3.4 GB." in seen[0]
    assert "Downloading" not in panel.children[0].value


def test_a_failed_run_shows_what_was_already_executed():
    def down(request):
        raise ModelError("The server is down.")

    agent = Agent(EXAMPLES, scripted(calls(("get_inventory", {"product_id": "A0045"})), down))
    panel = Panel("P")
    panel.do(lambda: agent.run("Stock?"))
    assert "The server is down." in panel.problem.value
    assert 'get_inventory(product_id="A0045")' in panel.problem.value


def test_the_still_picture_has_the_state_and_nothing_random():
    def bundle():
        panel = Panel("Title")
        hidden = widgets.Text("secret", layout={"display": "none"})
        picker = widgets.Dropdown(description="Mode", options=[("Native", 1), ("Prompt", 2)])
        row = [panel.line("Say", "<i>", print), picker, widgets.Checkbox(True, description="On")]
        panel.arrange(row, hidden, panel.screen)
        panel.screen.show("a < b")
        return panel._repr_mimebundle_()

    first, second = bundle(), bundle()
    assert first["text/html"] == second["text/html"]
    assert "<i>" not in first["text/html"]
    assert first["text/plain"].splitlines()[1:] == ["Say <i> Mode Native ☑ On", "a < b"]


@pytest.mark.browser
def test_it_answers_stop_while_it_works(lab):
    lab.open("00_index", run=False).add_cell(
        """import threading
from skillkit.widgets.panel import Panel
panel, stop = Panel("Slow"), threading.Event()
work = lambda: (stop.wait(60), panel.screen.show("It cost $5 or $6, <b>stopped</b>"))
panel.arrange([panel.button("Go", work), panel.button("Stop", stop.set, at_once=True)], panel.screen)
panel"""  # noqa: E501
    )
    panel = lab.panel()
    panel.get_by_role("button", name="Go").press("Enter")
    expect(panel.get_by_role("status")).to_contain_text("Working")
    lab.page.keyboard.press("Tab")
    lab.page.keyboard.press("Space")
    expect(panel).to_contain_text("It cost $5 or $6, <b>stopped</b>")
    expect(panel.get_by_role("status")).to_be_empty()
