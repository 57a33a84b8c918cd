"""Decide how much of a streamed text can be shown already."""

import re
from collections.abc import Collection

from skillkit.read.calls import bare_name
from skillkit.read.formats import CLOSER, FRAME, OPENER, THINK, THINK_END, UNMARKED

SUSPECT = re.compile(
    rf"(?=[<\[{{｛◁`]|^|(?<=>))(?:{THINK.pattern}|{THINK_END.pattern}|{FRAME}|<answer>|"
    rf"(?P<call>(?:```(?:json|xml)?\s{{0,20}})?(?:{OPENER.pattern}|{CLOSER.pattern}|{UNMARKED})))",
    re.M,
)
# An ending that more text could turn into a suspect: no marker is over 80 characters long.
UNDECIDED = re.compile(
    r"[<\[{｛◁`].{0,80}+\Z|(?:^ ?|(?<=>))[\w.:=-]++\n?(?:[<\[].{0,20}+)?\Z", re.M | re.S | re.A
)


class Screen:
    """Lets words through until something may be a call: only the whole reply can tell if it is."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.held = "\n"  # the last character that was shown, then what has not been
        self.started = self.thinking = self.closed = False

    def feed(self, piece: str) -> str:
        if self.closed:
            return ""
        text = self.held + piece
        if not self.started and not self.thinking:
            text = "\n" + text.lstrip()
            self.thinking = bool(THINK.match(text, 1))
        if self.thinking:
            if not (closed := THINK_END.search(text)):
                self.held = text[-40:]  # enough for a marker that is split between pieces
                return ""
            text, self.thinking = "\n" + text[closed.end() :].lstrip(), False
        suspect = next(filter(self.matters, SUSPECT.finditer(text, 1)), None)
        undecided = UNDECIDED.search(text, max(1, len(text) - 120))
        end = min((mark.start() for mark in (suspect, undecided) if mark), default=None)
        shown = text[1:end].rstrip()
        self.held = text[len(shown) :]
        self.closed = bool(suspect) or len(self.held) > 1000
        self.started |= bool(shown)
        return shown

    def matters(self, mark: re.Match[str]) -> bool:
        if mark["name"]:
            return bare_name(mark["name"], self.names) in self.names
        return bool(self.names) or not mark["call"]
