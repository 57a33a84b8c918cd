"""The inside of a local model's reply: what it read, what it wrote, and how likely a call was."""

from collections.abc import Callable

from skillkit.record import Call, Json
from skillkit.views import html
from skillkit.views.language import tr


def as_html(inside: Json, redact: Callable[[str], str]) -> html.Html:
    chance = inside.get("call_chance")
    shown = f"{chance:.0%}" if isinstance(chance, int | float) else "?"
    summary = tr("Inside the model: the chance of a call was {chance}", chance=shown)
    return folded(summary, inside, redact)


def review_html(call: Call, redact: Callable[[str], str]) -> list[html.Html]:
    """The guard's question about a write, if a local model answered it."""
    inside = (call.review.get("response") or {}).get("inside")
    summary = tr("Inside the model: the guard asked whether {name} was needed", name=call.name)
    return [folded(redact(summary), inside, redact)] if inside else []


def folded(summary: str, inside: Json, redact: Callable[[str], str]) -> html.Html:
    parts = [
        html.tag("div", html.muted(label), whole(redact(str(inside.get(key, "")))))
        for key, label in (("prompt", tr("It read")), ("output", tr("It wrote")))
    ]
    return html.folded(html.muted(summary), *parts)


def whole(text: str) -> html.Html:
    """The exact text, however long it is. It scrolls."""
    return html.tag("pre", text, style=f"{html.CODE};margin:4px 0;max-height:24em;overflow:auto")
