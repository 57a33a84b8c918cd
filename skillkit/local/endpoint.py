"""Answer the `openai` SDK's HTTP requests from the local engine."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain

import httpx2

from skillkit.local.engine import Refusal, engine_for
from skillkit.local.prompt_mode import as_native
from skillkit.local.reply import Chunks, reply
from skillkit.local.request import normalize
from skillkit.local.weights import locate
from skillkit.read.stream import StreamReader
from skillkit.record import Json


class Endpoint(httpx2.BaseTransport):
    def __init__(self, name: str) -> None:
        self.name = name

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            if request.url.path.endswith("/models"):
                models = [{"id": self.name, "object": "model", "created": 0, "owned_by": "local"}]
                return httpx2.Response(200, json={"object": "list", "data": models})
            if not request.url.path.endswith("/chat/completions"):
                raise Refusal("The local model serves chat completions only.", status=404)
            return self.complete(request.read())
        except Refusal as refusal:
            return httpx2.Response(refusal.status, json={"error": refusal.error})

    def complete(self, content: bytes) -> httpx2.Response:
        try:
            body = json.loads(content)
            request = normalize(body)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Refusal(f"This is not a valid chat completion request: {error!r}") from error
        chunks = self.dressed(self.generate(request), request)
        legacy = bool(body.get("functions"))
        if not request.get("stream"):
            with closing(chunks):
                response = assemble(chunks)
            return httpx2.Response(200, json=as_legacy(response) if legacy else response)
        wants_usage = request.get("stream_options", {}).get("include_usage", False)
        stream = Events(chunks, wants_usage, legacy)
        return httpx2.Response(200, headers={"content-type": "text/event-stream"}, stream=stream)

    def generate(self, request: Json) -> Chunks:
        engine = engine_for(locate(self.name))
        if self.name == "local" and "response_format" not in request:
            if native := as_native(request):
                return reply(engine, native, as_text=True)
            if request.get("tools") or request["messages"][-1]["role"] == "tool":
                return reply(engine, request)
        engine.primed_until = 0
        usage = {"stream_options": {"include_usage": True}}
        return engine.stream("/v1/chat/completions", request | usage)

    def dressed(self, chunks: Chunks, request: Json) -> Chunks:
        """Chunks in OpenAI's form, with no clock or chance in them: a request gets the same ids."""
        digest = hashlib.sha256(json.dumps(request["messages"]).encode()).hexdigest()[:8]
        head = {"id": f"chatcmpl-{digest}", "object": "chat.completion.chunk", "created": 0}
        head["model"] = self.name
        role = {"role": "assistant"}
        with closing(chunks):
            for chunk in chunks:
                for choice in chunk["choices"]:
                    delta, role = role | choice["delta"], {}
                    for call in delta.get("tool_calls", ()):
                        if "name" in call["function"]:
                            call |= {"id": f"call_{digest}{call['index']}", "type": "function"}
                    yield head | {"choices": [choice | {"delta": delta}]}
                if usage := chunk.get("usage"):
                    counts = {key: usage[key] for key in usage if key.endswith("_tokens")}
                    yield head | {"choices": [], "usage": counts}


class Events(httpx2.SyncByteStream):
    """Chunks as server-sent events. Closing the response stops the model."""

    def __init__(self, chunks: Chunks, wants_usage: bool, legacy: bool) -> None:
        self.first = next(chunks)  # here, a refusal can still become the response's status
        self.rest, self.wants_usage, self.legacy = chunks, wants_usage, legacy

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in chain([self.first], self.rest):
                if chunk["choices"] or self.wants_usage:
                    spelled = as_legacy(chunk) if self.legacy else chunk
                    yield f"data: {json.dumps(spelled)}\n\n".encode()
        except Refusal as refusal:
            yield f"data: {json.dumps({'error': refusal.error})}\n\n".encode()
        yield b"data: [DONE]\n\n"

    def close(self) -> None:
        self.rest.close()


def assemble(chunks: Iterable[Json]) -> Json:
    """The response that a stream adds up to."""
    reader = StreamReader(names=())
    for chunk in chunks:
        reader.feed(chunk)
    return reader.response()


def as_legacy(response: Json) -> Json:
    """Respell a response or a chunk for a request that came with `functions`."""
    for choice in response["choices"]:
        message = choice.get("message") or choice["delta"]
        if calls := message.pop("tool_calls", None):
            message["function_call"] = calls[0]["function"]
        if choice["finish_reason"] == "tool_calls":
            choice["finish_reason"] = "function_call"
    return response
