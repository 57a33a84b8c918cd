"""Answer an HTTP request from a recording, and add to the recording while it is being made."""

import hashlib
import json
import re
import time
from contextlib import closing
from functools import reduce
from typing import Any

import httpx2

from skillkit.ask.endpoint import Endpoint, hide_key, read_settings
from skillkit.ask.failures import is_reply
from skillkit.ask.network import events, is_stream
from skillkit.ask.recordings import Recording
from skillkit.errors import ModelError
from skillkit.record import Json

CALL_ID = re.compile(r'"(id|tool_call_id)": "((?:[^"\\]|\\.)*)"')
PORT = re.compile(r"(localhost|127\.0\.0\.1|\[::1\]):\d+")

_waiting: list[httpx2.Request] = []  # requests that are being recorded now


def answer(
    request: httpx2.Request,
    recording: Recording,
    endpoint: Endpoint,
    mode: str,
    live: httpx2.BaseTransport,
) -> httpx2.Response:
    is_json = "json" in request.headers.get("content-type", "")
    body = json.loads(request.read() or "{}") if is_json else {}
    key = digest(endpoint.identity, request.url.path.rpartition("/")[2], body)
    recording.note_use(key)
    reply = recording.replies.get(key)
    if mode == "record" and (reply is None or _is_stale(reply, endpoint)):
        _waiting.append(request)
        try:
            with closing(live.handle_request(request)) as response:
                response.request = request
                response.read()
            if not (content := _worth_keeping(response, endpoint)):
                return response
            about = {"model": endpoint.identity, "asked": _cleaned(_question(body), endpoint)[:80]}
            recording.add(key, reply := about | _revision(endpoint) | content)
        finally:
            _waiting.remove(request)
    if reply is not None:
        return _play(reply)
    if mode == "only":
        asked = hide_key(_question(body), endpoint.key)[:80]
        raise ModelError(
            f"{recording.path.name} has no reply of {endpoint.label} to this request "
            f"({asked!r}), and no live request is made while a notebook is "
            "checked. Run `skillkit record` on the notebook."
        )
    return live.handle_request(request)


def wait_for_threads() -> None:
    """Let a widget's thread finish its requests before `skillkit record` ends the kernel."""
    quiet = 0
    while quiet < 10:
        time.sleep(0.03)
        quiet = 0 if _waiting else quiet + 1


def digest(model: str, route: str, body: Json) -> str:
    """The same for the same request, whichever call ids and local ports this run has."""
    numbers: dict[str, int] = {}

    def number(match: re.Match[str]) -> str:
        return f'"{match[1]}": {numbers.setdefault(match[2], len(numbers))}'

    messages = CALL_ID.sub(number, json.dumps(body.get("messages"), sort_keys=True))
    rest = json.dumps([model, route, body | {"messages": None}], sort_keys=True)
    return hashlib.sha256(PORT.sub(r"\1", messages + rest).encode()).hexdigest()[:20]


def _revision(endpoint: Endpoint) -> Json:
    if not endpoint.built_in:
        return {}
    from skillkit import local

    return {"revision": local.REVISION}


def _is_stale(reply: Json, endpoint: Endpoint) -> bool:
    if endpoint.built_in:
        return not _revision(endpoint).items() <= reply.items()
    return "status" in reply  # some servers say 400 to a wrong key, so a refusal is asked again


def _question(body: Json) -> str:
    users = [each for each in body.get("messages") or () if each.get("role") == "user"]
    return str(users[-1].get("content")) if users else ""


def _cleaned(data: Any, endpoint: Endpoint) -> Any:
    """The same data without any key that we know of, in case a server or a model repeats one."""
    keys = [value for name, value in read_settings().items() if name.endswith("_API_KEY")]
    return json.loads(reduce(hide_key, [endpoint.key, *keys], json.dumps(data)))


def _worth_keeping(response: httpx2.Response, endpoint: Endpoint) -> Json | None:
    """A reply, or a refusal of this very request. A passing failure is not kept."""
    try:
        if response.is_success and is_stream(response):
            return _pack(_cleaned([json.loads(data) for data in events(response)], endpoint))
        data = _cleaned(response.json(), endpoint)
    except ValueError:
        return None
    if response.status_code in (400, 422):
        return {"status": response.status_code, "response": data}
    whole = response.request.url.path.endswith("completions")
    return {"response": data} if response.is_success and is_reply(data, whole) else None


def _pack(chunks: list[Json]) -> Json | None:
    """Keep a finished stream, with the fields that all its chunks repeat written once."""
    if not all(is_reply(chunk, whole=False) for chunk in chunks):
        return None
    if not any(each.get("finish_reason") for c in chunks for each in c.get("choices") or ()):
        return None
    shared = {k: v for k, v in chunks[0].items() if all(k in c and c[k] == v for c in chunks)}
    rest = [{k: v for k, v in chunk.items() if k not in shared} for chunk in chunks]
    return {"in_every_chunk": shared, "chunks": rest}


def _play(reply: Json) -> httpx2.Response:
    mark = {"recorded": True}
    if "chunks" in reply:
        chunks = [json.dumps(reply["in_every_chunk"] | chunk | mark) for chunk in reply["chunks"]]
        kind, text = "text/event-stream", "".join(f"data: {c}\n\n" for c in [*chunks, "[DONE]"])
    else:
        data = reply["response"]
        kind, text = "application/json", json.dumps(data if "status" in reply else data | mark)
    return httpx2.Response(reply.get("status", 200), headers={"content-type": kind}, text=text)
