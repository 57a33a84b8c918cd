"""Set up the openai SDK, and carry its requests to a server within limits of time and size."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache, cached_property
from urllib.parse import parse_qsl

import httpx2
import openai

from skillkit.ask import failures, responses
from skillkit.ask.endpoint import NOWHERE, Endpoint
from skillkit.ask.hang_up import hang_up_on_stop
from skillkit.env import proxy_for
from skillkit.errors import ModelError
from skillkit.read.calls import MAX_CALLS
from skillkit.read.http_reply import MAX_REPLY_BYTES, as_chunk, encode, events, is_stream
from skillkit.record import Json
from skillkit.recording import older
from skillkit.recording.transport import RecordingTransport

SILENT_SECONDS = 600  # a model that thinks, or runs on a CPU, says nothing for minutes
MAX_REPLY_SECONDS = 1800
MAX_RETRY_WAIT = 5  # seconds; a server that asks for more is reported, not waited for


def make_client(
    resolver: Callable[[], Endpoint], timeout: float | None, transport: httpx2.BaseTransport | None
) -> openai.OpenAI:
    endpoint = resolver()
    key = endpoint.key or "none"  # given none, the SDK would send OPENAI_API_KEY to any URL
    query = dict(parse_qsl(endpoint.query))
    azure = {"api-key": key} if "api-version" in query else {}
    seconds = timeout or SILENT_SECONDS
    return openai.OpenAI(
        base_url=endpoint.url,
        api_key=key,
        admin_api_key=key,
        default_headers={"Authorization": f"Bearer {key}", **azure},
        default_query=query,
        timeout=httpx2.Timeout(seconds, connect=min(seconds, 5)),
        max_retries=0 if transport or endpoint.built_in else 2,
        # This client follows no redirect, so a request goes to the endpoint or nowhere.
        http_client=httpx2.Client(
            transport=transport or RecordingTransport(_live(endpoint), resolver),
            event_hooks={"request": [_header_filter(endpoint), hang_up_on_stop]},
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
        from skillkit import local  # an optional extra

        return local.transport(endpoint.name)
    return Network(endpoint)


@contextmanager
def post(
    client: openai.OpenAI, endpoint: Endpoint, route: str, body: Json
) -> Iterator[httpx2.Response]:
    """Send a request, and yield the response whatever its status."""
    url, stream = f"{client.base_url}{route}", bool(body.get("stream"))
    try:
        try:
            response = client.post(
                url, content=encode(body), cast_to=httpx2.Response, stream=stream
            )
        except openai.APIStatusError as error:
            response = error.response
        with closing(response):
            yield response
    except (openai.APIConnectionError, httpx2.RequestError) as error:
        raise failures.unreachable(endpoint, error) from None


def read_replies(response: httpx2.Response, body: Json, endpoint: Endpoint) -> Iterator[Json]:
    """What the server sent, in the form of Chat Completions. A failure is raised."""
    status, model, start = response.status_code, endpoint.identity, 0
    is_chat = not response.url.path.endswith("/responses") or older.HEADER in response.headers
    try:
        if body.get("stream") and response.is_success and is_stream(response):
            chunks = (failures.checked(data, status, endpoint) for data in events(response))
            yield from chunks if is_chat else responses.chunks(chunks, body, model)
            return
        needs = "choices" if is_chat else "output"
        reply = failures.checked(response.read(), status, endpoint, needs)
        reply = reply if is_chat else responses.response_to_chat(reply, body, model)
    except failures.MalformedCall as malformed:
        reply, start = malformed.as_response(body), MAX_CALLS  # after any that were streamed
    yield as_chunk(reply, start) if body.get("stream") else reply  # some servers can't stream


class Network(httpx2.BaseTransport):
    """Sends requests over the shared connections, and limits what comes back."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    @cached_property
    def proxy(self) -> str | None:  # not looked up for a replay, which must not depend on .env
        return proxy_for(self.endpoint.url)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        endpoint = self.endpoint
        if endpoint.url == NOWHERE:
            raise ModelError(f"Set SKILLKIT_BASE_URL to the server of {endpoint.name}.")
        if not endpoint.key and endpoint.hosted:
            variable = (endpoint.provider.keys or ["SKILLKIT_API_KEY"])[0]
            raise ModelError(f"{endpoint.label} needs a key. Put {variable}=... in .env.")
        try:
            response = _connections(self.proxy, os.getpid()).handle_request(request)
        except httpx2.ReadTimeout:  # the SDK would wait, and pay, twice more
            raise ModelError(
                f"{endpoint.host} said nothing for {request.extensions['timeout']['read']:g} s."
                " Try again, or allow longer with Model(timeout=...)."
            ) from None
        headers = response.headers.copy()
        headers.pop("content-encoding", None)  # the limit is on the unpacked reply
        if response.is_error and _asks_for_a_long_wait(headers):
            headers["x-should-retry"] = "false"
        return httpx2.Response(response.status_code, headers=headers, stream=_Limited(response))


class _Limited(httpx2.SyncByteStream):
    def __init__(self, response: httpx2.Response) -> None:
        self.response = response

    def __iter__(self) -> Iterator[bytes]:
        size, deadline = 0, time.monotonic() + MAX_REPLY_SECONDS
        for piece in self.response.iter_bytes():
            size += len(piece)
            if size > MAX_REPLY_BYTES or time.monotonic() > deadline:
                raise ModelError(
                    f"The reply went on past {MAX_REPLY_BYTES >> 20} MB or "
                    f"{MAX_REPLY_SECONDS // 60} minutes. Set a limit with Model(max_tokens=...)."
                )
            yield piece

    def close(self) -> None:
        self.response.close()


@cache
def _connections(proxy: str | None, process: int) -> httpx2.HTTPTransport:
    """All models share one pool, so a new Model reuses a connection. A forked process can't."""
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=20)
    try:
        return httpx2.HTTPTransport(proxy=proxy, limits=limits)
    except ImportError, ValueError, httpx2.InvalidURL:
        raise ModelError(
            "Can't use the proxy in HTTPS_PROXY or ALL_PROXY. Give an http:// one, "
            "or install socksio for a socks5:// one."
        ) from None


def _asks_for_a_long_wait(headers: httpx2.Headers) -> bool:
    try:
        seconds = float(headers.get("retry-after", 0))
        return max(seconds, float(headers.get("retry-after-ms", 0)) / 1000) > MAX_RETRY_WAIT
    except ValueError:  # a date
        return True
