"""Lesson 5's widget: a sentence, and the arguments that the model took from it."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import cycle
from typing import Any

from skillkit.agent import Agent
from skillkit.define.skill import Skill
from skillkit.record import Call, Json
from skillkit.views import html, timeline
from skillkit.views.formatting import as_json
from skillkit.views.language import tr
from skillkit.widgets.amounts import amounts_in
from skillkit.widgets.dates import ISO_DATE, days_in
from skillkit.widgets.panel import Panel

TONES: list[html.Tone] = ["model", "good", "warn"]
EDGE = r"(?<![a-z\d])(?<!\d\.)(?:{})(?![a-z\d]|\.\d)"  # so that "first" is not found in "firstly"


class MatchedArguments(Panel):
    def __init__(self, agent: Agent, sentence: str, today: date | None = None) -> None:
        """`today` is the date that the agent was told, by which "tomorrow" can be matched."""
        super().__init__(tr("From words to arguments"))
        self.agent, self.today = agent, today
        self.sentence = self.line(tr("Sentence"), sentence, on_enter=self.extract)
        button = self.button(tr("Extract"), self.extract, button_style="primary")
        self.arrange([self.sentence, button], self.screen)
        self.do(self.extract)

    def extract(self) -> None:
        sentence = self.sentence.value.strip()
        if not sentence:
            self.problem.show(html.box(tr("Type a sentence first."), tone="warn"))
            return
        self.screen.show()
        run = self.run = self.agent.preview(sentence)
        skills = {skill.name: skill for skill in self.agent.skills}
        views = [self._draw(sentence, call, skills[call.name]) for call in run.pending]
        if not views or any(call.error for call in run.calls):  # show what happened instead
            self.screen.show(*views, run)
        else:
            self.screen.show(*views, *map(html.badge, timeline.sources(run)))

    def _draw(self, sentence: str, call: Call, skill: Skill) -> html.Html:
        found = match(sentence, call.arguments, skill.synonyms, self.today)
        tones = dict(zip(skill.parameters["properties"], cycle(TONES)))
        marked, done = list[object](), 0
        for name, (start, end) in sorted(found.items(), key=lambda item: item[1]):
            label = html.tag("sub", " ", name)
            marked += [sentence[done:start], _mark(sentence[start:end], label, tone=tones[name])]
            done = end
        rows = []
        for name, schema in skill.parameters["properties"].items():
            if name in found:
                origin = _mark(sentence[slice(*found[name])], tone=tones[name])
            elif name in call.arguments:
                origin = html.join(tr("No words match: worked out, or made up?"))
            else:
                origin = html.muted(tr("Left out, so the default applies"))
            value = call.arguments.get(name, schema.get("default"))
            rows.append((html.code(name), html.code(as_json(value)), origin))
        line = html.box(html.code(call.name), " ← ", *marked, sentence[done:])
        return html.join(line, html.table(["Parameter", "Value", "Comes from"], rows))


def _mark(*parts: object, tone: html.Tone) -> html.Html:
    look = f"background:{html.colour(tone, 0.25)};color:inherit;border-radius:4px;padding:0 4px"
    return html.tag("mark", *parts, style=f"{look};display:inline-block")


def match(
    sentence: str, arguments: Json, synonyms: Mapping[str, Json], today: date | None = None
) -> dict[str, tuple[int, int]]:
    """Where each argument is spelt in the sentence. A model doesn't say which words it used."""
    candidates = [
        (name, found.span())
        for name, value in arguments.items()
        for pattern in _spellings(value, synonyms.get(name, {}))
        for found in re.finditer(pattern, sentence, re.IGNORECASE)
        if found[0]
    ]
    days = list(days_in(sentence, today))
    candidates += [
        (name, span)
        for day, span in days
        for name, value in arguments.items()
        if ISO_DATE.fullmatch(str(value)) and str(value).endswith(day)
    ]
    candidates += [
        (name, (start, end))
        for amount, (start, end) in amounts_in(sentence)
        for name, value in arguments.items()
        if _is_number(value)
        and value == amount
        and all(end <= a or b <= start for _, (a, b) in days)
    ]
    spans: dict[str, tuple[int, int]] = {}
    for name, (start, end) in sorted(candidates, key=lambda each: each[1][0] - each[1][1]):
        if name not in spans and all(end <= a or b <= start for a, b in spans.values()):
            spans[name] = start, end
    return spans


def _spellings(value: Any, synonyms: Json) -> Iterator[str]:
    words = [word for word, meaning in synonyms.items() if meaning == value]
    for word in words if _is_number(value) else [str(value), *words]:
        yield EDGE.format(re.escape(word)) if word.isascii() else re.escape(word)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)
