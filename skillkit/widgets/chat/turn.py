"""One question of the chat, and its run, drawn as it happens."""

import copy
import string
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from functools import partial

from skillkit.agent import Agent
from skillkit.loop import HOW_TO_GO_ON
from skillkit.record import Call, Event, Json, Run
from skillkit.redact import Redactor
from skillkit.views import html, timeline
from skillkit.views.language import tr
from skillkit.views.messages import translate
from skillkit.widgets.chat import markdown
from skillkit.widgets.panel import Screen, alert, model_news
from skillkit.workers import Stop, Stopped, in_thread

FRAME = 0.05  # seconds between two drawings, however fast the text comes
GRACE = 0.5  # seconds for a stopped run to end. A skill or a file may not listen.
WORD = string.ascii_letters + string.digits + "-_"

Events = Iterator[Event | Run]


class Turn(Screen):
    """One thread reads the run and another draws it, so Stop works while the model is silent."""

    agent: Agent

    def __init__(self, question: str, history: list[Json]) -> None:
        super().__init__()
        self.question, self.before = question, history
        self.parts: list[str | Call | timeline.Step] = []  # words, calls and prints, as they came
        self.run: Run | None = None
        self.error, self.remark, self.saved = "", "", False
        self.stop = threading.Event()
        self.busy, self.news = False, ""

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

    def use(self, agent: Agent) -> None:
        self.agent = copy.copy(agent)  # it may be the user's own
        self.agent.observers = [*agent.observers, self._note_run]

    def follow(self, start: Callable[[], Events], then: Callable[[], None]) -> futures.Future[None]:
        """Show the events that `start` gives, without waiting, and call `then` at their end."""

        def watch() -> None:
            reading, started = in_thread(lambda: self.read(start)), time.monotonic()
            while not self.stop.is_set() and not futures.wait([reading], FRAME).done:
                self.draw(time.monotonic() - started)
            futures.wait([reading], GRACE)
            self.busy = False
            self.draw()
            then()

        self.busy = True
        self.draw()
        return in_thread(watch)

    def read(self, start: Callable[[], Events]) -> None:
        try:
            with Stop(self.stop).in_force(), model_news(partial(setattr, self, "news")):
                for event in start():
                    self._add(event)
        except Stopped:
            pass
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}".removesuffix(HOW_TO_GO_ON)

    def _add(self, event: Event | Run) -> None:
        self.news = ""
        if isinstance(event, Run):
            self.run = event
            self.parts += [event.answer] if event.status == "handed_over" else []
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
        redactor = self.run.redactor() if self.run else Redactor()
        question = html.prose(redactor.text(self.question))
        shown, parts = [_bubble(question, "plain", "margin-left:auto")], self.parts.copy()
        if self.busy and parts and isinstance(parts[-1], str):
            parts[-1] = parts[-1].rstrip(WORD)  # half a key would not be recognised as one
        for part in parts:
            if isinstance(part, Call):
                shown.append(self.draw_call(part, redactor if self.run else None))
            elif isinstance(part, timeline.Step):
                step = timeline.Step(part.label, redactor.text(part.text.rstrip()), is_data=True)
                shown.append(timeline.draw_step(step))
            elif part.strip():
                words = markdown.render(redactor.text(part))
                shown.append(_bubble(words, "model", "margin-right:auto"))
        self.show(*shown, *([self._waiting(seconds)] if self.busy else self._ending()))

    def draw_call(self, call: Call, redactor: Redactor | None) -> html.Html:
        return html.join(*map(timeline.draw_step, timeline.call_steps(call, redactor)))

    def draw_outcome(self) -> Iterator[html.Html]:
        """What there is to say of the run besides its words and calls."""
        for note in self.run.notes if self.run else ():
            yield html.box(translate(note, "note"), tone="warn")
        if self.error:
            yield alert(translate(self.error, "failure"))
        if self.run and timeline.sources(self.run):
            yield timeline.footer(self.run)

    def _waiting(self, seconds: float) -> html.Html:
        calls = [part for part in self.parts if isinstance(part, Call) and part.content is None]
        doing = tr("Running {name}…", name=calls[0].name) if calls else tr("Waiting for the model…")
        if self.parts and isinstance(self.parts[-1], str):
            doing = tr("Writing…")
        note = f"{seconds:.0f} s" if seconds >= 1 else ""
        return html.tag("div", html.badge(doing, "warn"), html.muted(note, " ", self.news))

    def _ending(self) -> Iterator[html.Html]:
        if self.stop.is_set() and not (self.run and self.run.status == "answered"):
            yield html.box(tr("Stopped before the end."), tone="warn")
        yield from self.draw_outcome()
        if self.remark:
            yield html.box(html.prose(self.remark))


def _bubble(words: html.Html, tone: html.Tone, side: str) -> html.Html:
    shape = "width:fit-content;max-width:85%;border-radius:12px;padding:6px 12px;margin:6px 0"
    style = f"background:{html.colour(tone, 0.18)};{shape};{side}"
    return html.tag("div", words, class_="skillkit-words", style=style)
