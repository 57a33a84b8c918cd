"""Turn anyone's text or data into something short and safe to show."""

import json
import re
from collections.abc import Mapping
from typing import Any
from unicodedata import east_asian_width

from skillkit.views.language import tr

# Terminal controls, marks that reorder a line, and halves of surrogate pairs.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """The same text, with each character that could act on a screen spelled out."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, limit: int) -> str:
    """The start of a long text, and how much is left out."""
    if len(text) <= limit:
        return text
    return text[:limit] + tr("… ({count:,} more characters)", count=len(text) - limit)


def as_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=str)


def call_text(name: str, arguments: Mapping[str, Any]) -> str:
    """A call as one would write it: add(a=1, b=2)."""
    inside = ", ".join(f"{key}={as_json(value)}" for key, value in arguments.items())
    return f"{name}({inside})"


def text_width(text: str) -> int:
    """Columns on a screen. A Chinese character takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
