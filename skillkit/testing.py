"""A scripted stand-in for a model, to show a fault or to test your own skills."""

import json
from collections.abc import Callable, Iterator
from itertools import count

import httpx2

from skillkit.ask.model import Model
from skillkit.record import Json

Reply = str | Json | Callable[[Json], str | Json]


def calls(*wanted: tuple[str, Json | str]) -> Json:
    """An assistant message with native calls: `calls(("add", {"a": 1}), ...)`."""
    return {
        "content": None,
        "tool_calls": [
            {"type": "function", "function": {"name": name, "arguments": _text(arguments)}}
            for name, arguments in wanted
        ],
    }


def scripted(*replies: Reply) -> Model:
    """A model that gives these replies in turn, then the last again. Runs say "scripted".

    A reply is a text, a message such as `calls(...)` makes, or a function of the request.
    """
    turns = count()

    def answer(sent: httpx2.Request) -> httpx2.Response:
        turn, request = next(turns), json.loads(sent.content)
        reply = replies[min(turn, len(replies) - 1)]
        return respond(request, reply(request) if callable(reply) else reply, turn)

    return Model("scripted", transport=httpx2.MockTransport(answer))


def respond(request: Json, reply: str | Json, turn: int = 0) -> httpx2.Response:
    """What an OpenAI-compatible server would send for `reply`, streamed if that was asked."""
    message: Json = {
        "role": "assistant",
        **({"content": reply} if isinstance(reply, str) else reply),
    }
    if message.get("tool_calls"):
        numbered = enumerate(message["tool_calls"])
        message["tool_calls"] = [{"id": f"call_{turn}_{n}", **call} for n, call in numbered]
    finish = "tool_calls" if message.get("tool_calls") else "stop"
    head = {"id": f"scripted-{turn}", "created": 0, "model": "scripted"}
    if not request.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return httpx2.Response(200, json={**head, "object": "chat.completion", "choices": [choice]})
    choices = [{"index": 0, "delta": delta} for delta in _deltas(message)]
    choices.append({"index": 0, "delta": {}, "finish_reason": finish})
    chunks = [{**head, "object": "chat.completion.chunk", "choices": [c]} for c in choices]
    body = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
    return httpx2.Response(200, text=body, headers={"Content-Type": "text/event-stream"})


def _deltas(message: Json) -> Iterator[Json]:
    yield {key: value for key, value in message.items() if key not in ("content", "tool_calls")}
    text = message.get("content") or ""
    yield from ({"content": text[start : start + 8]} for start in range(0, len(text), 8))
    for index, call in enumerate(message.get("tool_calls") or ()):
        yield {"tool_calls": [{"index": index, **call}]}


def _text(arguments: Json | str) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
