"""A conversation with an agent: the part that the playground and `skillkit app` share."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

import anywidget
import ipywidgets as widgets

from skillkit.agent import Agent
from skillkit.define.caller import Caller
from skillkit.record import Call, Json, Run
from skillkit.views import html
from skillkit.views.formatting import as_json
from skillkit.views.language import tr
from skillkit.widgets.chat.turn import Events, Turn
from skillkit.widgets.panel import Panel, Screen


class Scroller(anywidget.AnyWidget):
    """It is not seen. It brings the chat's styles, and scrolls to the end on request."""

    _esm = """export default { render({ model, el }) {
      model.on("msg:custom", () => el.closest(".skillkit-window")?.scrollTo(0, 0));
    } }"""
    # A reversed column stays at its end as it grows, unless the reader has scrolled up.
    _css = """
    .skillkit-panel .skillkit-chat { height: 460px; margin: 6px 0;
      border: solid rgba(128,128,128,.3); border-width: 1px 0; }
    .skillkit-panel .skillkit-window { flex: 1 1 0; flex-flow: column-reverse;
      overflow: hidden auto; }
    .skillkit-words { overflow-wrap: anywhere; }
    .skillkit-words :is(p, ul, ol, pre, table, blockquote, h1, h2, h3, h4) { margin: .35em 0; }
    .skillkit-words :is(h1, h2, h3, h4) { font-size: 1.1em; }
    .skillkit-words :is(ul, ol) { padding-left: 1.6em; }
    .skillkit-words :is(pre, table) { display: block; overflow-x: auto; overflow-wrap: normal; }
    .skillkit-words pre { padding: 6px 8px; background: rgba(128,128,128,.15); }
    .skillkit-words table { border-collapse: collapse; }
    .skillkit-words :is(th, td) { border: 1px solid rgba(128,128,128,.5); padding: 2px 8px; }
    .skillkit-words blockquote { border-left: 3px solid rgba(128,128,128,.5); padding-left: 8px; }
    .skillkit-words a { color: inherit; text-decoration: underline; }
    """


class Conversation(Panel):
    """A subclass gives the agent, and arranges `transcript`, `entry` and controls of its own.

    Its actions are all quick: a turn runs on threads of its own.
    """

    def __init__(self, title: str, caller: Caller | None = None) -> None:
        super().__init__(title)
        self.caller = caller
        self.turns = widgets.VBox(layout={"flex": "1 0 auto", "padding": "0 6px"})
        self.approval = widgets.VBox(layout={"flex": "0 0 auto"})
        self._scroller = Scroller(layout={"display": "none"})
        window = widgets.Box([self.turns, self._scroller]).add_class("skillkit-window")
        self.transcript = widgets.VBox([window, self.approval]).add_class("skillkit-chat")
        self.message = self.line(tr("Message"), "", on_enter=self.send, clears=True)
        self.message.placeholder = tr("Type here, and press Enter")
        self.entry = [
            self.message,
            self.button(tr("Send"), self.send, clears=self.message, button_style="primary"),
            self.button(tr("Stop"), self.stop, at_once=True),
        ]
        self.following: Future[None] | None = None

    def agent_for_turn(self) -> Agent:
        raise NotImplementedError

    def new_turn(self, question: str, history: list[Json]) -> Turn:
        raise NotImplementedError

    @property
    def runs(self) -> list[Run]:
        """The record of each turn."""
        return [turn.run for turn in self.turns.children if turn.run]

    @property
    def turn(self) -> Turn | None:
        return self.turns.children[-1] if self.turns.children else None

    def send(self) -> None:
        text, self.message.state = self.message.value, ""  # the browser has emptied the line
        if text.strip() and self.is_free():
            self.ask(text.strip(), self.turn.history if self.turn else [])
        elif text.strip():
            self.message.put_back(text)

    def ask(self, question: str, history: list[Json]) -> None:
        turn = self.new_turn(question, history)

        def start() -> Events:  # on the turn's thread, so that a bad setting is the turn's error
            turn.use(self.agent_for_turn())
            return turn.agent.stream(question, history=history, caller=self.caller, stop=turn.stop)

        self.turns.children += (turn,)
        self._follow(turn, start)

    def stop(self) -> None:
        self.screen.show()
        if (turn := self.turn) and (turn.busy or turn.pending):
            turn.stop.set()
            self.approval.children = []
            turn.draw()

    def clear(self) -> None:
        self.stop()
        old, self.turns.children = self.turns.children, []
        for turn in old:
            turn.close()  # or ipywidgets would keep it, with its run, for ever

    def wait(self, seconds: float = 30) -> None:
        super().wait(seconds)
        if self.following:
            self.following.result(seconds)

    def scroll_down(self) -> None:
        self._scroller.send({})

    def is_free(self) -> bool:
        """Whether a new turn may begin. If not, the screen says why."""
        if self.turn and self.turn.busy:
            self.screen.show(tr("Wait for the reply, or press Stop."))
        elif self.turn and self.turn.pending:
            self.screen.show(tr("Approve or decline the call first."))
        else:
            self.screen.show()
            return True
        return False

    def _follow(self, turn: Turn, start: Callable[[], Events]) -> None:
        self.screen.show()
        self.approval.children = []
        self.following = turn.follow(start, then=partial(self._ask_approval, turn))
        self.scroll_down()

    def _ask_approval(self, turn: Turn) -> None:
        self.screen.show()
        if not (call := turn.pending):
            return
        request = Screen(layout={"max_height": "min(260px, 35vh)", "overflow": "auto"})
        title = html.tag("b", tr("Run {name} with these arguments?", name=call.name))
        asked = html.box(title, *map(_argument, call.arguments.items()), tone="warn")
        request.show(html.tag("div", asked, role="status"))
        # The buttons belong to this one call, so a late click can't approve the next.
        decide = partial(self._decide, turn, call)
        yes = self.button(tr("Approve"), partial(decide, True), button_style="success")
        no = self.button(tr("Decline"), partial(decide, False))
        if turn.run and any(earlier.decision for earlier in turn.run.calls):
            self.hold(yes, no)  # they appear where the last click was
        self.run = turn.run
        self.approval.children = [request, widgets.HBox([yes, no])]

    def _decide(self, turn: Turn, call: Call, approve: bool) -> None:
        if (run := turn.run) and turn.pending is call:
            resume = partial(turn.agent.stream_resumed, run, approve, call=call.id, stop=turn.stop)
            self._follow(turn, resume)


def _argument(item: tuple[str, Any]) -> html.Html:
    """A name and its whole value. The rule beside it keeps a line of text from posing as a name."""
    name, value = item
    text = value if isinstance(value, str) and value.strip() else as_json(value, indent=2)
    rule = f"border-left:1px solid {html.colour('plain', 0.6)};padding-left:8px;min-width:0"
    cells = html.tag("span", name, " ", style="flex:0 0 8em;overflow-wrap:anywhere")
    shown = html.tag("span", text, style=f"{html.WRAP};{rule}")
    return html.tag("div", cells, shown, style="display:flex;margin:3px 0")
