"""What a visitor of `skillkit app` gets: the chat, without the controls and the internals."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module

import comm

from skillkit.agent import Agent
from skillkit.define.caller import Caller
from skillkit.record import Call, Event, Json, Run
from skillkit.redact import Redactor
from skillkit.respond.context import Context
from skillkit.views import html, timeline
from skillkit.views.formatting import visible
from skillkit.views.language import tr, use
from skillkit.widgets.chat.conversation import Conversation
from skillkit.widgets.chat.turn import Events, Turn
from skillkit.widgets.panel import alert
from skillkit.workers import in_thread


class VisitorTurn(Turn):
    """Calls are folded away. What went wrong is told to the owner, in the terminal."""

    def read(self, start: Callable[[], Events]) -> None:
        super().read(lambda: map(_reported, start()))
        if self.error:
            _tell_owner(self.error)

    def draw_call(self, call: Call, redactor: Redactor | None) -> html.Html:
        outcome = _outcome(call)
        if call.error is not None:  # an exception's words may name a file, a host or a query
            call = replace(call, error=None, content=None)
        summary = html.muted(call.name, " · ", outcome) if outcome else html.muted(call.name)
        return html.folded(summary, super().draw_call(call, redactor))

    def draw_outcome(self) -> Iterator[html.Html]:
        if self.error:
            yield alert(tr("The assistant can't answer now. Try again, or tell its owner."))
        elif self.run and _is_unfinished(self.run):
            yield html.box(tr("This answer may be unfinished."), tone="warn")
        sources = timeline.sources(self.run) if self.run else []
        yield from (html.badge(source) for source in sources if source != tr("live"))


class Visit(Conversation):
    def __init__(self, title: str, load: Callable[[], Agent], caller: Caller | None = None) -> None:
        super().__init__(title, caller)
        self.agent: Agent | None = None
        self.arrange(
            self.transcript, self.screen, [*self.entry, self.button(tr("New chat"), self.clear)]
        )
        try:
            self.agent = agent = load()
        except Exception as error:  # the file was fine at the start, but may have been edited
            _tell_owner(f"{type(error).__name__}: {error}")
            return
        if agent.model.endpoint.built_in:  # its window is small, and a long chat would overflow it
            agent.context = agent.context or Context()

    def agent_for_turn(self) -> Agent:
        if self.agent is None:
            raise RuntimeError("This visitor has no agent. Fix the file, and reload the page.")
        return self.agent

    def new_turn(self, question: str, history: list[Json]) -> Turn:
        return VisitorTurn(question, history)


def _outcome(call: Call) -> str:
    if call.decision and not call.decision.approved:
        return tr("declined")
    if call.error is None:
        return "" if call.content is None else tr("done")
    if call.may_have_written:
        return tr("failed, but may have been done")
    return tr("failed") if call.attempts else tr("not run")


def _is_unfinished(run: Run) -> bool:
    return run.status == "round_limit" or any(" was cut off (" in note for note in run.notes)


def _reported(event: Event | Run) -> Event | Run:
    call = event.call if isinstance(event, Event) and event.kind == "result" else None
    if call and call.error and call.check != "approval":
        _tell_owner(f"{call.name}: {call.error}")
    return event


def _tell_owner(problem: str) -> None:
    print(f"skillkit: {visible(Redactor().text(problem))}", file=sys.stderr, flush=True)


def open_page(
    folder: str, language: str, title: str, load: Callable[[], Agent], caller: Caller | None
) -> Visit:
    """Set up a visitor's kernel as the command itself was set up."""
    comm.get_comm_manager().targets.pop("jupyter.widget", None)  # a browser may make no widgets
    os.chdir(folder)
    os.environ["SKILLKIT_DOWNLOAD"] = "no"  # only the owner starts a download, in the terminal
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    use(language)
    visit = Visit(title, load, caller)
    in_thread(lambda: import_module("skillkit.ask.client"))  # or the first answer waits for openai
    return visit
