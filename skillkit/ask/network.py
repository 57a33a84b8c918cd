"""Carry a request to a server and its reply back, within limits of time and size."""

import ipaddress
import os
import ssl
import time
import urllib.request
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import urlsplit

import httpx2

from skillkit.ask.endpoint import NOWHERE, Endpoint
from skillkit.errors import ModelError

MAX_REPLY_BYTES = 32 * 2**20
MAX_REPLY_SECONDS = 1800
MAX_RETRY_WAIT = 5  # seconds; a server that asks for more is reported, not waited for
MAX_IDLE = 64


class Network(httpx2.BaseTransport):
    """Lends each request a pool of its own.

    One shared pool looks at all its connections for every request, which is slow with hundreds.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.proxy = endpoint, _proxy_for(endpoint.url)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        endpoint = self.endpoint
        if endpoint.url == NOWHERE:
            raise ModelError(f"Set SKILLKIT_BASE_URL to the server of {endpoint.name}.")
        if not endpoint.key and endpoint.hosted:
            variable = (endpoint.provider.keys or ["SKILLKIT_API_KEY"])[0]
            raise ModelError(f"{endpoint.label} needs a key. Put {variable}=... in .env.")
        idle = _idle_pools(self.proxy, os.getpid())
        try:
            pool = idle.pop()
        except IndexError:
            pool = _new_pool(self.proxy)

        def give_back() -> None:
            idle.append(pool) if len(idle) < MAX_IDLE else pool.close()

        try:
            response = pool.handle_request(request)
        except BaseException as error:
            give_back()
            if isinstance(error, httpx2.ReadTimeout):  # the SDK would wait, and pay, twice more
                raise ModelError(
                    f"{endpoint.host} said nothing for {request.extensions['timeout']['read']:g} s."
                    " Try again, or allow longer with Model(timeout=...)."
                ) from None
            raise
        headers = response.headers.copy()
        headers.pop("content-encoding", None)  # the limit is on the unpacked reply
        if response.is_error and _asks_for_a_long_wait(headers):
            headers["x-should-retry"] = "false"
        body = _Limited(response, give_back)
        return httpx2.Response(response.status_code, headers=headers, stream=body)


class _Limited(httpx2.SyncByteStream):
    def __init__(self, response: httpx2.Response, when_closed: Callable[[], None]) -> None:
        self.response, self.when_closed = response, when_closed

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
        self.when_closed()


@cache
def _idle_pools(proxy: str | None, process: int) -> list[httpx2.HTTPTransport]:
    """All models share these, so a new Model reuses an open connection. A forked process can't."""
    return []


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _new_pool(proxy: str | None) -> httpx2.HTTPTransport:
    limits = httpx2.Limits(max_keepalive_connections=2)
    try:
        return httpx2.HTTPTransport(verify=_certificates(), proxy=proxy, limits=limits)
    except (ImportError, ValueError, httpx2.InvalidURL):
        raise ModelError(
            "Can't use the proxy in HTTPS_PROXY or ALL_PROXY. Give an http:// one, "
            "or install socksio for a socks5:// one."
        ) from None


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    if is_loopback(url) or urllib.request.proxy_bypass(parts.netloc):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _asks_for_a_long_wait(headers: httpx2.Headers) -> bool:
    try:
        seconds = float(headers.get("retry-after", 0))
        return max(seconds, float(headers.get("retry-after-ms", 0)) / 1000) > MAX_RETRY_WAIT
    except ValueError:  # a date
        return True


def is_stream(response: httpx2.Response) -> bool:
    return "text/event-stream" in response.headers.get("content-type", "").lower()


def events(response: httpx2.Response) -> Iterator[str]:
    for event in httpx2.EventSource(response, max_event_size=MAX_REPLY_BYTES):
        if event.data.strip() == "[DONE]":
            return
        if event.data.strip() and event.event != "ping":
            yield event.data
