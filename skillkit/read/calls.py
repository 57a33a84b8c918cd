"""Make a Call from a name and arguments, however they arrived."""

import re
from collections.abc import Collection
from typing import Any

from skillkit.providers import RENAMED_TOOLS
from skillkit.read.values import Unreadable, read_arguments
from skillkit.record import Call, safe_name
from skillkit.serialize import to_json

MAX_CALLS = 512
LETTER_FIRST = "fn_"  # put before a name such as "2fa", for providers that want a letter first
# Some models add a tag or a namespace before a name, or a counter or a token after it.
DECORATED = re.compile(
    rf"(?:<tool_call>\s*)?(?:(?:functions?|tools?|default_api)[.:/])?(?:{LETTER_FIRST}(?![A-Za-z]))?"
    r"([\w.-]{1,128}?)"
    r"(?:\.call|:\d+|\(\))?(?:\s*+(?:<\|\w+\|>\w*+|</\w+>))*+"
)


def bare_name(name: str, names: Collection[str]) -> str:
    """The name without those additions, if that is a skill's. A misspelling is not corrected."""
    if name in names or not (bare := DECORATED.fullmatch(name.strip())):
        return name
    if bare[1] in names:
        return bare[1]
    # A recording or a history from version 0.2 has the name that an MCP tool had then.
    renamed = [
        new
        for new, old in RENAMED_TOOLS.copy().items()
        if new in names and safe_name(old) == bare[1]
    ]
    return renamed[0] if len(renamed) == 1 else name


def make_call(name: str, sent: Any, names: Collection[str], source: str = "native") -> Call:
    """A call that is ready to be checked, or one whose `error` says why it can't be read."""
    call = Call(bare_name(name, names), source=source)
    if call.name != name:
        call.mended.append(f"read the name {name!r} as {call.name!r}")
    try:
        call.raw = sent if isinstance(sent, str) else to_json(sent)
        call.arguments = read_arguments(call.raw, call.mended)
        if "\\ud" in call.raw.lower() or not call.raw.isascii():
            to_json(call.arguments).encode()
    except UnicodeError:
        refuse(call, "a string holds half of a Unicode surrogate pair")
    except RecursionError:
        refuse(call, "it is nested too deeply")
    except Unreadable as reason:
        refuse(call, str(reason))
    return call


def refuse(call: Call, reason: str) -> Call:
    call.error = f"The call could not be read and was not run: {reason}. Send it again, whole."
    call.check, call.arguments, call.mended = "read", {}, []
    return call
