"""Run async skills and guards for a run that is not async itself. It is loaded when one is met."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

BLOCKED_SECONDS = 0.5  # an event loop that gives no answer for this long is blocked

# An async skill that calls `Agent.run` blocks its event loop, so the inner run gets another.
_depth = contextvars.ContextVar("depth", default=0)
_background_loops: dict[int, asyncio.AbstractEventLoop] = {}
_loops_lock = threading.Lock()


class AsyncWork:
    """One coroutine on the caller's event loop, or else on a lasting loop in the background."""

    def __init__(self, callers_loop: asyncio.AbstractEventLoop | None) -> None:
        self.loop = callers_loop or _background_loop()
        self._is_background = callers_loop is None
        self._task: asyncio.Task[Any] | None = None

    def run(self, work: Awaitable[Any]) -> Any:
        """Block this thread until the work has really ended, even if it was cancelled."""
        return asyncio.run_coroutine_threadsafe(self._await(work), self.loop).result()

    def cancel(self) -> None:
        if self._task:
            with suppress(RuntimeError):  # the loop is closed
                self.loop.call_soon_threadsafe(self._task.cancel)
        if self._is_background:
            _replace_if_blocked(self.loop)

    async def _await(self, work: Awaitable[Any]) -> Any:
        self._task = asyncio.current_task()
        _depth.set(_depth.get() + 1)
        try:
            return await work
        except SystemExit as error:  # it would end the event loop, which other runs share
            raise RuntimeError(f"the skill called sys.exit({error.code!r})") from error


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def _background_loop() -> asyncio.AbstractEventLoop:
    """One lasting loop, so that an async client opened in one call still works in the next."""

    def serve() -> None:
        loop.run_forever()
        while tasks := asyncio.all_tasks(loop):  # it was replaced; other runs' calls still finish
            loop.run_until_complete(asyncio.wait(tasks))
        loop.close()

    with _loops_lock:
        if _depth.get() not in _background_loops:
            loop = _background_loops[_depth.get()] = asyncio.new_event_loop()
            threading.Thread(target=serve, daemon=True).start()
        return _background_loops[_depth.get()]


def _replace_if_blocked(loop: asyncio.AbstractEventLoop) -> None:
    """An async skill that blocks instead of awaiting would hold up every later one."""
    answered = threading.Event()
    with suppress(RuntimeError):  # it was replaced and closed already
        loop.call_soon_threadsafe(answered.set)
    if not answered.wait(BLOCKED_SECONDS):
        with _loops_lock:
            if _background_loops.get(_depth.get()) is loop:
                del _background_loops[_depth.get()]
                loop.call_soon_threadsafe(loop.stop)
