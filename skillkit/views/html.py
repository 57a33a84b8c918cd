"""Small pieces of HTML. Everything passed in is escaped, unless it is already `Html`.

Text takes the page's own colour and fills are see-through, so any theme reads well. Styles are
inline because an untrusted notebook loses <style>, and the markup reads without them too.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape, unescape
from typing import Any, Literal

from skillkit.views.formatting import as_json, clip, visible
from skillkit.views.language import tr

Tone = Literal["plain", "model", "good", "bad", "warn"]
COLOURS: dict[Tone, str] = {
    "plain": "128,128,128",
    "model": "66,133,244",
    "good": "46,160,87",
    "bad": "229,72,77",
    "warn": "222,140,20",
}
LONGEST = 20_000  # characters in one block
WRAP = "white-space:pre-wrap;overflow-wrap:anywhere;word-break:normal"
CODE = f"{WRAP};background:transparent;color:inherit;padding:0;font-size:13px"
CELL = "text-align:left;vertical-align:top;padding:4px 10px;max-width:none"
RULE = "border-bottom:1px solid rgba(128,128,128,0.3)"
# A sanitiser drops a declaration with var(), and the one before it stands.
FONT = "line-height:1.5;font-size:14px;font-size:var(--jp-content-font-size1,14px)"


class Html(str):
    """Markup that is safe to show. As a cell's last value, it draws itself."""

    @property
    def text(self) -> str:
        """The words alone, without what is folded away."""
        unfolded = re.sub(r"</summary>.*?</details>", "\n", self, flags=re.DOTALL)
        spaced = re.sub(r"</t[dh]>(?!</tr>)", " | ", unfolded)
        broken = re.sub(r"</?(?:div|pre|tr|details)\b[^>]*>", "\n", spaced)
        lines = unescape(re.sub(r"<[^>]*>", "", broken)).splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": str(page(self)), "text/plain": self.text}

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.text)  # or IPython would print the markup, as it does for any str


def join(*parts: object) -> Html:
    """Parts one after another. `+` and f-strings give plain text, which is escaped again."""
    texts = (p if isinstance(p, Html) else escape(visible(str(p)), quote=False) for p in parts)
    return Html("".join(texts))


def tag(name: str, /, *parts: object, **attributes: str) -> Html:
    """An element. Write `class_` for class and `aria_label` for aria-label."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{written}>{join(*parts)}</{name}>")


def redacted(markup: Html, redact: Callable[[str], str]) -> Html:
    """The same markup, with `redact` applied to the text between its tags."""
    return Html(re.sub(r"(?<=>)[^<]+", lambda text: join(redact(unescape(text[0]))), markup))


def page(*parts: object) -> Html:
    """The outermost element of an output. Its classes keep "$5 or $6" from being set as maths."""
    return tag("div", *parts, class_="skillkit tex2jax_ignore mathjax_ignore", style=FONT)


def colour(tone: Tone, opacity: float = 1) -> str:
    return f"rgba({COLOURS[tone]},{opacity})"


def prose(text: str) -> Html:
    """Text with its line breaks kept."""
    return tag("span", clip(text, LONGEST), style=WRAP)


def code(*parts: object) -> Html:
    return tag("code", *parts, style=CODE)


def block(value: Any) -> Html:
    """Lines of code or text as they are. Anything else is shown as indented JSON."""
    text = value if isinstance(value, str) else as_json(value, indent=2)
    return tag("pre", clip(text, LONGEST), style=f"{CODE};margin:4px 0;line-height:1.4")


def image(url: str) -> Html:
    """A picture from a data URL. No other address is loaded, since a skill could choose it."""
    if not re.fullmatch(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=]*", url):
        return Html()
    look = "display:block;max-width:100%;max-height:320px;margin:4px 0"
    return Html(f'<img src="{url}" alt="{escape(tr("An image from a skill"))}" style="{look}">')


def muted(*parts: object) -> Html:
    return tag("span", *parts, style="opacity:0.75;font-size:12px")


def badge(text: str, tone: Tone = "plain") -> Html:
    shape = "border-radius:9px;padding:1px 8px;font-size:12px;white-space:nowrap"
    return join(tag("span", text, style=f"background:{colour(tone, 0.22)};{shape}"), " ")


def box(*parts: object, tone: Tone = "plain") -> Html:
    """A tinted block. Say in words what its tone means, since not everyone sees colour."""
    look = f"border-left:3px solid {colour(tone)};background:{colour(tone, 0.09)}"
    return tag("div", *parts, style=f"{look};padding:5px 10px;margin:3px 0")


def folded(summary: object, *parts: object) -> Html:
    """A section that opens on a click."""
    return tag("details", tag("summary", summary, style="cursor:pointer"), *parts)


def columns(*parts: object, narrowest: int = 280) -> Html:
    """Side by side, or one under another where there is no room."""
    cells = (tag("div", part, style=f"flex:1 1 {narrowest}px;min-width:0") for part in parts)
    return tag("div", *cells, style="display:flex;flex-wrap:wrap;gap:12px")


def label(text: object) -> Html:
    """A heading or a caption, in the reader's language. Markup, such as `code`, stays as it is."""
    return text if isinstance(text, Html) else join(tr(str(text)))


def table(header: Sequence[object], rows: Iterable[Iterable[object]]) -> Html:
    """A table. Its header is translated, and its rows are data."""

    def line(kind: str, cells: Iterable[object]) -> Html:
        style = f"{CELL};{RULE};white-space:pre-wrap"
        return tag("tr", *(tag(kind, cell, style=style) for cell in cells))

    head = tag("thead", line("th", map(label, header)))
    body = tag("tbody", *(line("td", row) for row in rows))
    style = "border-collapse:collapse;table-layout:auto;margin:4px 0;font-size:13px;color:inherit"
    return tag("table", head, body, style=style)
