"""Let a stop close an HTTP request, even one to which the server has not sent a byte yet."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import httpcore2
import httpx2

from skillkit.workers import POLL_SECONDS, raise_if_stopped


def hang_up_on_stop(request: httpx2.Request) -> None:
    """A client's hook for requests. The client closes a connection whose reading raised."""
    raise_if_stopped()
    request.extensions["trace"] = _watch_new_connection


def _watch_new_connection(event: str, info: dict[str, Any]) -> None:
    if event.endswith((".connect_tcp.complete", ".start_tls.complete")):
        stream = info["return_value"]
        stream.read = partial(_read, stream.read)


def _read(read: Callable[[int, float], bytes], size: int, timeout: float | None = None) -> bytes:
    """Many short waits in place of one long one."""
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    while True:
        raise_if_stopped()
        try:
            return read(size, POLL_SECONDS)
        except httpcore2.ReadTimeout:
            if time.monotonic() >= deadline:
                raise
