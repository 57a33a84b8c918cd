"""Two light diagrams, in plain HTML. Their words are translated, except those given as `code`."""

from itertools import cycle

from skillkit.views import html


def flow(*steps: str | tuple[str, str]) -> html.Html:
    """Boxes joined by arrows. A step is a title, or a title and a line under it."""
    parts = []
    for step in steps:
        title, *details = (step,) if isinstance(step, str) else step
        under = (html.tag("div", html.muted(html.label(detail))) for detail in details)
        look = f"border:1px solid {html.colour('model')};background:{html.colour('model', 0.09)}"
        shape = "flex:1 1 90px;max-width:220px;border-radius:6px;padding:6px 8px;text-align:center"
        parts += [
            html.tag("div", html.tag("b", html.label(title)), *under, style=f"{look};{shape}"),
            html.tag("span", "→", style="align-self:center"),
        ]
    return html.tag("div", *parts[:-1], style="display:flex;flex-wrap:wrap;gap:6px;margin:6px 0")


def sequence(left: str, right: str, *messages: str) -> html.Html:
    """Two parties who take turns, from the top down. The left one speaks first."""
    names = (html.tag("b", html.label(name), " ") for name in (left, right))
    rows = [html.tag("div", *names, style="display:flex;justify-content:space-between")]
    for message, outward in zip(messages, cycle([True, False])):
        edge = html.colour("plain" if outward else "model")
        style = f"flex:1 1 0;text-align:center;border-bottom:2px solid {edge};padding-top:8px"
        shaft = html.tag("span", html.label(message), style=style)
        tip = f"color:{edge};line-height:14px;margin-bottom:-5px"
        head = html.tag("span", " ►" if outward else "◄ ", style=tip)
        arrow = (shaft, head) if outward else (head, shaft)
        rows.append(html.tag("div", *arrow, style="display:flex;align-items:flex-end"))
    return html.tag("div", *rows, style="max-width:620px;margin:6px 0 14px")
