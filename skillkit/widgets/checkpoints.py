"""Lesson 6's widget: send any call to the executor, and see the check at which it stops."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from skillkit.define.skill import as_skill
from skillkit.execute.executor import execute
from skillkit.read.calls import make_call
from skillkit.record import Call
from skillkit.views import html, timeline
from skillkit.views.language import tr
from skillkit.widgets.inputs import Choice
from skillkit.widgets.panel import Panel

USUAL = ("read", "name", "arguments", "rule", "execution")  # others show only if they stop a call


class Checkpoints(Panel):
    """`examples` has a name and the arguments' text for each title. The first is sent at once."""

    def __init__(
        self, skills: Iterable[Callable[..., Any]], examples: Mapping[str, tuple[str, str]]
    ) -> None:
        super().__init__(tr("Where does a call stop?"))
        self.skills = {each.name: each for each in map(as_skill, skills)}
        options = {tr(title): tuple(call) for title, call in examples.items()}
        self.example = Choice(tr("Example"), options | {tr("(your own)"): ()})
        self.name = self.line(tr("Skill"), "", on_enter=self.send)
        self.arguments = self.line(tr("Arguments"), "", on_enter=self.send)
        send = self.button(tr("Send"), self.send, button_style="primary")
        self.watch(self.send_example, self.example)
        self.watch(self.leave_example, self.name, self.arguments)
        self.arrange(self.example, [self.name], [self.arguments, send], self.screen)
        self.do(self.send_example)

    def send_example(self) -> None:
        if self.example.value:
            self.name.write(self.example.value[0])
            self.arguments.write(self.example.value[1])
            self.send()

    def leave_example(self) -> None:
        """An example that was edited can be picked again."""
        if self.example.value not in ((), (self.name.value, self.arguments.value)):
            self.example.write(())

    def send(self) -> None:
        self.screen.show()
        call = make_call(self.name.value.strip(), self.arguments.value, self.skills)
        execute(self.skills.values(), call)
        told = timeline.Step(tr("To model"), call.content or "", is_data=True)
        steps = map(timeline.draw_step, [*timeline.call_steps(call), told])
        self.screen.show(_path(stopped_at(call)), *steps)


def stopped_at(call: Call) -> str | None:
    """The stage that the call didn't get past, or None if it succeeded."""
    if call.error is None:
        return None
    if call.attempts:  # the function started, so every check had passed
        return "result" if call.check == "result" else "execution"
    return call.check if call.check in _stages() and call.check != "execution" else "rule"


def _stages() -> dict[str, str]:
    return {
        "read": tr("Is it JSON?"),
        "name": tr("Is it on the allow-list?"),
        "permission": tr("Is it permitted?"),
        "arguments": tr("Does it fit the schema?"),
        "rule": tr("Does it keep the rules?"),
        "approval": tr("Is it approved?"),
        "execution": tr("Does it run, in time?"),
        "result": tr("Is the result as declared?"),
    }


def _path(stop: str | None) -> html.Html:
    boxes = []
    verdict = html.badge(tr("passed"), "good")
    tone: html.Tone = "good"
    for stage, question in _stages().items():
        if stage == stop:
            boxes.append(_box(stage, question, html.badge(tr("stopped here"), "bad"), "bad"))
            verdict, tone = html.badge(tr("not reached")), "plain"
        elif stage in USUAL:
            boxes.append(_box(stage, question, verdict, tone))
    return html.tag("div", *boxes, style="display:flex;flex-wrap:wrap;gap:6px;margin:8px 0")


def _box(stage: str, question: str, verdict: html.Html, tone: html.Tone) -> html.Html:
    look = f"border:1px solid {html.colour(tone, 0.6)};background:{html.colour(tone, 0.07)}"
    shape = "flex:1 1 110px;border-radius:6px;padding:6px;text-align:center"
    lines = (html.tag("b", stage), html.muted(question), verdict)
    return html.tag("div", *(html.tag("div", line) for line in lines), style=f"{look};{shape}")
