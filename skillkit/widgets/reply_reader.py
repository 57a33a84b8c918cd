"""Lesson 3's widget: ask with your own prompt, or paste a reply, and see how it is read."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from skillkit.ask.model import Model
from skillkit.errors import ModelError
from skillkit.read.reply import read_reply
from skillkit.record import Json, Round, Run
from skillkit.views import html, timeline
from skillkit.views.formatting import as_json, clip
from skillkit.views.language import tr
from skillkit.widgets.inputs import Choice
from skillkit.widgets.panel import Panel


class ReplyReader(Panel):
    def __init__(
        self,
        prompt: str,
        question: str,
        *,
        names: Sequence[str],
        parsers: Sequence[Callable[[str], Any]],
        samples: Mapping[str, str],
        model: Model | None = None,
    ) -> None:
        super().__init__(tr("How is this reply read?"))
        self.names, self.parsers, self.model = names, parsers, model or Model()
        self.sources = {text: tr("scripted") for text in samples.values()}
        self.prompt = self.area(tr("Prompt"), prompt, rows=5)
        question_row = self.question_row(question, self.ask)
        self.sample = Choice(tr("Sample"), {"": "", **samples})
        self.reply = self.area(tr("Reply"), "", rows=5)
        self.arrange(self.prompt, question_row, self.sample, self.reply, self.screen)
        self.do(self.ask)
        self.watch(self.paste_sample, self.sample)
        self.watch(self.read, self.reply)

    def ask(self) -> None:
        if not self.typed(self.question):
            return
        if self.reply.value in self.sources:  # what the reader typed stays until a reply has come
            self.reply.write("")
            self.sample.write("")
            self.screen.show()
        system = {"role": "system", "content": self.prompt.value}
        user = {"role": "user", "content": self.question.value}
        request = self.model.prepare({"messages": [system, user]})
        response = self.model.complete(request)
        text = read_reply(response, names=()).text
        [self.sources[text]] = timeline.sources(Run("", [], rounds=[Round(request, response)]))
        self.reply.write(text)
        self.read()

    def paste_sample(self) -> None:
        if self.sample.value:
            self.reply.write(self.sample.value)
            self.read()

    def read(self) -> None:
        text = self.reply.value
        if self.sample.value not in ("", text):  # it was edited, so it can be picked again
            self.sample.write("")
        rows = [(html.code(parse.__name__), _reading(parse, text)) for parse in self.parsers]
        rows.append((html.code("read_reply"), self._skillkit_reading(text)))
        source = html.badge(self.sources.get(text, tr("typed by you")))
        self.screen.show(source, html.table(["Parser", "What it finds"], rows))

    def _skillkit_reading(self, text: str) -> html.Html:
        response: Json = {"choices": [{"message": {"content": text}}]}
        try:
            reply = read_reply(response, self.names)
        except ModelError as error:
            return html.box(error, tone="bad")
        steps = [step for call in reply.calls for step in timeline.call_steps(call)]
        steps = steps or [timeline.Step(tr("Answer"), reply.text)]
        return html.join(*map(timeline.draw_step, steps))


def _reading(parse: Callable[[str], Any], text: str) -> html.Html:
    try:
        return html.code(clip(as_json(parse(text)), timeline.PREVIEW))
    except Exception as error:  # the lesson is about how a parser fails
        return html.join(html.badge(tr("Crashes"), "bad"), f"{type(error).__name__}: {error}")
