"""The base of the widgets."""

import logging
import threading
import time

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
    assert "Working" in panel.status.value
    go_on.set()
    panel.wait()
    assert done == ["stop", "slow", "quick"]
    assert "Working" not in panel.status.value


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
        seen.append(panel.status.value)

    panel.later(download)
    panel.wait()
    assert "Downloading 3.4 GB." in seen[0]
    assert "Downloading" not in panel.status.value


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


def test_a_second_stop_interrupts_an_endless_loop():
    panel, begun = Panel("P"), threading.Event()

    def endless():
        while True:
            begun.set()
            time.sleep(0.01)

    panel.later(endless)
    assert begun.wait(10)
    panel.later(lambda: panel.screen.show("dropped"))
    panel.stop_button.click()
    assert "press Stop again" in panel.status.value
    panel.stop_button.click()
    panel.wait()
    assert ("Stopped" in panel.problem.value, panel.screen.value) == (True, "")
    panel.later(lambda: panel.screen.show("next"))
    panel.wait()
    assert "next" in panel.screen.value


ECHO = """from skillkit.widgets.inputs import Choice, Tick
from skillkit.widgets.panel import Panel
panel, heard = Panel("Echo"), []
def say():
    heard.append(f"{line.value}/{size.value}/{loud.value}")
    panel.screen.show(" ".join(heard), " It cost $5 or $6, <b>")
line = panel.line("Say", "", say, clears=True)
size, loud = Choice("Size", {"S": 1, "M": 2, "L": 3}), Tick("Loud")
panel.arrange([size, loud], [line, panel.button("Go", say, clears=line)], panel.screen)
panel"""


@pytest.mark.browser
def test_what_is_on_the_screen_is_what_is_sent(lab):
    lab.open("00_index", run=False).add_cell(ECHO)
    panel, keys = lab.panel(), lab.page.keyboard
    line = panel.get_by_label("Say")
    with lab.busy():
        for size in "ML":
            panel.get_by_label("Size").select_option(size)
        line.press_sequentially("one")
        keys.press("Enter")
        keys.type("two")
        panel.get_by_label("Loud").check()
        panel.get_by_role("button", name="Go").dblclick()
        line.press_sequentially("unsent")
    expect(panel).to_contain_text("one/3/False two/3/True It cost $5 or $6, <b>")
    expect(line).to_have_value("unsent")

    line.fill("")
    ime = lab.page.context.new_cdp_session(lab.page)
    ime.send("Input.imeSetComposition", {"text": "ku cun", "selectionStart": 6, "selectionEnd": 6})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    ime.send("Input.insertText", {"text": "库存"})
    keys.press("Enter")
    expect(panel).to_contain_text("two/3/True 库存/3/True It")
