"""Lesson 4's widget."""

import re

from skillkit.examples import get_inventory
from skillkit.testing import calls, scripted
from skillkit.widgets import BothModes
from skillkit.widgets.panel import picture


def test_the_widget_shows_each_modes_own_messages():
    written = '{"name": "get_inventory", "arguments": {"product_id": "A0045"}}'
    model = scripted(calls(("get_inventory", {"product_id": "A0045"})), "37", written, "37")
    shown = picture(BothModes([get_inventory], "How many?", model).screen).text
    _, native, prompt = shown.split("The last request in")
    roles = re.compile(r"^(tools|system|user|assistant|tool) ", re.M)
    assert roles.findall(native) == ["tools", "user", "assistant", "tool"]
    assert roles.findall(prompt) == ["system", "user", "assistant", "user"]
    assert "1 | ? | ?" in shown  # a server that counts no tokens didn't use none


def test_a_stop_skips_the_second_agent():
    panels, asked = [], []

    def reply(request):
        for panel in panels:
            asked.append(request)
            panel.stop_work()
        return calls(("get_inventory", {"product_id": "A0045"})) if panels else "Hello"

    panels.append(panel := BothModes([get_inventory], "How many?", scripted(reply)))
    panel.later(panel.ask)
    panel.wait()
    assert len(asked) == 1
    assert picture(panel).text.count("Stopped before the end.") == 1
