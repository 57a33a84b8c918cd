"""HTTP bodies: encode a request, split a stream, and notice an error that came with status 200."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from skillkit.errors import DefinitionError
from skillkit.read.reply import first, objects
from skillkit.record import Json
from skillkit.serialize import to_json

if TYPE_CHECKING:
    import httpx2

MAX_REPLY_BYTES = 32 * 2**20
FAILED = ("error", "failed", "response.failed")
LAST_EVENTS = ("response.completed", "response.incomplete")  # of a stream of the Responses API
# A transport gets only bytes. This shows it the request before it was adapted to a provider.
EARLIER_FORMS: ContextVar[Callable[[], list[Json]]] = ContextVar("earlier_forms", default=list)


@contextmanager
def on_behalf_of(forms: Callable[[], list[Json]]) -> Iterator[None]:
    """Say which request the HTTP traffic inside this block is for."""
    token = EARLIER_FORMS.set(forms)
    try:
        yield
    finally:
        EARLIER_FORMS.reset(token)


def encode(body: Json) -> bytes:
    """Ready-made JSON costs far less than having the SDK walk through every schema."""
    import pydantic_core  # like the SDK, it is not needed before the first request

    try:
        return pydantic_core.to_json(body, inf_nan_mode="null")
    except pydantic_core.PydanticSerializationError:
        try:  # half of a surrogate pair, as in a file's name, can't be sent as UTF-8
            return to_json(body).encode(errors="replace")
        except (TypeError, ValueError) as error:
            raise DefinitionError(f"The request is not JSON: {error}.") from None


def is_stream(response: httpx2.Response) -> bool:
    return "text/event-stream" in response.headers.get("content-type", "").lower()


def events(response: httpx2.Response) -> Iterator[str]:
    """The data of each server-sent event."""
    import httpx2  # it is loaded with the SDK, at the first request

    for event in httpx2.EventSource(response, max_event_size=MAX_REPLY_BYTES):
        if event.data.strip() == "[DONE]":
            return
        if event.data.strip() and event.event != "ping":
            yield event.data


def is_reply(data: Any, whole: bool) -> bool:
    """Whether this is a `whole` chat completion, or else any other data that reports no failure."""
    if not isinstance(data, dict) or _reports_failure(data):
        return False
    if not (choices := data.get("choices")):
        return not whole
    return isinstance(choices, list) and all(
        isinstance(choice, dict) and choice.get("finish_reason") != "error" for choice in choices
    )


def _reports_failure(data: Json) -> bool:
    minimax_code = first(data.get("base_resp")).get("status_code")
    if data.get("error") or minimax_code:
        return True
    if any(data.get(key) in FAILED for key in ("object", "type", "status")):
        return True
    code = data.get("code") or data.get("error_code")
    has_words = data.keys() & {"message", "msg", "error_msg"}
    return bool(has_words) and not data.get("choices") and code not in (None, "0", 200, "200")


def is_last_chunk(chunk: Json) -> bool:
    """Whether the model finished its reply with this chunk."""
    finished = any(choice.get("finish_reason") for choice in objects(chunk.get("choices")))
    return finished or chunk.get("type") in LAST_EVENTS


def as_chunk(response: Json, start: int = 0) -> Json:
    """A whole response as the last chunk of a stream, with its calls numbered from `start`."""
    choice = first(response["choices"])
    delta = dict(first(choice.get("message")))
    if calls := objects(delta.get("tool_calls")):
        delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(calls, start)]
    finish_reason = choice.get("finish_reason") or "stop"
    return response | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}
