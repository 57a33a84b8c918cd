"""Lesson 12's widget: edit a file in a registry, and see which version callers get."""

from skillkit.define.documents import read_text
from skillkit.execute.executor import execute
from skillkit.record import Call
from skillkit.registry import Registry
from skillkit.views import html, timeline
from skillkit.views.language import tr
from skillkit.widgets.panel import Panel


class RegistryDesk(Panel):
    """After each change, `probe` is executed on whatever is live."""

    def __init__(self, registry: Registry, file: str, probe: Call) -> None:
        super().__init__(tr("Release a skill"))
        self.registry, self.file, self.probe = registry, file, probe
        self.source = self.area(file, read_text(registry.folder / file), rows=10)
        self.save = self.button(tr("Save and reload"), self.reload, button_style="primary")
        self.approve = self.button(tr("Approve"), self.let_through)
        self.back = self.button(tr("Roll back"), self.roll_back)
        self.arrange([self.source], [self.save, self.approve, self.back], self.screen)
        self.do(self.draw)

    def reload(self) -> None:
        (self.registry.folder / self.file).write_text(self.source.value, encoding="utf-8")
        self.registry.reload()
        self.draw()

    def let_through(self) -> None:
        self.registry.approve(self.file)
        self.draw()

    def roll_back(self) -> None:
        self.registry.rollback(self.file)
        self.draw()

    def draw(self) -> None:
        if self.file in self.registry.held:
            verdict = html.badge(tr("This file is held"), "warn")
        else:
            verdict = html.badge(tr("This file is not held"), "good")
        call = execute(self.registry, Call(self.probe.name, dict(self.probe.arguments)))
        self.screen.show(
            html.tag("div", verdict, html.block(repr(self.registry)), role="status"),
            html.tag("b", tr("What a caller gets now")),
            *map(timeline.draw_step, timeline.call_steps(call)),
        )
