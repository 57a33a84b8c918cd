"""Read a streamed reply: show its words as they come, and rebuild the whole response."""

from collections.abc import Collection

from skillkit.read.fragments import join, join_calls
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
from skillkit.read.screen import Screen
from skillkit.record import Json


class StreamReader:
    """Feed it each chunk of one reply, then ask for the response."""

    def __init__(self, names: Collection[str]) -> None:
        self.names, self.screen = names, Screen(names)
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
        return self.screen.feed(text) if text else ""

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


def join_blocks(sent: list[Json]) -> list[Json]:
    """Reasoning blocks, each whole again: a signature covers the whole text."""
    blocks: dict[str, list[Json]] = {}
    for piece in sent:
        key = repr((piece.get("type"), piece.get("index"), piece.get("data")))
        blocks.setdefault(key, []).append(piece)
    joined = []
    for pieces in blocks.values():
        block = pieces[0] | {
            key: value for piece in pieces for key, value in piece.items() if value
        }
        for name in block.keys() & {"text", "summary", "thinking"}:
            block[name] = "".join(string(piece.get(name)) for piece in pieces)
        joined.append(block)
    return joined
