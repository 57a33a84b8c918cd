"""Lesson 14's widget."""

from skillkit.testing import scripted
from skillkit.widgets import ThreeApis
from skillkit.widgets.panel import picture


def chat(api, question):
    reply = api.chat(messages=[{"role": "user", "content": question}], tools=[])
    return reply["choices"][0]["message"]["content"]


def messages(api, question):
    reply = api.messages(messages=[{"role": "user", "content": question}], max_tokens=9)
    return reply["content"][0]["text"]


def test_each_column_has_its_own_shape_of_one_reply():
    panel = ThreeApis({"One": chat, "Two": messages}, "Hi", scripted("<b>First</b>", "Second"))
    source, one, two = picture(panel.screen).text.split("\nAnswer <b>First</b>\n")
    assert source.startswith("scripted")
    assert "finish_reason" in one and "stop_reason" not in one
    assert "stop_reason" in two and "finish_reason" not in two
    assert "<b>First" not in panel.screen.value


def test_another_part_is_shown_without_asking_again():
    panel = ThreeApis({"One": chat, "Two": messages}, "Hi", scripted("First", "Second"))
    panel.part.value = panel.part.choices["The last request, without tools"]
    panel.wait()
    shown = picture(panel.screen).text
    assert shown.count('"content": "Hi"') == shown.count("First") == 2
    assert "tools" not in shown
