"""Set up the openai SDK: which transport answers, and how a request is sent through it."""

import json
import os
from collections.abc import Callable

import httpx2
import openai
import pydantic_core

from skillkit.ask import recordings
from skillkit.ask.endpoint import Endpoint
from skillkit.ask.network import Network, is_loopback
from skillkit.ask.playback import answer
from skillkit.errors import DefinitionError, ModelError
from skillkit.record import Json

NETWORK_ERRORS = (openai.APIConnectionError, httpx2.RequestError)


def make_client(
    endpoint_now: Callable[[], Endpoint],
    mode: str,
    timeout: float | None,
    transport: httpx2.BaseTransport | None,
) -> openai.OpenAI:
    endpoint = endpoint_now()
    key = endpoint.key or "none"  # given none, the SDK would send OPENAI_API_KEY to any URL
    seconds = timeout or (600 if is_loopback(endpoint.url) else 120)  # a model on a CPU is slow
    return openai.OpenAI(
        base_url=endpoint.url,
        api_key=key,
        admin_api_key=key,
        default_headers={"Authorization": f"Bearer {key}"},
        timeout=httpx2.Timeout(seconds, connect=min(seconds, 5)),
        max_retries=0 if transport or endpoint.built_in else 2,
        # This client follows no redirect, so a request goes to the endpoint or nowhere.
        http_client=httpx2.Client(
            transport=transport or Switch(endpoint_now, mode, _live(endpoint)),
            event_hooks={"request": [_header_filter(endpoint)]},
            trust_env=False,
        ),
    )


def _header_filter(endpoint: Endpoint) -> Callable[[httpx2.Request], None]:
    """The SDK adds headers from OPENAI_* variables to any request. They are for OpenAI alone."""
    unwanted: tuple[bytes, ...] = ()
    if endpoint.host != "api.openai.com":
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").lower().splitlines()
        names = {line.partition(":")[0].strip() for line in lines if ":" in line}
        names -= {"", "authorization", "content-type"}
        unwanted += (b"openai-", *(name.encode() for name in names))

    def remove(request: httpx2.Request) -> None:
        for name, _ in request.headers.raw:
            if name.lower().startswith(unwanted):
                request.headers.pop(name.decode(), None)

    return remove


def _live(endpoint: Endpoint) -> httpx2.BaseTransport:
    if endpoint.built_in:
        from skillkit import local

        return local.transport(endpoint.name)
    return Network(endpoint)


def post(client: openai.OpenAI, body: Json, stream: bool) -> httpx2.Response:
    """Send ready-made JSON, which costs far less than having the SDK walk through every schema."""
    try:
        content = pydantic_core.to_json(body, inf_nan_mode="null")
    except pydantic_core.PydanticSerializationError:
        try:  # half of a surrogate pair, as in a file's name, can't be sent as UTF-8
            content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        except (TypeError, ValueError) as error:
            raise DefinitionError(f"The request is not JSON: {error}.") from None
    url = f"{client.base_url}chat/completions"
    try:
        return client.post(url, content=content, cast_to=httpx2.Response, stream=stream)
    except openai.APIStatusError as error:
        return error.response


class Switch(httpx2.BaseTransport):
    """Answers from the notebook's recording when it can, and from the live model otherwise."""

    def __init__(
        self, endpoint_now: Callable[[], Endpoint], mode: str, live: httpx2.BaseTransport
    ) -> None:
        self.endpoint_now, self.mode, self.live = endpoint_now, mode, live

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        if self.mode == "off" or (self.mode == "on" and not recordings.current):
            return self.live.handle_request(request)
        if not recordings.current:
            raise ModelError(recordings.NONE_NAMED)
        return answer(request, recordings.current, self.endpoint_now(), self.mode, self.live)
