"""Lesson 3's widget."""

import json
import re

from skillkit.testing import scripted
from skillkit.widgets.panel import picture
from skillkit.widgets.reply_reader import ReplyReader

CALL = {"function_name": "get_inventory", "parameters": {"product_id": "A0045"}}


def reader(*replies):
    samples = {"cut off": json.dumps(CALL)[:-5]}
    options = {"names": ["get_inventory"], "parsers": [json.loads], "samples": samples}
    return ReplyReader("Be brief.", "Hello", **options, model=scripted(*replies))


def shown(panel):
    panel.wait()
    return picture(panel.screen).text


def test_the_widget_sends_the_edited_prompt():
    panel = reader(lambda request: " / ".join(m["content"] for m in request["messages"]))
    panel.prompt.value = "Be kind."
    panel.later(panel.ask)
    assert "Answer Be kind. / Hello" in shown(panel)


def test_the_widget_says_where_a_reply_came_from_and_how_each_parser_reads_it():
    panel = reader("Hello")
    panel.sample.value = panel.sample.choices["cut off"]
    assert re.search(r"^scripted.*Crashes JSONDecodeError.*was cut off", shown(panel), re.S)
    panel.reply.value = json.dumps(CALL)
    assert re.search(r'^typed by you.*get_inventory\(product_id="A0045"\)', shown(panel), re.S)
    panel.reply.value = ""
    assert "an empty reply" in shown(panel)
    assert not panel.problem.value
