"""Lesson 12's widget: edit a file in a registry, and see which version callers get."""

from skillkit.atomic import write_atomically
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
        path = self.registry.folder / self.file
        is_same = path.is_file() and read_text(path) == self.source.value
        write_atomically(path, self.source.value)
        self.registry.reload()
        self.draw(tr("The text is the same as before, so nothing changed.") if is_same else "")

    def let_through(self) -> None:
        if self.file not in self.registry.held:
            self.draw(tr("This file is not held, so there is nothing to approve."))
            return
        self.registry.approve(self.file)
        self.draw()

    def roll_back(self) -> None:
        if self.registry.live_version(self.file) <= 1:
            self.draw(tr("There is no earlier version to go back to."))
            return
        self.registry.rollback(self.file)
        self.draw()

    def verdict(self) -> html.Html:
        """Green only when callers get what the file says."""
        if self.file in self.registry.held:
            return html.badge(tr("This file is held"), "warn")
        live = self.registry.live_version(self.file)
        if live == len(self.registry.versions(self.file)):
            return html.badge(tr("This file is live"), "good")
        why = tr("Callers get version {number} until the file is edited and saved.", number=live)
        return html.join(html.badge(tr("Rolled back"), "warn"), why)

    def draw(self, note: str = "") -> None:
        call = execute(self.registry, Call(self.probe.name, dict(self.probe.arguments)))
        notes = [html.box(note, tone="warn")] if note else []
        self.screen.show(
            html.tag("div", *notes, self.verdict(), html.block(repr(self.registry)), role="status"),
            html.tag("b", tr("What a caller gets now")),
            *map(timeline.draw_step, timeline.call_steps(call)),
        )
