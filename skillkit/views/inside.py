"""The inside of a local model's reply: what it read, what it wrote, and how likely a call was."""

from collections.abc import Callable

from skillkit.record import Json
from skillkit.views import html
from skillkit.views.language import tr


def as_html(inside: Json, redact: Callable[[str], str]) -> html.Html:
    chance = inside.get("call_chance")
    shown = f"{chance:.0%}" if isinstance(chance, int | float) else "?"
    parts = [
        html.tag("div", html.muted(label), whole(redact(str(inside.get(key, "")))))
        for key, label in (("prompt", tr("It read")), ("output", tr("It wrote")))
    ]
    summary = tr("Inside the model: the chance of a call was {chance}", chance=shown)
    return html.folded(html.muted(summary), *parts)


def whole(text: str) -> html.Html:
    """The exact text, however long it is. It scrolls."""
    return html.tag("pre", text, style=f"{html.CODE};margin:4px 0;max-height:24em;overflow:auto")
