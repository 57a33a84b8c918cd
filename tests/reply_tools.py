"""Build the responses and streams that the reader's tests feed to it."""

from skillkit.read.reply import read_reply
from skillkit.read.stream import StreamReader

NAMES = ["book", "clock", "find_train"]


def response(finish="stop", **message):
    return {"choices": [{"message": {"role": "assistant", **message}, "finish_reason": finish}]}


def entry(name=None, arguments=None, **fields):
    return {"function": {"name": name, "arguments": arguments}, **fields}


def read(text, finish="stop"):
    return read_reply(response(finish, content=text), NAMES)


def stream(deltas, finish="stop", names=NAMES):
    """(the reply, the text that was shown on the way)"""
    reader = StreamReader(names)
    shown = "".join(reader.feed({"choices": [{"delta": delta}]}) for delta in deltas)
    reader.feed({"choices": [{"delta": {}, "finish_reason": finish}]})
    return read_reply(reader.response(), names), shown


def runnable(reply):
    return [(call.name, call.arguments) for call in reply.calls if not call.error]
