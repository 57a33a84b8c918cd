"""A result as the one string that goes back to the model."""

import json
from typing import Any

from skillkit.check.plain import plain


def to_text(result: Any) -> str:
    """Text stays as it is, and anything else becomes JSON. Never raises: the skill has run."""
    try:
        data = plain(result)
        as_is = isinstance(data, str) and not isinstance(result, float)  # "NaN" keeps its quotes
        text: str = data if as_is else json.dumps(data, ensure_ascii=False)
    except Exception as error:
        return f"<a {type(result).__name__} that can't be shown as text: {type(error).__name__}>"
    # Half of a surrogate pair, as in an undecodable file name, can't be sent as UTF-8.
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode("utf-8")
