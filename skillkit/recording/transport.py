"""An HTTP transport that answers from the recording, and adds to it while it is being made."""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Protocol

import httpx2

from skillkit.errors import ModelError
from skillkit.read.http_reply import events, is_last_chunk, is_reply, is_stream
from skillkit.read.reply import first, objects
from skillkit.record import Json
from skillkit.recording import file, older

NONE_NAMED = (
    "This notebook names no recording, and no live request is made while it is checked. "
    'Add skillkit.replay("recordings/NAME.json") to it, then run `skillkit record` on it.'
)


class Source(Protocol):
    """What a recording has to know about the model that is asked."""

    @property
    def identity(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def revision(self) -> str: ...
    @property
    def recording_first(self) -> bool: ...
    def hide_keys(self, text: str) -> str: ...


class RecordingTransport(httpx2.BaseTransport):
    """Answers from the current recording when it can, and passes the rest on to `live`."""

    def __init__(self, live: httpx2.BaseTransport, source: Callable[[], Source]) -> None:
        self.live, self.source, self.mode = live, source, file.mode()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        recording = file.current
        if self.mode == "off" or (self.mode in ("on", "first") and not recording):
            return self.live.handle_request(request)
        if not recording:
            raise ModelError(NONE_NAMED)
        source, body = self.source(), _body(request)
        key = file.digest(source.identity, request.url.path.rpartition("/")[2], body)
        # A question about the server, such as the size of Ollama's window, may go unanswered.
        is_optional = request.method != "POST" or request.url.path.endswith("/api/generate")
        may_be_older = is_optional or key not in recording.replies
        if may_be_older and (response := self._from_older(recording, body, is_optional)):
            return response
        recording.note(**{"tried" if is_optional else "used": [key]})
        reply = recording.replies.get(key)
        if self.mode == "record" and (reply is None or _is_stale(reply, source)):
            with _while_recording():
                return self._record(request, recording, key)
        if reply is not None:
            return _play(reply)
        if self.mode == "only":
            raise ModelError(
                f"{recording.path.name} has no reply of {source.label} to this request "
                f"({_question(body, source)!r}), and no live request is made while a notebook is "
                "checked. Run `skillkit record` on the notebook."
            )
        return self.live.handle_request(request)

    def _from_older(
        self, recording: file.Recording, body: Json, is_optional: bool
    ) -> httpx2.Response | None:
        """The reply that is filed under another form of this request, if there is one."""
        source = self.source()
        key = older.from_its_own_model(recording, body) if source.recording_first else ""
        key = key or older.from_version_0_2(recording, source.identity)
        if not key or (self.mode == "record" and _is_stale(recording.replies[key], source)):
            return None
        if is_optional:
            raise ModelError("The server is not asked, since the reply is in the recording.")
        recording.note(used=[key])
        return _play(recording.replies[key], {older.HEADER: key})

    def _record(self, request: httpx2.Request, into: file.Recording, key: str) -> httpx2.Response:
        source = self.source()
        with closing(self.live.handle_request(request)) as response:
            response.request = request
            response.read()
        if not (content := _worth_keeping(response, source)):
            return response
        about = {"model": source.identity, "asked": _question(_body(request), source)}
        about |= {"revision": source.revision} if source.revision else {}
        reply = {**about, file.AS_SENT: True, **content}
        with into.changing() as replies:
            # If another process has just recorded this request, its notebook shows that reply.
            if key not in replies or "status" in replies[key] or _is_stale(replies[key], source):
                replies[key] = reply
        return _play(replies[key])  # so the notebook shows now what it will show when replayed


_lock = threading.Lock()
_in_progress: list[Any] = []  # for each request that is being recorded, the notebook's stderr


@contextmanager
def _while_recording() -> Iterator[None]:
    """Send stderr to the terminal, so that a download's progress is not saved in a cell."""
    with _lock:
        _in_progress.append(_in_progress[0] if _in_progress else sys.stderr)
        sys.stderr = sys.__stderr__
    try:
        yield
    finally:
        with _lock:
            stderr = _in_progress.pop()
            if not _in_progress:
                sys.stderr = stderr


def wait_for_threads() -> None:
    """Let a widget's thread finish its requests before `skillkit record` ends the kernel."""
    quiet = 0
    while quiet < 10:
        time.sleep(0.03)
        quiet = 0 if _in_progress else quiet + 1


def _body(request: httpx2.Request) -> Json:
    is_json = "json" in request.headers.get("content-type", "")
    return dict(json.loads(request.read() or "{}")) if is_json else {}


def _question(body: Json, source: Source) -> str:
    """The start of the user's last message, which helps a person to find a reply in the file."""
    messages = objects(body.get("messages") or body.get("input"))
    asked = first([message for message in reversed(messages) if message.get("role") == "user"])
    return source.hide_keys(str(asked.get("content", "")))[:80]


def _is_stale(reply: Json, source: Source) -> bool:
    if source.revision:
        return reply.get("revision") != source.revision
    return "status" in reply  # some servers say 400 to a wrong key, so a refusal is asked again


def _worth_keeping(response: httpx2.Response, source: Source) -> Json | None:
    """A reply, or a refusal of this very request. A temporary failure is not kept."""
    streamed = response.is_success and is_stream(response)
    try:
        data = [json.loads(event) for event in events(response)] if streamed else response.json()
        data = json.loads(source.hide_keys(json.dumps(data)))  # a server or a model may repeat one
    except ValueError:
        return None
    if streamed:
        return _pack(data)
    if response.status_code in (400, 422):
        return {"status": response.status_code, "response": data}
    whole = response.request.url.path.endswith("completions")
    return {"response": data} if response.is_success and is_reply(data, whole) else None


def _pack(chunks: list[Json]) -> Json | None:
    """Keep a finished stream, with the fields that all its chunks repeat written once."""
    if not all(is_reply(chunk, whole=False) for chunk in chunks):
        return None
    if not any(map(is_last_chunk, chunks)):
        return None
    chunks = [c for c in chunks if c.get("choices") or "progress" not in c or "inside" in c]
    shared = {k: v for k, v in chunks[0].items() if all(k in c and c[k] == v for c in chunks)}
    rest = [{k: v for k, v in chunk.items() if k not in shared} for chunk in chunks]
    return {"in_every_chunk": shared, "chunks": rest}


def _play(reply: Json, headers: Json | None = None) -> httpx2.Response:
    mark = {"recorded": True}
    if "chunks" in reply:
        chunks = [json.dumps(reply["in_every_chunk"] | chunk | mark) for chunk in reply["chunks"]]
        kind, text = "text/event-stream", "".join(f"data: {c}\n\n" for c in [*chunks, "[DONE]"])
    else:
        data = reply["response"]
        kind, text = "application/json", json.dumps(data if "status" in reply else data | mark)
    headers = {"content-type": kind, **(headers or {})}
    return httpx2.Response(reply.get("status", 200), headers=headers, text=text)
