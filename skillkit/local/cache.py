"""The prompt cache. Reading is slow on a CPU, so the model should read no text twice.

The engine has a few slots in memory, and each holds the model's state after one prompt. The state
after a system message, with its tools, is also kept on disk. A conversation never is.
"""

import operator
import os
import time
from collections.abc import Generator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from skillkit.local.engine import IDLE_SECONDS, SLOTS, ApiError, Engine
from skillkit.record import Json

WORTH_KEEPING = 32  # tokens; fewer are read again in about a second
MAX_DISK_BYTES = 10**9


class Cache:
    def __init__(self, engine: Engine, folder: Path) -> None:
        self.engine, self.folder = engine, folder
        self.prompts: dict[int, list[int]] = {slot: [] for slot in range(SLOTS)}  # oldest first
        self.used = time.monotonic()

    def slot_for(self, prompt: list[int], start: int, name: str) -> Generator[Json, None, int]:
        """Choose a slot for `prompt`, and have its first `start` tokens read. Yields progress.

        `name` stands for those tokens on disk.
        """
        if time.monotonic() - self.used > IDLE_SECONDS:  # the engine has been asleep
            self.prompts = {slot: [] for slot in self.prompts}
        self.used = time.monotonic()
        slot = max(self.prompts, key=lambda slot: shared_length(self.prompts[slot], prompt))
        shared = shared_length(self.prompts[slot], prompt)
        gained, lost = shared - start, len(self.prompts[slot]) - shared
        if gained < 0 or lost > max(gained, WORTH_KEEPING):
            slot = next(iter(self.prompts))
            known = shared_length(self.prompts[slot], prompt)
            if start - known > WORTH_KEEPING:
                self.prompts[slot] = []  # in case the reading is stopped half-way
                yield from self.load(slot, prompt[:start], self.folder / f"{name}.state")
        del self.prompts[slot]
        self.prompts[slot] = prompt
        return slot

    def load(self, slot: int, tokens: list[int], saved: Path) -> Generator[Json]:
        """The engine compares the tokens of a restored state, so a stale one does no harm."""
        with suppress(ApiError, OSError):
            os.utime(saved)
            self.engine.post(f"/slots/{slot}?action=restore", {"filename": saved.name})
            return
        body = {"prompt": tokens, "id_slot": slot, "n_predict": 1, "return_progress": True}
        yield from (event for event in self.engine.stream(body) if "prompt_progress" in event)
        draft = saved.with_suffix(f".{os.getpid()}")
        with suppress(ApiError, OSError):  # with a full or read-only disk, it is read each time
            self.engine.post(f"/slots/{slot}?action=save", {"filename": draft.name})
            draft.replace(saved)
        self.drop_oldest()

    def drop_oldest(self) -> None:
        with suppress(OSError):  # another process may be doing the same
            total = 0
            for file in sorted(self.folder.iterdir(), key=os.path.getmtime, reverse=True):
                total += file.stat().st_size
                if total > MAX_DISK_BYTES:
                    file.unlink()


def shared_length(first: list[int], second: list[int]) -> int:
    """How many tokens both start with."""
    return sum(takewhile(bool, map(operator.eq, first, second, strict=False)))
