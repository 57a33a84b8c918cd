"""Lesson 12's widget."""

from skillkit import Call
from skillkit.registry import Registry
from skillkit.views.html import Html
from skillkit.widgets.registry_desk import RegistryDesk


def test_the_widget_releases_holds_approves_and_rolls_back(tmp_path):
    source = """from skillkit import skill\n@skill(kind="read")\ndef rate():\n"""
    source += """ "Tell the rate."\n return 1"""
    (tmp_path / "rate.py").write_text(source, encoding="utf-8")
    panel = RegistryDesk(Registry(tmp_path), "rate.py", Call("rate"))

    def after(button, text=None):
        panel.source.value = text or panel.source.value
        button.click()
        panel.wait()
        shown = Html(panel.screen.value).text
        return "This file is held" in shown, shown.split()[-1]

    assert after(panel.back) == (False, "1")
    assert "no earlier version" in panel.screen.value
    assert after(panel.approve) == (False, "1")
    assert "nothing to approve" in panel.screen.value
    assert after(panel.save, source + "2") == (False, "12")
    assert after(panel.save, source + "(") == (True, "12")
    assert after(panel.approve) == (True, "12")
    assert "SyntaxError" in panel.problem.value
    assert after(panel.save, source.replace('kind="read"', "") + "3") == (True, "12")
    assert after(panel.approve) == (False, "13")
    assert "This file is live" in panel.screen.value
    assert after(panel.back) == (False, "12")
    assert after(panel.save) == (False, "12")
    assert "nothing changed" in panel.screen.value
    assert "Callers get version 2 until" in panel.screen.value
