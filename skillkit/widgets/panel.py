"""The base of every widget: a titled frame whose work runs off the main thread."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from skillkit.record import Run
from skillkit.views import html, timeline
from skillkit.views.language import tr

Action = Callable[[], object]
HOLD_SECONDS = 1.0  # twice the time in which two clicks count as a double click
STYLE = """<style>
.skillkit-panel { border: 1px solid rgba(128,128,128,.4); border-radius: 6px; padding: 8px 12px;
  color: var(--vscode-editor-foreground, var(--jp-content-font-color1, inherit));
  background: var(--vscode-editor-background, transparent);
  --jp-widgets-label-color: currentColor; --jp-widgets-readout-color: currentColor; }
.skillkit-panel .widget-html, .skillkit-panel .widget-label-basic { color: inherit; }
.skillkit-panel .widget-html-content { line-height: 1.5; min-width: 0; }
.skillkit-panel .widget-hbox { flex-wrap: wrap; }
.skillkit-panel .widget-label { width: auto; min-width: 70px; text-align: left; }
.skillkit-panel .widget-button { width: auto; min-width: 72px; border-radius: 4px; }
.skillkit-panel textarea { font-family: var(--jp-code-font-family, monospace); }
.skillkit-panel .widget-dropdown > select { appearance: auto; background-image: none; }
.skillkit-panel .widget-checkbox { width: auto; margin-right: 12px; }
.skillkit-panel :focus-visible { outline: 2px solid #4285f4 !important; outline-offset: -1px; }
.cell-output-ipywidget-background:has(.skillkit-panel) { background: transparent !important; }
</style>"""
CONTROL = f"border:1px solid {html.colour('plain', 0.5)};border-radius:4px;padding:2px 8px"


class Screen(widgets.HTML):  # type: ignore[misc]
    """A place to show things. Unlike an Output widget, it can be written from any thread."""

    def show(self, *parts: object) -> None:
        """Replace what is shown. A part is markup, a run, or text to escape."""
        drawn = (timeline.draw(part) if isinstance(part, Run) else part for part in parts)
        self.value = str(html.page(*drawn)) if parts else ""


@contextmanager
def model_news(show: Callable[[str], None]) -> Iterator[None]:
    """Pass on what the built-in model logs, such as its download. It explains a long wait."""

    class Relay(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            show(record.getMessage())

    log, relay = logging.getLogger("skillkit.local"), Relay()
    log.addHandler(relay)
    try:
        yield
    finally:
        log.removeHandler(relay)


def alert(error: str) -> html.Html:
    said = html.box(html.badge(tr("Error"), "bad"), html.prose(error), tone="bad")
    return html.tag("div", said, role="alert")


class Panel(widgets.VBox):  # type: ignore[misc]
    """Make controls with the methods below, `arrange` them, and draw the first state with `do`."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.add_class("skillkit-panel")
        self.title, self.screen, self.problem = title, Screen(), Screen()
        self.run: Run | None = None  # set it if the panel shows a run's values by itself
        self._heading = widgets.HTML()
        self._waiting: deque[Action] = deque()
        self._worker: threading.Thread | None = None
        self._queue_lock = threading.Lock()
        self._show_busy(False)

    def arrange(self, *rows: Any) -> None:
        """Lay out the controls and screens from the top down. A list is one row."""
        laid = [widgets.HBox(row) if isinstance(row, list) else row for row in rows]
        self.children = [self._heading, *laid, self.problem]

    def button(self, label: str, action: Action, *, at_once: bool = False, **options: Any) -> Any:
        """A button. `at_once` is for one like Stop, which must not wait for other actions."""
        button = widgets.Button(description=label, **options)
        do = self._attempt if at_once else self.later
        # A click can be on its way from the browser while the button is being disabled.
        button.on_click(lambda _: None if button.disabled else do(action))
        return button

    def hold(self, *buttons: Any) -> None:
        """Disable buttons for a moment, so that a double click can't decide an unseen call."""

        def disable(disabled: bool) -> None:
            for button in buttons:
                button.disabled = disabled

        disable(True)
        threading.Timer(HOLD_SECONDS, disable, [False]).start()

    def question_row(self, question: str, action: Action, label: str = "") -> list[Any]:
        """A line for `self.question`, and the button that sends it."""
        self.question = self.line(tr("Question"), question, on_enter=action)
        return [self.question, self.button(label or tr("Ask"), action, button_style="primary")]

    def line(self, label: str, value: str, on_enter: Action) -> Any:
        """One line of text, in which Enter does what the button beside it does."""
        line = widgets.Text(value, description=label, layout={"flex": "1 1 auto", "width": "auto"})

        def received(_: object, message: dict[str, Any], buffers: object) -> None:
            if message.get("event") == "submit":
                self.later(on_enter)

        line.on_msg(received)
        return line

    def typed(self, line: Any) -> str:
        """The text typed in a line. If it is empty, the screen asks for some."""
        text: str = line.value.strip()
        if not text:
            self.screen.show(tr("Type a question first."))
        return text

    def area(self, label: str, value: str, rows: int = 8) -> Any:
        """Several lines of text or code."""
        layout = {"flex": "1 1 auto", "width": "auto"}
        return widgets.Textarea(value, description=label, rows=rows, layout=layout)

    def watch(self, action: Action, *controls: Any) -> None:
        """Do `action` whenever the value of one of the controls changes."""
        for control in controls:
            control.observe(lambda _: self.later(action), "value")

    def do(self, action: Action) -> None:
        """Do an action in this thread. Its error is shown, where ipywidgets would swallow it."""
        self.problem.show()
        self._attempt(action)

    def later(self, action: Action) -> None:
        """Do an action off the main thread, after earlier ones. It is queued only once."""
        with self._queue_lock:
            if action in self._waiting:
                self._waiting.remove(action)
            self._waiting.append(action)
            if not self._worker:
                self._show_busy(True)
                self._worker = threading.Thread(target=self._work, daemon=True)
                self._worker.start()

    def wait(self, seconds: float = 30) -> None:
        """Return when every queued action is done."""
        if worker := self._worker:
            worker.join(seconds)
            if worker.is_alive():
                raise TimeoutError(f"{self.title} is still working after {seconds:g} s.")

    def _work(self) -> None:
        while True:
            with self._queue_lock:
                if not self._waiting:
                    self._show_busy(False)
                    self._worker = None
                    return
                action = self._waiting.popleft()
            with model_news(lambda news: self._show_busy(True, news)):
                self.do(action)

    def _attempt(self, action: Action) -> None:
        try:
            action()
        except (Exception, SystemExit) as error:  # a learner's code may call exit()
            run = getattr(error, "run", None)  # what had been executed by then
            so_far = [run] if isinstance(run, Run) and run.calls else []
            self.problem.show(alert(f"{type(error).__name__}: {error}"), *so_far)

    def _show_busy(self, busy: bool, news: str = "") -> None:
        # No control is disabled meanwhile: that would take the keyboard's focus away from it.
        working = [html.badge(tr("Working…"), "warn"), html.muted(news)] if busy else []
        status = html.tag("span", *working, role="status")
        self._heading.value = STYLE + html.page(html.tag("b", self.title), " ", status)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.title!r})"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and a picture of it for readers who get no widgets, as on GitHub."""
        note = html.muted(tr("Interactive: run this cell in Jupyter to use it."))
        parts = map(picture, self.children[1:])
        frame = f"border:1px solid {html.colour('plain', 0.4)};border-radius:6px;padding:8px 12px"
        still = html.tag("div", html.tag("b", self.title), " ", note, *parts, style=frame)
        if self.run:  # an approver sees a call whole, but a notebook is saved and shared
            still = html.redacted(still, self.run.redactor().known_values)
        return {**super()._repr_mimebundle_(**options), **still._repr_mimebundle_()}


def picture(widget: Any) -> html.Html:
    """A widget as plain HTML, which a saved notebook keeps and nbval compares."""
    if widget.layout.display == "none":
        return html.Html()
    if isinstance(widget, widgets.HTML):
        return html.tag("div", html.Html(widget.value))
    if isinstance(widget, widgets.Box):
        row = "display:flex;flex-wrap:wrap;gap:6px;align-items:baseline;margin:4px 0"
        style = row if isinstance(widget, widgets.HBox) else "margin:4px 0"
        return html.tag("div", *map(picture, widget.children), style=style)
    label = getattr(widget, "description", "")
    if isinstance(widget, widgets.Button):
        return html.badge(label)
    if isinstance(widget, widgets.Checkbox | widgets.ToggleButton):
        return html.tag("span", "☑ " if widget.value else "☐ ", label, " ")
    if isinstance(widget, widgets.Textarea):
        return html.tag("div", label, html.tag("div", html.block(widget.value), style=CONTROL))
    value = widget.label if hasattr(widget, "options") else getattr(widget, "value", "")
    return html.tag("span", label, " ", html.tag("span", value, style=CONTROL), " ")
