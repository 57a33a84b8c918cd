"""A widget's present state as plain HTML, which a saved notebook keeps and nbval compares."""

from typing import Any

import ipywidgets as widgets

from skillkit.views import html

CONTROL = f"border:1px solid {html.colour('plain', 0.5)};border-radius:4px;padding:2px 8px"


def picture(widget: Any) -> html.Html:
    if widget.layout.display == "none":
        return html.Html()
    if isinstance(widget, widgets.HTML):
        return html.tag("div", html.Html(widget.value))
    if isinstance(widget, widgets.Box):
        row = "display:flex;flex-wrap:wrap;gap:6px;align-items:baseline;margin:4px 0"
        style = row if isinstance(widget, widgets.HBox) else "margin:4px 0"
        return html.tag("div", *map(picture, widget.children), style=style)
    label = getattr(widget, "description", "")
    if isinstance(widget, widgets.Button):
        return html.badge(label)
    if isinstance(widget, widgets.Checkbox | widgets.ToggleButton):
        return html.tag("span", "☑ " if widget.value else "☐ ", label, " ")
    if isinstance(widget, widgets.Textarea):
        return html.tag("div", label, html.tag("div", html.block(widget.value), style=CONTROL))
    value = widget.label if hasattr(widget, "options") else getattr(widget, "value", "")
    return html.tag("span", label, " ", html.tag("span", value, style=CONTROL), " ")
