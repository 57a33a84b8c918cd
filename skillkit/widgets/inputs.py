"""Fields and buttons that deliver exactly what is on the screen, whatever the kernel is doing.

ipywidgets holds a field's changes back while the kernel is busy, so a click can overtake them.
Here each click, Enter or edit carries the state of all the fields in its panel.
"""

from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any
from weakref import WeakValueDictionary

import anywidget
import traitlets

from skillkit.record import new_id
from skillkit.views import html

States = Mapping[str, Any]  # what each field holds in the browser, by its key
Listener = Callable[[States], None]
FRAME = f"border:1px solid {html.colour('plain', 0.5)};border-radius:4px;padding:2px 8px"
_fields: WeakValueDictionary[str, Field] = WeakValueDictionary()


def take(states: States) -> None:
    """Give the fields the values that came with a message. Nothing changes in the browser."""
    for key, state in states.items():
        if field := _fields.get(key):
            field.state = state


class Input(anywidget.AnyWidget):
    _esm = files(__package__).joinpath("inputs.js").read_text(encoding="utf-8")
    kind = traitlets.Unicode().tag(sync=True)
    description = traitlets.Unicode().tag(sync=True)
    clears = traitlets.Unicode().tag(sync=True)  # the key of a line that is emptied once sent

    def __init__(self, kind: str, label: str, **options: Any) -> None:
        super().__init__(kind=kind, description=label, **options)
        self.listeners: dict[str, Listener] = {"go": take, "edit": take}
        self.on_msg(lambda _, message, __: self.listeners[message["event"]](message["states"]))


class Button(Input):
    """A double click counts as one click, unless the button `repeats`."""

    button_style = traitlets.Unicode().tag(sync=True)
    disabled = traitlets.Bool().tag(sync=True)
    repeats = traitlets.Bool().tag(sync=True)

    def __init__(self, label: str, **options: Any) -> None:
        super().__init__("button", label, **options)

    def click(self) -> None:
        self.listeners["go"]({})

    def picture(self) -> html.Html:
        return html.badge(self.description)


class Field(Input):
    """Something that holds a `value`. Setting it always overwrites what the browser shows."""

    key = traitlets.Unicode().tag(sync=True)
    state = traitlets.Any().tag(sync=True)
    writes = traitlets.Int().tag(sync=True)  # the browser shows `state` when this changes
    live = traitlets.Bool().tag(sync=True)  # whether each letter is sent as it is typed
    placeholder = traitlets.Unicode().tag(sync=True)

    def __init__(self, kind: str, label: str, state: object, **options: Any) -> None:
        super().__init__(kind, label, state=state, key=new_id(), **options)
        _fields[self.key] = self

    @property
    def value(self) -> Any:
        return self._value_of(self.state)

    @value.setter
    def value(self, value: Any) -> None:
        self.write(value)
        self.listeners["edit"]({})

    def write(self, value: Any) -> None:
        """Set the value without telling whoever watches it."""
        with self.hold_sync():
            self.state, self.writes = self._state_of(value), self.writes + 1

    def _value_of(self, state: Any) -> Any:
        return state

    def _state_of(self, value: Any) -> Any:
        return value

    def picture(self) -> html.Html:
        return labelled(self.description, self.state)


class Line(Field):
    """One line of text."""

    def __init__(self, label: str, value: str = "", **options: Any) -> None:
        super().__init__("line", label, value, **{"layout": {"flex": "1 1 auto"}} | options)

    def put_back(self, text: str) -> None:
        """Return a text that was cleared but not used. What was typed since then stays."""
        self.send({"put_back": text})


class Area(Field):
    """Several lines of text or code."""

    rows = traitlets.Int().tag(sync=True)

    def __init__(self, label: str, value: str = "", rows: int = 8) -> None:
        super().__init__("area", label, value, rows=rows, layout={"flex": "1 1 auto"})

    def picture(self) -> html.Html:
        text = html.tag("div", html.block(self.value), style=FRAME)
        return html.tag("div", self.description, text)


class Tick(Field):
    def __init__(self, label: str, value: bool = False, **options: Any) -> None:
        super().__init__("tick", label, value, **options)

    def picture(self) -> html.Html:
        return html.tag("span", "☑ " if self.value else "☐ ", self.description, " ")


class Choice(Field):
    """A list to pick from. `choices` has the value of each label. The first is the default."""

    labels = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(
        self, label: str, choices: Mapping[str, Any], value: Any = None, **options: Any
    ) -> None:
        self.choices = dict(choices)
        super().__init__("choice", label, self._state_of(value), labels=list(choices), **options)

    def offer(self, choices: Mapping[str, Any]) -> None:
        """Replace the list. The value stays if it is still on offer."""
        value, self.choices = self.value, dict(choices)
        self.labels = list(choices)
        self.write(value)

    def _value_of(self, state: Any) -> Any:
        return self.choices.get(state)

    def _state_of(self, value: Any) -> Any:
        matching = (label for label, each in self.choices.items() if each == value)
        return next(matching, next(iter(self.choices), ""))


def labelled(label: str, value: object) -> html.Html:
    """The still picture of a control."""
    return html.tag("span", label, " ", html.tag("span", value, style=FRAME), " ")
