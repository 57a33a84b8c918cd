"""JSON as people write it, with comments, read into plain data within limits."""

import json
import re
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.record import Json

MAX_SIZE = 16 * 2**20
MAX_NESTING = 100
TOO_LARGE = f"it is larger than {MAX_SIZE >> 20} MB"
TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep"

# Strings are matched too, so that what is inside them is left alone.
STRING = r'("(?:[^"\\]++|\\.)*+"?)'
COMMENT_OR_ODD_SPACE = re.compile(STRING + r"|//[^\r\n]*|/\*.*?(?:\*/|\Z)|[\xa0\u3000\ufeff]", re.S)
TRAILING_COMMA = re.compile(STRING + r"|,(?=\s*+[]}])", re.S)


def parse_json(text: str) -> Any:
    """JSON that may have comments and trailing commas. A key given twice is refused."""
    if len(text) > MAX_SIZE:
        raise DefinitionError(TOO_LARGE)
    for pattern in (COMMENT_OR_ODD_SPACE, TRAILING_COMMA):
        # Spaces take their place, so that an error's line and column stay right.
        text = pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    try:
        data = json.loads(text, object_pairs_hook=unique_keys, parse_constant=_not_a_number)
    except json.JSONDecodeError as error:
        near = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        place = f"line {error.lineno}, column {error.colno}" + (f", at {near!r}" if near else "")
        raise DefinitionError(f"Not valid JSON ({place}): {error.msg}.") from None
    except RecursionError:
        raise DefinitionError(TOO_DEEP) from None
    except ValueError as error:
        raise DefinitionError(str(error)) from None
    return check_nesting(data)


def unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise DefinitionError(f"the key {key!r} is given twice")
        found[key] = value
    return found


def check_nesting(data: Any) -> Any:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_NESTING):
        groups = (each.values() if isinstance(each, dict) else each for each in level)
        level = [x for group in groups for x in group if isinstance(x, dict | list)]
        if not level:
            return data
    raise DefinitionError(TOO_DEEP)


def _not_a_number(word: str) -> None:
    raise DefinitionError(f"{word} is not a JSON number")
