"""Lesson 14's widget: one question through a loop for each API, and what each sent and got."""

from collections.abc import Callable, Mapping

from skillkit.ask.model import Model
from skillkit.course.stand_in import StandIn
from skillkit.record import Json, Run
from skillkit.views import html, timeline
from skillkit.views.formatting import as_json
from skillkit.views.language import tr
from skillkit.widgets.inputs import Choice
from skillkit.widgets.panel import Panel

Loop = Callable[[StandIn, str], object]
Exchanges = list[tuple[Json, Json]]


class ThreeApis(Panel):
    def __init__(
        self, loops: Mapping[str, Loop], question: str, model: Model | None = None
    ) -> None:
        super().__init__(tr("One exchange, in each API"))
        self.loops, self.model = loops, model
        self.done: dict[str, tuple[object, Exchanges]] = {}
        self.sources: list[str] = []
        parts: dict[str, Callable[[Exchanges], object]] = {
            tr("The first reply"): lambda exchanges: exchanges[0][1],
            tr("The definitions"): lambda exchanges: exchanges[0][0].get("tools", []),
            tr("The last request, without tools"): _last_request,
            tr("The last reply"): lambda exchanges: exchanges[-1][1],
        }
        self.part = Choice(tr("Part"), parts)
        self.arrange(self.question_row(question, self.ask), self.part, self.screen)
        self.do(self.ask)
        self.watch(self.draw, self.part)

    def ask(self) -> None:
        if not (question := self.typed(self.question)):
            return
        self.done = {}
        self.screen.show()
        api, done = StandIn(self.model), {}
        for title, loop in self.loops.items():
            api.exchanges = []
            done[title] = loop(api, question), api.exchanges
        self.done = done
        self.sources = list(timeline.sources(Run("", [], rounds=list(api.rounds.values()))))
        self.draw()

    def draw(self) -> None:
        if self.done:
            note = html.muted(tr("The model's replies, in shapes written by the stand-in."))
            columns = (self._column(title, *outcome) for title, outcome in self.done.items())
            side_by_side = html.columns(*columns, narrowest=200)
            self.screen.show(*map(html.badge, self.sources), note, side_by_side)

    def _column(self, title: str, answer: object, exchanges: Exchanges) -> html.Html:
        said = html.box(html.badge(tr("Answer")), html.prose(str(answer)), tone="model")
        part = html.block(as_json(self.part.value(exchanges), indent=1)) if exchanges else ""
        return html.join(html.tag("div", html.tag("b", title)), said, part)


def _last_request(exchanges: Exchanges) -> Json:
    return {key: value for key, value in exchanges[-1][0].items() if key != "tools"}
