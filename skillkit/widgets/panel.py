"""The base of every widget: a titled frame whose work runs off the main thread, and can stop."""

import ctypes
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple

import ipywidgets as widgets

from skillkit.record import Run
from skillkit.views import html, timeline
from skillkit.views.language import tr
from skillkit.views.messages import translate
from skillkit.widgets.inputs import Area, Button, Field, Line, States, labelled, take
from skillkit.workers import Stop, Stopped

Action = Callable[[], object]
HOLD_SECONDS = 1.0  # twice the time in which two clicks count as a double click
STYLE = f"<style>{files(__package__).joinpath('panel.css').read_text(encoding='utf-8')}</style>"


class Errand(NamedTuple):
    action: Action | None
    states: States  # what the fields held when it was asked for
    control: Any  # what the reader used, and so is looking at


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


def failure(error: BaseException) -> html.Html:
    if isinstance(error, Stopped):
        return html.tag("div", html.box(tr("Stopped before the end."), tone="warn"), role="status")
    return alert(translate(f"{type(error).__name__}: {error}", "failure"))


class Panel(widgets.VBox):  # type: ignore[misc]
    """Make controls with the methods below, `arrange` them, and draw the first state with `do`.

    Actions run one at a time. Stop, and any failure, appear under the control that was used.
    """

    def __init__(self, title: str) -> None:
        super().__init__()
        self.add_class("skillkit-panel")
        self.title, self.screen, self.problem = title, Screen(), Screen()
        self.run: Run | None = None  # set it if the panel shows a run's values by itself
        self.status, self._rows = Screen(), list[Any]()
        self.stop_button = self.button(tr("Stop"), self.stop_work, at_once=True)
        self._working = widgets.HBox([self.status, self.stop_button], layout={"display": "none"})
        self._working.add_class("skillkit-working")
        self._waiting: deque[Errand] = deque()
        self._worker: threading.Thread | None = None
        self._stop: Stop | None = None  # of the action that is running
        self._lock = threading.RLock()

    def arrange(self, *rows: Any) -> None:
        """Lay out the controls and screens from the top down. A list is one row."""
        self._rows = [widgets.HBox(row) if isinstance(row, list) else row for row in rows]
        for number, row in enumerate(self._rows):
            row.layout.order = str(number)
        dead = html.badge(tr("The kernel has restarted. Run this cell again."), "warn")
        title = html.tag("b", self.title), " ", html.tag("span", dead, class_="skillkit-dead")
        heading = widgets.HTML(STYLE + html.page(*title))
        self.children = [heading, *self._rows, self._working, self.problem]
        self._look_at(None)

    # Controls.

    def button(
        self,
        label: str,
        action: Action,
        *,
        at_once: bool = False,
        clears: Line | None = None,
        **options: Any,
    ) -> Button:
        """`at_once` is for one like Stop: it waits for no other action, and reads no field."""
        button = Button(label, clears=clears.key if clears else "", **options)

        def clicked(states: States) -> None:
            if button.disabled:  # the click was already on its way
                return
            if at_once:
                self._attempt(action)
            else:
                self._queue(button, action, states)

        button.listeners["go"] = clicked
        return button

    def hold(self, *buttons: Button) -> None:
        """Disable buttons for a moment, so that a second click can't decide an unseen call."""

        def disable(disabled: bool) -> None:
            for button in buttons:
                button.disabled = disabled

        disable(True)
        threading.Timer(HOLD_SECONDS, disable, [False]).start()

    def line(self, label: str, value: str, on_enter: Action, *, clears: bool = False) -> Line:
        """One line of text, in which Enter does what the button beside it does."""
        line = Line(label, value)
        line.clears = line.key if clears else ""
        line.listeners["go"] = partial(self._queue, line, on_enter)
        line.listeners["edit"] = partial(self._queue, line, None)
        return line

    def area(self, label: str, value: str, rows: int = 8) -> Area:
        return Area(label, value, rows)

    def question_row(self, question: str, action: Action, label: str = "") -> list[Any]:
        """A line for `self.question`, and the button that sends it."""
        self.question = self.line(tr("Question"), question, on_enter=action)
        return [self.question, self.button(label or tr("Ask"), action, button_style="primary")]

    def typed(self, line: Line) -> str:
        """The text typed in a line. If it is empty, a notice asks for some."""
        text: str = line.value.strip()
        if not text:
            self.problem.show(html.box(tr("Type a question first."), tone="warn"))
        return text

    def watch(self, action: Action, *controls: Any) -> None:
        """Do `action` whenever the value of one of the controls changes."""
        for control in controls:
            if isinstance(control, Field):
                control.live = True
                control.listeners["edit"] = partial(self._queue, control, action)
            else:
                control.observe(lambda change: self._queue(change.owner, action, {}), "value")

    # Work.

    def do(self, action: Action) -> None:
        """Do an action in this thread. Its error is shown, where ipywidgets would swallow it."""
        self.problem.show()
        self._attempt(action)

    def later(self, action: Action) -> None:
        """Do an action off the main thread, after earlier ones."""
        self._queue(None, action, {})

    def stop_work(self) -> None:
        """Drop the waiting actions, and end the running one: its runs stop, its requests close.

        Code that never waits, such as an endless loop, is interrupted by a second call.
        """
        with self._lock:
            self._waiting.clear()
            if not (self._stop and self._worker):
                return
            if self._stop.is_set():
                thread = ctypes.c_ulong(self._worker.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stopped))
            self._stop.set()
            self._say(tr("Stopping…"), tr("If it goes on, press Stop again."))

    def wait(self, seconds: float = 30) -> None:
        """Return when every queued action is done."""
        if worker := self._worker:
            worker.join(seconds)
            if worker.is_alive():
                raise TimeoutError(f"{self.title} is still working after {seconds:g} s.")

    def _queue(self, control: Any, action: Action | None, states: States) -> None:
        with self._lock:
            # Of two in a row, the newer is enough, unless the text of the older is gone.
            is_repeat = self._waiting and self._waiting[-1].action == action
            if is_repeat and not getattr(control, "clears", ""):
                states = {**self._waiting.pop().states, **states}
            self._waiting.append(Errand(action, states, control))
            if not self._worker:
                self._worker = threading.Thread(target=self._work, daemon=True)
                self._worker.start()

    def _work(self) -> None:
        while True:
            with suppress(Stopped):  # an interrupt may arrive just after its action has ended
                with self._lock:
                    if not self._waiting:
                        self._stop = self._worker = None
                        self._working.layout.display = "none"
                        self.status.show()
                        return
                    errand, stop = self._waiting.popleft(), Stop()
                    self._stop = stop
                take(errand.states)
                if errand.action:
                    self._look_at(errand.control)
                    self._say(tr("Working…"))
                    with stop.in_force(), model_news(partial(self._say, tr("Working…"))):
                        self.do(errand.action)

    def _attempt(self, action: Action) -> None:
        try:
            action()
        except (Exception, SystemExit, Stopped) as error:  # a learner's code may call exit()
            run = getattr(error, "run", None)  # what had been executed by then
            is_news = isinstance(run, Run) and run.calls and run is not self.run
            self.problem.show(failure(error), *([run] if is_news else []))

    def _say(self, doing: str, news: str = "") -> None:
        # No control is disabled meanwhile: that would take the keyboard's focus away from it.
        self.status.show(
            html.tag("span", html.badge(doing, "warn"), html.muted(news), role="status")
        )
        self._working.layout.display = None

    def _look_at(self, control: Any) -> None:
        """Move the notices by their CSS order. Moving a child would draw the controls anew."""
        rows = (number for number, row in enumerate(self._rows) if _holds(row, control))
        self._working.layout.order = self.problem.layout.order = str(next(rows, len(self._rows)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.title!r})"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and a picture of it for readers who get no widgets, as on GitHub."""
        note = html.muted(tr("Interactive: run this cell in Jupyter to use it."))
        parts = map(picture, [*self._rows, self.problem])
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
    if isinstance(widget, Field | Button):
        return widget.picture()
    label = getattr(widget, "description", "")
    if isinstance(widget, widgets.Checkbox):
        return html.tag("span", "☑ " if widget.value else "☐ ", label, " ")
    value = widget.label if hasattr(widget, "options") else getattr(widget, "value", "")
    return labelled(label, value)


def _holds(widget: Any, control: Any) -> bool:
    children = getattr(widget, "children", ())
    return widget is control or any(_holds(child, control) for child in children)
