"""Answer the `openai` SDK's HTTP requests from a local model, as OpenAI's API would."""

import json
import os
import queue
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import httpx2

from skillkit.download import say
from skillkit.errors import ModelError
from skillkit.legacy import response_to_legacy
from skillkit.local import tuned, weights
from skillkit.local.engine import ApiError, events, loopback_client
from skillkit.local.generate import Chunks, load
from skillkit.local.request import read_request
from skillkit.record import Json
from skillkit.serialize import digest
from skillkit.workers import raise_if_stopped

SHARED = "SKILLKIT_SHARED_MODEL"  # "KEY URL" of the server that `skillkit lab` runs for its kernels
SLOW = 200  # tokens to read; fewer are not worth a progress report


class Endpoint(httpx2.BaseTransport):
    def __init__(self, name: str, in_process: bool = False) -> None:
        self.name, self.in_process = name, in_process

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            if request.url.path.endswith("/models"):
                models = [{"id": self.name, "object": "model", "created": 0, "owned_by": "local"}]
                return httpx2.Response(200, json={"object": "list", "data": models})
            if not request.url.path.endswith("/chat/completions"):
                raise ApiError("The local model serves chat completions only.", status=404)
            return self.complete(read_json(request.read()))
        except ApiError as refusal:
            return httpx2.Response(refusal.status, json={"error": refusal.error})

    def complete(self, body: Json) -> httpx2.Response:
        chunks = self.labelled(self.generate(body), body)
        if body.get("stream"):
            headers = {"content-type": "text/event-stream"}
            return httpx2.Response(200, headers=headers, stream=EventStream(chunks, body))
        with closing(chunks):
            response = add_up([chunk for chunk in chunks if chunk["choices"]])
        is_legacy = body.get("functions")
        return httpx2.Response(200, json=response_to_legacy(response) if is_legacy else response)

    def generate(self, body: Json) -> Chunks:
        request = read_request(body)
        path = weights.locate(self.name)
        if self.in_process or SHARED not in os.environ:
            if card := tuned.read_card(path):
                yield tuned.reply(path, card, request)
            else:
                yield from on_a_thread(load(path).reply(request))
            return
        key, url = os.environ[SHARED].split()
        try:
            with loopback_client(url, key) as http:
                yield from events(http, "/chunks", body | {"model": f"local:{path}"})
        except httpx2.TransportError as error:
            raise ModelError(
                f"The model of `skillkit lab` is gone ({error}). Start it again."
            ) from None

    def labelled(self, chunks: Chunks, body: Json) -> Chunks:
        """Chunks in OpenAI's form, with no clock or chance in them: a request gets the same ids."""
        head = {"id": f"chatcmpl-{digest(body.get('messages'), 8)}", "created": 0}
        head |= {"object": "chat.completion.chunk", "model": self.name}
        role = {"role": "assistant"}
        with closing(chunks):
            for chunk in chunks:
                if progress := chunk.get("prompt_progress"):
                    yield head | {"choices": [], "progress": report(progress)}
                else:
                    [choice] = chunk["choices"]
                    delta, role = role | choice["delta"], {}
                    choice = {"finish_reason": None} | choice | {"delta": delta}
                    yield head | chunk | {"choices": [choice]}


def read_json(content: bytes) -> Json:
    try:
        return dict(json.loads(content))
    except (ValueError, TypeError, RecursionError) as error:
        raise ApiError(f"The request is not a JSON object: {error}") from None


def report(progress: Json) -> Json:
    read, total = progress["processed"] - progress["cache"], progress["total"] - progress["cache"]
    if total > SLOW and read < total:
        say(f"Reading the prompt: {read} of {total} tokens. Later questions reuse it.")
    return {"read": read, "total": total}


def on_a_thread(chunks: Chunks) -> Chunks:
    """Let the model run ahead of its reader, so that a forgotten stream holds up nobody else."""
    ready: queue.SimpleQueue[Json | Exception | None] = queue.SimpleQueue()
    unwanted = threading.Event()

    def write() -> None:
        try:
            with closing(chunks):
                while not unwanted.is_set() and (chunk := next(chunks, None)):
                    ready.put(chunk)
            ready.put(None)
        except Exception as error:
            ready.put(error)

    threading.Thread(target=write, daemon=True).start()
    try:
        while isinstance(item := ready.get(), dict):
            raise_if_stopped()
            yield item
        if item:
            raise item
    finally:
        unwanted.set()


def add_up(chunks: list[Json]) -> Json:
    """The response that a stream adds up to."""
    if not chunks or "usage" not in chunks[-1]:
        raise ApiError("The model stopped in the middle of its reply.", status=500)
    [choice] = chunks[-1]["choices"]
    text = "".join(chunk["choices"][0]["delta"].get("content", "") for chunk in chunks)
    message = choice.pop("delta") | {"role": "assistant", "content": text or None}
    for call in message.get("tool_calls", ()):
        del call["index"]
    return chunks[-1] | {"object": "chat.completion", "choices": [choice | {"message": message}]}


class EventStream(httpx2.SyncByteStream):
    """Chunks as server-sent events. Closing the response stops the model."""

    def __init__(self, chunks: Chunks, body: Json) -> None:
        self.first = next(chunks)  # here, a refusal can still become the response's status
        self.rest, self.is_legacy = chunks, bool(body.get("functions"))
        # Only a client that asks for the usage expects chunks that have no choices.
        self.takes_empty = (body.get("stream_options") or {}).get("include_usage")

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in chain([self.first], self.rest):
                if chunk.get("choices") or self.takes_empty:
                    yield as_event(response_to_legacy(chunk) if self.is_legacy else chunk)
                else:
                    yield b": reading\n\n"  # a comment, so that the client doesn't time out
        except ApiError as refusal:
            yield as_event({"error": refusal.error})
        yield b"data: [DONE]\n\n"

    def close(self) -> None:
        self.rest.close()


def as_event(chunk: Json) -> bytes:
    return f"data: {json.dumps(chunk)}\n\n".encode()
