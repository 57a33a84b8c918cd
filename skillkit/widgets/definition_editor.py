"""Lesson 2's widget: edit a definition, and see its schema, its faults and a form to call it."""

from collections.abc import Callable
from contextlib import suppress
from pprint import pformat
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
from skillkit.widgets.panel import Panel, Screen


class DefinitionEditor(Panel):
    def __init__(self, definition: str, function: Callable[..., Any], /, **values: Any) -> None:
        """`values` are what the form holds at first."""
        super().__init__(tr("Edit a definition"))
        self.function, self.values = function, values
        self.skill: Skill | None = None
        self.fields: dict[str, Any] = {}
        self.text = self.area(tr("Definition"), definition.strip(), rows=12)
        label = tr("Run {name} (untick to try any other definition)", name=function.__name__)
        self.bound = widgets.Checkbox(True, description=label, indent=False)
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
            told = pformat(self.skill.parameters, width=88, sort_dicts=False)
            self.screen.show(html.tag("b", tr("Its JSON Schema")), html.block(told))
        self._make_form()

    def call(self) -> None:
        if not self.skill:
            self.outcome.show(tr("Mend the definition first."))
            return
        arguments = {
            name: _typed(field.value, self._schema_of(name))
            for name, field in self.fields.items()
            if field.value != ""
        }
        call = execute([self.skill], Call(self.skill.name, arguments))
        self.outcome.show(*map(timeline.draw_step, timeline.call_steps(call)))

    def _make_form(self) -> None:
        old = self.fields
        self.values |= {name: field.value for name, field in old.items()}
        schema = self.skill.parameters if self.skill else {"properties": {}}
        self.fields = {
            name: self._field(name, required=name in schema.get("required", ()))
            for name in schema["properties"]
        }
        self.form.children = list(self.fields.values())
        for field in old.values():
            field.close()

    def _field(self, name: str, required: bool) -> Any:
        schema, value = self._schema_of(name), self.values.get(name, "")
        label = f"{name} *" if required else name
        allowed = [True, False] if types_of(schema) == ["boolean"] else choices(schema)
        if allowed:
            options = [(tr("(left out)"), ""), *((as_json(each), each) for each in allowed)]
            chosen = value if value in allowed else ""
            return widgets.Dropdown(options=options, value=chosen, description=label)
        line = self.line(label, str(value), on_enter=self.call)
        line.placeholder = schema.get("description", "")
        return line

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
    return html.box(badge, finding.message, " ", html.muted(f"[{finding.rule}]"), tone=tone)
