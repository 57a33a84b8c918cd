"""Read a streamed reply: show its words as they come, and rebuild the whole response."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from skillkit.read import formats
from skillkit.read.calls import bare_name
from skillkit.read.formats import CLOSER, FRAME, OPENER, THINK, THINK_END, UNMARKED
from skillkit.read.reply import (
    FINISHED,
    REASONING_BLOCKS,
    REASONING_FIELDS,
    check_size,
    echo_of,
    first,
    objects,
    split_content,
    string,
)
from skillkit.read.text import may_open_call
from skillkit.read.values import Cursor, Unreadable, read_values
from skillkit.record import Json
from skillkit.serialize import to_json

BARE_MARK = "|".join(map(re.escape, formats.BARE_MARKS))
# A mark that may begin thinking or a call. Text is shown only up to here.
SUSPECT = re.compile(
    rf"{formats.MARK_START}(?:{THINK.pattern}|{THINK_END.pattern}|{FRAME}|<answer>|^analysis[^ ]|"
    rf"(?P<call>(?:{formats.FENCE}\s{{0,20}})?(?:{OPENER.pattern}|{CLOSER.pattern}|{UNMARKED}"
    rf"|{BARE_MARK}|(?P<tag>{formats.OTHER_TAG}))))",
    re.M,
)
# An ending that may be the start of such a mark, once more text has come.
UNDECIDED = re.compile(
    r"<[^<>\n]{0,200}+\Z|[<\[{｛◁⟦✿`].{0,80}+\Z|^>++[\w.-]*+\n?\Z"
    r"|(?:^ ?|(?<=>))[\w.:=-]++\n?(?:[<\[].{0,20}+)?\Z",
    re.M | re.S | re.A,
)
BEGINNINGS = {mark[:end] for mark in formats.BARE_MARKS for end in range(1, len(mark))}


class StreamReader:
    """Feed it each chunk of one reply, then ask for the response."""

    def __init__(self, names: Collection[str]) -> None:
        self.names, self.filter = names, TextFilter(names)
        self.head: Json = {}
        self.deltas: list[Json] = []
        self.finish_reason = "interrupted"  # until the server says otherwise
        self.size = 0

    def feed(self, chunk: Json) -> str:
        """Take in one chunk, and return the text that is now safe to show."""
        self.head |= {key: value for key, value in chunk.items() if value and key != "progress"}
        choice = first(chunk.get("choices"))
        self.finish_reason = string(choice.get("finish_reason")) or self.finish_reason
        delta = first(choice.get("delta"))
        if not self.deltas and not delta:  # a server that can't stream sends its whole message
            delta = first(choice.get("message"))
        self.deltas.append(delta)
        text = split_content(delta.get("content") or "")[0]
        self.size += len(text) or 1
        check_size(self.size)
        return self.filter.feed(text) if text else ""

    def response(self) -> Json:
        """The response as if it had not been streamed."""
        message: Json = {"role": "assistant"}
        fragments: list[Json] = []
        for delta in self.deltas:
            message |= echo_of(delta)
            legacy = [{"function": function} for function in objects(delta.get("function_call"))]
            fragments += objects(delta.get("tool_calls")) or legacy
        for name in (*REASONING_FIELDS, "refusal"):
            if pieces := [d[name] for d in self.deltas if isinstance(d.get(name), str)]:
                message[name] = join(pieces)
        for name in message.keys() & REASONING_BLOCKS:
            message[name] = join_blocks([p for d in self.deltas for p in objects(d.get(name))])
        parts = [split_content(delta["content"]) for delta in self.deltas if delta.get("content")]
        text, thinking = join(part[0] for part in parts), join(part[1] for part in parts)
        message["content"] = text or None
        if thinking:
            thought = {"type": "thinking", "thinking": thinking}
            message["content"] = [thought, {"type": "text", "text": text}]
        if fragments:
            finished = self.finish_reason.lower() in FINISHED
            message["tool_calls"] = join_calls(fragments, self.names, finished)
        choice = {"index": 0, "message": message, "finish_reason": self.finish_reason}
        return self.head | {"object": "chat.completion", "choices": [choice]}


class TextFilter:
    """Lets words through until something may be a call: only the whole reply can tell if it is."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.held = "\n"  # the last character that was shown, then what has not been
        self.started = self.thinking = self.closed = False

    def feed(self, piece: str) -> str:
        if self.closed or (text := self._past_thinking(self.held + piece)) is None:
            return ""
        suspect = next(filter(self._matters, SUSPECT.finditer(text, 1)), None)
        undecided = UNDECIDED.search(text, max(1, len(text) - 220))
        stops = [mark.start() for mark in (suspect, undecided) if mark]
        stops += [len(text) - n for n in range(1, min(20, len(text))) if text[-n:] in BEGINNINGS]
        shown = text[1 : min(stops, default=None)].rstrip()
        self.held = text[len(shown) :]
        self.closed = bool(suspect) or len(self.held) > 1000
        self.started |= bool(shown)
        return shown

    def _past_thinking(self, text: str) -> str | None:
        """The text after the thinking that opens the reply, or None while that goes on."""
        if not self.started and not self.thinking:
            text = "\n" + text.lstrip()
            self.thinking = bool(THINK.match(text, 1))
        if not self.thinking:
            return text
        if not (closed := THINK_END.search(text)):
            self.held = text[-40:]  # enough for a marker that is split between pieces
            return None
        self.thinking = False
        return "\n" + text[closed.end() :].lstrip()

    def _matters(self, mark: re.Match[str]) -> bool:
        if mark["name"]:
            return bare_name(mark["name"], self.names) in self.names
        if mark["tag"] and not may_open_call(mark["tag"], self.names):
            return False
        return bool(self.names) or not mark["call"]


def join_blocks(sent: list[Json]) -> list[Json]:
    """Reasoning blocks, each whole again: a signature covers the whole text."""
    blocks: dict[str, list[Json]] = {}
    for piece in sent:
        key = repr((piece.get("type"), piece.get("index"), piece.get("data")))
        blocks.setdefault(key, []).append(piece)
    joined = []
    for pieces in blocks.values():
        filled = {key: value for piece in pieces for key, value in piece.items() if value}
        block = pieces[0] | filled
        for name in block.keys() & {"text", "summary", "thinking"}:
            block[name] = "".join(string(piece.get(name)) for piece in pieces)
        joined.append(block)
    return joined


@dataclass
class PartialCall:
    """A call that is still arriving."""

    id: str = ""
    name: str = ""
    times_named: int = 0
    pieces: list[str] = field(default_factory=list)
    echo: Json = field(default_factory=dict)


def join_calls(fragments: list[Json], names: Collection[str], finished: bool) -> list[Json]:
    """The `tool_calls` that a response would have had, had it not been streamed."""
    calls: list[PartialCall] = []
    # By (index, id). A fragment that lacks one of the two belongs to the latest call that fits.
    known: dict[tuple[str, str], PartialCall] = {}
    for fragment in fragments:
        function = first(fragment.get("function"))
        index, id_ = str(fragment.get("index")), string(fragment.get("id"))
        name, sent = string(function.get("name")), function.get("arguments")
        piece = sent if isinstance(sent, str) else "" if sent is None else json.dumps(sent)
        call = known.get((index, id_)) or known.get((index, ""))
        if call is None or starts_another(call, id_, name, piece, names):
            calls.append(call := PartialCall())
        known[index, id_] = known[index, ""] = known["None", id_] = known["None", ""] = call
        call.id = call.id or id_
        call.name = name if name.startswith(call.name) else (call.name + name)[:256]
        call.times_named += bool(name)
        call.pieces += [piece] if piece else []
        call.echo |= echo_of(fragment)

    named: list[PartialCall] = []
    for call in calls:
        if named and not call.name:  # only its index was new
            named[-1].pieces += call.pieces
            named[-1].echo |= call.echo
        else:
            named.append(call)
    return [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": text}}
        | call.echo
        for call in named
        for text in arguments_of(call, finished)
    ]


def join(pieces: Iterable[str]) -> str:
    """A server that counts in UTF-16 may split an emoji between two pieces."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def starts_another(
    call: PartialCall, id_: str, name: str, piece: str, names: Collection[str]
) -> bool:
    """Whether a fragment begins a new call, although it has the index of `call`."""
    if not name or not call.name:
        return False
    new_id = id_ not in ("", call.id)
    if name == call.name:
        closed = bool(call.pieces) and call.pieces[-1].rstrip().endswith("}")
        if not (new_id and closed and piece.lstrip()[:1] in ("", "{")):
            return False
        return len(call.pieces) == 1 or piece != "".join(call.pieces)  # or it repeats the pieces
    if call.pieces:
        return True
    return call.name + name not in names and (new_id or (call.name in names and name in names))


def arguments_of(call: PartialCall, finished: bool) -> list[str]:
    """The text of a partial call's arguments; several if it proves to be several calls."""
    joined = join(call.pieces)
    if len(call.pieces) < 2:
        return [joined]
    try:
        values = read_values(Cursor(joined))
    except Unreadable:
        # Some servers send all that there is so far in each piece, or in the last one.
        *earlier, last = call.pieces
        growing = all(after.startswith(before) for before, after in pairwise(call.pieces))
        return [last if finished and (growing or last.startswith("".join(earlier))) else joined]
    # Under one id, an object that only adds to the one before may be a fuller copy of it.
    wholes = [value.items() for value in values if isinstance(value, dict) and value]
    grows = call.id and any(before <= after for before, after in pairwise(wholes))
    if len(values) == len(wholes) == call.times_named > 1 and not grows:
        return list(dict.fromkeys(to_json(value) for value in values))
    return [joined]
