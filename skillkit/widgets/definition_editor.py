"""Lesson 2's widget: edit a definition, and see its schema, its faults and a form to call it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from skillkit.check.coercion import convert
from skillkit.choose.lint import Finding, lint
from skillkit.define.schema import choices, flatten, types_of
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.execute.executor import execute
from skillkit.record import Call
from skillkit.views import html, timeline
from skillkit.views.formatting import as_json
from skillkit.views.language import tr
from skillkit.views.messages import translate
from skillkit.widgets.inputs import Choice, Field, Line, Tick
from skillkit.widgets.panel import Panel, Screen


class DefinitionEditor(Panel):
    def __init__(self, definition: str, function: Callable[..., Any], /, **values: Any) -> None:
        """`values` are what the form holds at first."""
        super().__init__(tr("Edit a definition"))
        self.function, self.values = function, values
        self.skill: Skill | None = None
        self.fields: dict[str, Field] = {}
        self._made: dict[str, Field] = {}  # also those that the definition has lost for now
        self.text = self.area(tr("Definition"), definition.strip(), rows=12)
        label = tr("Run {name} (untick to try any other definition)", name=function.__name__)
        self.bound = Tick(label, True)
        self.verdict, self.form, self.outcome = Screen(), widgets.VBox(), Screen()
        self.go = self.button(tr("Call it"), self.call, button_style="primary")
        self.arrange(
            self.text, self.bound, self.verdict, self.form, [self.go], self.outcome, self.screen
        )
        self.watch(self.load, self.text, self.bound)
        self.do(self.load)
        self.do(self.call)

    def load(self) -> None:
        self.outcome.show()
        function = self.function if self.bound.value else lambda **arguments: arguments
        try:
            self.skill = Skill.from_dict(self.text.value, function)
        except DefinitionError as error:
            self.skill = None
            self.verdict.show(html.box(html.badge(tr("Refused"), "bad"), error, tone="bad"))
            self.screen.show()
        else:
            clean = html.box(tr("It loads, and the lint finds nothing."), tone="good")
            self.verdict.show(*([_finding(each) for each in lint([self.skill])] or [clean]))
            title = html.tag("b", tr("What the model is sent, with the JSON Schema"))
            self.screen.show(title, html.block(self.skill.definition["function"]))
        self._make_form()

    def call(self) -> None:
        if not self.skill:
            self.outcome.show(tr("Fix the definition first."))
            return
        arguments = {
            name: _typed(field.value, self._schema_of(name))
            for name, field in self.fields.items()
            if field.value != ""
        }
        runnable, notes = self.skill, []
        if not self.bound.value:  # the stand-in can't return what the definition declares
            runnable = replace(runnable, returns=None)
            notes.append(html.muted(tr("No function is behind it, so the arguments come back.")))
        call = execute([runnable], Call(runnable.name, arguments))
        self.outcome.show(*map(timeline.draw_step, timeline.call_steps(call)), *notes)

    def _make_form(self) -> None:
        """A field that still fits stays, since the reader may be typing in it by now."""
        schema = self.skill.parameters if self.skill else {"properties": {}}
        self.fields = {}
        for name in schema["properties"]:
            field = self.fields[name] = self._field(name)
            field.description = f"{name} *" if name in schema.get("required", ()) else name
        self.form.children = list(self.fields.values())

    def _field(self, name: str) -> Field:
        schema, field = self._schema_of(name), self._made.get(name)
        value = field.value if field else self.values.get(name, "")
        allowed = [True, False] if types_of(schema) == ["boolean"] else choices(schema)
        if allowed:
            options = {tr("(left out)"): "", **{as_json(each): each for each in allowed}}
            if not (isinstance(field, Choice) and list(field.choices) == list(options)):
                field = Choice(name, options, value)
        else:
            field = field if isinstance(field, Line) else self.line(name, str(value), self.call)
            field.placeholder = str(schema.get("description", ""))
        self._made[name] = field
        return field

    def _schema_of(self, name: str) -> Any:
        assert self.skill
        return flatten(self.skill.parameters["properties"][name], self.skill.parameters)


def _typed(value: Any, schema: Any) -> Any:
    """A field holds text. What doesn't convert is sent as it is, for the executor to refuse."""
    with suppress(ValueError):
        return convert(value, types_of(schema))
    return value


def _finding(finding: Finding) -> html.Html:
    is_error = finding.severity == "error"
    tone: html.Tone = "bad" if is_error else "warn"
    badge = html.badge(tr("Lint error") if is_error else tr("Lint warning"), tone)
    message = translate(finding.message, "finding")
    return html.box(badge, message, " ", html.muted(f"[{finding.rule}]"), tone=tone)
