"""A model's Markdown as harmless HTML: it runs nothing and loads nothing.

A skill's result can tell the model to put private text into an image's address. So an image
becomes a link, and a link names the site that it leads to.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

import mdurl
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from skillkit.views import html
from skillkit.views.formatting import clip, visible

TIMES = re.compile(r"(?<=[A-Za-z0-9)])\*{1,2}(?=[A-Za-z0-9(])")
# CommonMark leaves **注意：**这样 as it is, because no space follows the punctuation.
CHINESE_BOLD = re.compile(r"\*\*(?=\S)([^*]*[^*\s])\*\*(?=[^\x00-\x7f])")


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(re.match(r"https?://[^/]|mailto:", url, re.IGNORECASE))


def _multiplication(state: StateInline, silent: bool) -> bool:
    """Keep the stars of 2*3*4, which would be drawn as 234."""
    if not (stars := TIMES.match(state.src, state.pos, state.posMax)):
        return False
    state.pending += "" if silent else stars[0]
    state.pos = stars.end()
    return True


def _text(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    return CHINESE_BOLD.sub(r"<strong>\1</strong>", escape(tokens[at].content, quote=False))


def _link_start(url: object) -> str:
    return f'<a href="{escape(str(url))}" target="_blank" rel="noopener noreferrer">'


def _link_end(url: object) -> str:
    site = mdurl.parse(str(url)).hostname
    return f"</a> {html.muted(f'({site})')}" if site else "</a>"


def _open_link(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    env["url"] = tokens[at].attrs["href"]
    return _link_start(env["url"])


def _close_link(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    return "</a>" if tokens[at].markup == "autolink" else _link_end(env["url"])


def _image(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    url = tokens[at].attrs["src"]
    return _link_start(url) + escape(tokens[at].content or str(url)) + _link_end(url)


_parser = Parser("commonmark", {"html": False, "breaks": True}).enable("table")
_parser.disable("reference")  # it hides the line that defines it, and can repeat a long address
_parser.inline.ruler.before("emphasis", "multiplication", _multiplication)
_parser.add_render_rule("text", _text)
_parser.add_render_rule("link_open", _open_link)
_parser.add_render_rule("link_close", _close_link)
_parser.add_render_rule("image", _image)


@lru_cache(maxsize=16)  # a turn is drawn many times while it runs
def render(text: str) -> html.Html:
    markup = _parser.render(clip(text, html.LONGEST))
    return html.Html(visible(markup.strip()))  # afterwards, since &#x202e; is such a character too
