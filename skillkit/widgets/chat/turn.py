"""One question of the chat, and its run, drawn as it happens."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from functools import partial

from skillkit.agent import Agent
from skillkit.record import Call, Event, Json, Run
from skillkit.views import html, timeline
from skillkit.views.language import tr
from skillkit.widgets.panel import Screen, alert, model_news
from skillkit.workers import in_thread

FRAME = 0.05  # seconds between two drawings, however fast the text comes
GRACE = 0.5  # seconds for a stopped run to end. We don't wait for a silent model.


class Turn(Screen):
    """One thread reads the run and another draws it, so Stop works while the model is silent."""

    def __init__(self, agent: Agent, question: str, history: list[Json]) -> None:
        super().__init__()
        self.agent, self.question, self.before = agent, question, history
        self.parts: list[str | Call] = []  # the model's words and calls, as they came
        self.run: Run | None = None
        self.error, self.remark, self.saved = "", "", False
        self.stop = threading.Event()
        self.busy, self.news = False, ""
        agent.observers = [*agent.observers, self._note_run]

    @property
    def history(self) -> list[Json]:
        """The conversation after this turn. A question that got no reply is left out."""
        if self.run and len(self.run.messages) > len(self.before) + 1:
            return list(self.run.messages)
        return self.before

    @property
    def pending(self) -> Call | None:
        """The call that waits for approval."""
        if self.busy or self.stop.is_set() or not self.run:
            return None
        return self.run.pending[0] if self.run.status == "paused" else None

    def follow(
        self, events: Iterator[Event | Run], then: Callable[[], None]
    ) -> futures.Future[None]:
        """Start to show these events, and call `then` at their end."""

        def watch() -> None:
            reading, started = in_thread(lambda: self._read(events)), time.monotonic()
            while not self.stop.is_set() and not futures.wait([reading], FRAME).done:
                self.draw(time.monotonic() - started)
            futures.wait([reading], GRACE)
            self.busy = False
            self.draw()
            then()

        self.busy = True
        self.draw()
        return in_thread(watch)

    def _read(self, events: Iterator[Event | Run]) -> None:
        try:
            with model_news(partial(setattr, self, "news")):
                for event in events:
                    self._add(event)
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"

    def _add(self, event: Event | Run) -> None:
        self.news = ""
        if isinstance(event, Run):
            self.run = event
        elif event.call:
            if not any(part is event.call for part in self.parts):
                self.parts.append(event.call)
        elif self.parts and isinstance(self.parts[-1], str):
            self.parts[-1] += event.text
        else:
            self.parts.append(event.text)

    def _note_run(self, run: Run, call: Call | None) -> None:
        self.run = run  # known early, so that a stop or a failure can't lose what was executed

    def draw(self, seconds: float = 0) -> None:
        redactor = self.run.redactor() if self.run else None
        redact = redactor.text if redactor else str
        shown = [_bubble(redact(self.question), "plain", "margin-left:auto")]
        for part in self.parts:
            if isinstance(part, Call):
                shown += map(timeline.draw_step, timeline.call_steps(part, redactor))
            elif part.strip():
                shown.append(_bubble(redact(part.strip()), "model", "margin-right:auto"))
        self.show(*shown, *([self._waiting(seconds)] if self.busy else self._ending()))

    def _waiting(self, seconds: float) -> html.Html:
        calls = [part for part in self.parts if isinstance(part, Call) and part.content is None]
        doing = tr("Running {name}…", name=calls[0].name) if calls else tr("Waiting for the model…")
        if self.parts and isinstance(self.parts[-1], str):
            doing = tr("Writing…")
        note = f"{seconds:.0f} s" if seconds >= 1 else ""
        return html.tag("div", html.badge(doing, "warn"), html.muted(note, " ", self.news))

    def _ending(self) -> Iterator[html.Html]:
        run = self.run
        notes = list(run.notes) if run else []
        if self.stop.is_set() and not (run and run.status == "answered"):
            notes.append(tr("Stopped before the end."))
        yield from (html.box(note, tone="warn") for note in notes)
        if self.error:
            yield alert(self.error)
        if run and timeline.sources(run):
            yield timeline.footer(run)
        if self.remark:
            yield html.box(html.prose(self.remark))


def _bubble(text: str, tone: html.Tone, side: str) -> html.Html:
    shape = "width:fit-content;max-width:85%;border-radius:12px;padding:6px 12px;margin:6px 0"
    style = f"background:{html.colour(tone, 0.18)};{shape};{side}"
    return html.tag("div", html.prose(text), style=style)
