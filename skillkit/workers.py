"""Run a function on another thread, so that the run can stop waiting for it."""

import atexit
import contextvars
import inspect
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from skillkit.record import Call, new_id

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

    from skillkit.event_loops import AsyncWork

POLL_SECONDS = 0.1  # short waits let a stop, and Ctrl-C on Windows, get through
EXIT_SECONDS = 10  # how long an exit waits for running writes
MAX_YIELDS = 1000
log = logging.getLogger("skillkit")

running_writes: dict[Task, Call] = {}  # in the whole process


class Stopped(KeyboardInterrupt):
    """A stop has ended a wait. Like Ctrl-C, it passes every `except Exception` and retry."""


class Stop:
    """Ends one run. It obeys the caller's event but never sets it, as other runs may share it.

    It also obeys the stop that is `in_force` where it is made, such as a widget's.
    """

    def __init__(self, event: threading.Event | None = None) -> None:
        self._others = [other for other in (event, _in_force.get()) if other is not None]
        self._is_set = False

    def set(self) -> None:
        self._is_set = True

    def is_set(self) -> bool:
        return self._is_set or any(other.is_set() for other in self._others)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Let this stop end the runs and close the requests that are made inside."""
        token = _in_force.set(self)
        try:
            yield
        finally:
            _in_force.reset(token)

    def wait(self, seconds: float) -> bool:
        """Sleep, unless the run is stopped meanwhile. Returns whether it was."""
        deadline = time.monotonic() + seconds
        while not self.is_set() and (left := deadline - time.monotonic()) > 0:
            time.sleep(min(POLL_SECONDS, left))
        return self.is_set()


_in_force: contextvars.ContextVar[Stop | None] = contextvars.ContextVar("stop", default=None)


def raise_if_stopped() -> None:
    """For code that waits, and has no run to ask."""
    if (stop := _in_force.get()) and stop.is_set():
        raise Stopped


class Task:
    """One running function, be it plain, async or a generator. `future` ends when it really has.

    An async function runs on `loop`, or else on a lasting loop in the background.
    """

    def __init__(
        self,
        function: Callable[[], Any],
        pool: Executor | None = None,
        loop: AbstractEventLoop | None = None,
        write: Call | None = None,
    ) -> None:
        self._loop, self._cancelled = loop, False
        self._async_work: AsyncWork | None = None
        if write:  # before it starts, since Ctrl-C may come at any moment
            running_writes[self] = write
        try:
            self.future = self._submit(function, pool)
        except Exception:
            running_writes.pop(self, None)
            raise
        self.future.add_done_callback(lambda _: running_writes.pop(self, None))

    def wait(self, seconds: float, stop: Stop) -> bool:
        """Whether it ended in that time."""
        deadline = time.monotonic() + seconds
        while not wait([self.future], min(POLL_SECONDS, deadline - time.monotonic())).done:
            if stop.is_set() or time.monotonic() >= deadline:
                return False
        return True

    def cancel(self) -> None:
        """Cancel an async function, or one that waits in a pool. Python can't stop a thread."""
        self._cancelled = True
        self.future.cancel()
        if self._async_work:
            self._async_work.cancel()

    def runs_on(self, loop: AbstractEventLoop | None) -> bool:
        return self._async_work is not None and self._async_work.loop is loop

    def _submit(self, function: Callable[[], Any], pool: Executor | None) -> Future[Any]:
        if pool is None:
            return in_thread(lambda: self._run(function))
        if isinstance(pool, ThreadPoolExecutor):
            return pool.submit(contextvars.copy_context().run, self._run, function)
        return pool.submit(_run_elsewhere, function, new_id())

    def _run(self, function: Callable[[], Any]) -> Any:
        _in_force.set(None)  # a stop must not cut a skill off in the middle of a write
        try:
            result = function()
            return self._await(result) if _is_async(result) else _collect(result)
        finally:
            running_writes.pop(self, None)

    def _await(self, result: Any) -> Any:
        from skillkit.event_loops import AsyncWork

        async def collect() -> Any:
            if self._cancelled:  # its time ran out before the event loop had a turn for it
                if inspect.iscoroutine(result):
                    result.close()
                raise TimeoutError("it was cancelled before it started")
            return await _collect_async(result)

        self._async_work = AsyncWork(self._loop)
        return self._async_work.run(collect())


def in_thread[T](function: Callable[[], T]) -> Future[T]:
    """Start `function` on a daemon thread. Unlike a pool's thread, a hung one can't block exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return future


@atexit.register
def finish_writes() -> None:
    """Give running writes some time. An exit would cut them off in the middle."""
    if not (writes := running_writes.copy()):
        return
    names = ", ".join(call.name for call in writes.values())
    log.warning("Waiting up to %s s for %s to finish. Ctrl-C ends the wait.", EXIT_SECONDS, names)
    deadline = time.monotonic() + EXIT_SECONDS
    with suppress(KeyboardInterrupt):
        while running_writes and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 5)
    for task, call in running_writes.copy().items():
        log.warning("%s did not finish. Its outcome is unknown.", call.name)
        running_writes.pop(task, None)


def _is_async(result: Any) -> bool:
    return inspect.isawaitable(result) or isinstance(result, AsyncIterator)


def _collect(result: Any) -> Any:
    """A generator's items as a list. Any other result stays as it is."""
    if not isinstance(result, Iterator):
        return result
    items = list(islice(result, MAX_YIELDS + 1))
    if len(items) > MAX_YIELDS:
        items[MAX_YIELDS] = f"(stopped after {MAX_YIELDS} items)"
    return items


async def _collect_async(result: Any) -> Any:
    while inspect.isawaitable(result):
        result = await result
    if not isinstance(result, AsyncIterator):
        return _collect(result)
    items = []
    async for item in result:
        items.append(item)
        if len(items) > MAX_YIELDS:
            break
    return _collect(iter(items))


def _run_elsewhere(function: Callable[[], Any], _attempt: str) -> Any:
    """`_attempt` makes each submission unique, or Dask would answer a repeat from its cache."""
    import asyncio

    result = function()
    return asyncio.run(_collect_async(result)) if _is_async(result) else _collect(result)
