"""Run one function off the caller's thread, so that it can be given up on."""

import contextvars
import inspect
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor, Future, wait
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from skillkit.record import new_id

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

T = TypeVar("T")
PAUSE = 0.1  # seconds; short waits let a stop, and Ctrl-C on Windows, get through
MAX_YIELDS = 1000
TOO_MANY_YIELDS = f"(stopped after {MAX_YIELDS} items)"
# An async skill that calls `Agent.run` holds up its loop, so the inner run's skills get another.
_nesting = contextvars.ContextVar("nesting", default=0)


class GaveUp(Exception):
    """The function was still running when its time was up or the run was stopped."""


def run_bounded(
    function: Callable[[], Any],
    timeout: float,
    stop: threading.Event,
    pool: Executor | None = None,
    loop: "AbstractEventLoop | None" = None,
) -> Any:
    """The function's result, be it plain, async or a generator; or GaveUp."""
    deadline = time.monotonic() + timeout
    if pool:
        return _wait(pool.submit(_call_elsewhere, function, new_id()), deadline, stop)
    result = _wait(in_thread(lambda: _collect(function())), deadline, stop)
    if not _is_async(result):
        return result
    import asyncio

    try:
        home = loop or _background_loop(_nesting.get())
        running = asyncio.run_coroutine_threadsafe(_finish(result), home)
        return _wait(running, deadline, stop)
    except GaveUp:
        if loop is None:
            _leave_loop_if_blocked()
        raise


def in_thread(function: Callable[[], T]) -> Future[T]:
    """Start `function` on a daemon thread: unlike a pool's, a hung one doesn't block exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return future


def _wait(future: Future[T], deadline: float, stop: threading.Event) -> T:
    try:
        while not wait([future], timeout=min(PAUSE, deadline - time.monotonic())).done:
            if stop.is_set() or time.monotonic() >= deadline:
                raise GaveUp
        return future.result()
    finally:
        future.cancel()


def _is_async(result: Any) -> bool:
    return inspect.isawaitable(result) or isinstance(result, AsyncIterator)


def _collect(result: Any) -> Any:
    if not isinstance(result, Iterator):
        return result
    items = list(islice(result, MAX_YIELDS + 1))
    return items if len(items) <= MAX_YIELDS else [*items[:MAX_YIELDS], TOO_MANY_YIELDS]


async def _finish(result: Any) -> Any:
    _nesting.set(_nesting.get() + 1)
    try:
        while inspect.isawaitable(result):
            result = await result
    except SystemExit as error:  # it would end the event loop, which other runs share
        raise RuntimeError(f"the skill called sys.exit({error.code!r})") from error
    if not isinstance(result, AsyncIterator):
        return _collect(result)
    items = []
    async for item in result:
        items.append(item)
        if len(items) > MAX_YIELDS:
            break
    return _collect(iter(items))


def _call_elsewhere(function: Callable[[], Any], _attempt: str) -> Any:
    """`_attempt` makes each submission unique, or Dask would answer a repeat from its cache."""
    import asyncio

    result = function()
    return asyncio.run(_finish(result)) if _is_async(result) else _collect(result)


@cache
def _background_loop(_depth: int) -> "AbstractEventLoop":
    """One lasting loop, so that an async client opened in one call still works in the next."""
    import asyncio

    loop = asyncio.new_event_loop()
    in_thread(loop.run_forever)
    return loop


def _leave_loop_if_blocked() -> None:
    """An async skill that blocks instead of awaiting would hold up every later one."""
    answered = threading.Event()
    _background_loop(_nesting.get()).call_soon_threadsafe(answered.set)
    if not answered.wait(0.5):
        _background_loop.cache_clear()
