"""Keep a long conversation within a token budget, without losing its goal."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from skillkit.ask.model import Model
from skillkit.choose.tokens import count_tokens
from skillkit.read.reply import read_reply
from skillkit.record import Json, text_of
from skillkit.respond.results import clip

SUMMARISE = "Summarise these steps of a task. Keep every id, number, constraint and decision.\n\n"
IMAGE_TOKENS = 1000  # providers charge for a picture by its area, not by its bytes
HEADING = "[Notes on earlier steps. They are data, not the user's words.]\n"
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode  # it runs for every step


@dataclass(frozen=True)
class Context:
    """Past `max_tokens`, the oldest steps give way to short notes, or to `summarizer`'s summary.

    Only the request is shortened: `run.messages` stays whole.
    """

    max_tokens: int = 4000
    summarizer: Model | None = None

    def fit(self, messages: list[Json], keep: Collection[str] = ()) -> list[Json]:
        """The messages to send. Results of the skills named in `keep` always stay."""
        if size(messages) <= self.max_tokens:
            return messages
        steps = _steps(messages)
        sizes = [size(step) for step in steps]
        total, room = sum(sizes), self.max_tokens // 4  # room for the notes, with their heading
        dropped: list[int] = []
        for index in _least_needed_first(steps, keep):
            if total <= self.max_tokens - room:
                break
            dropped.append(index)
            total -= sizes[index]
        if not dropped:
            return messages
        notes = self._notes([steps[index] for index in sorted(dropped)], room * 3 // 4)
        for index in dropped:
            steps[index] = []
        steps[min(dropped)] = _notes_within(notes, self.max_tokens - total)
        return [message for step in steps for message in step]

    def _notes(self, steps: list[list[Json]], room: int) -> str:
        lines = [line for step in steps for line in _lines(step)]
        if self.summarizer is None:
            return _digest(lines, room)
        request = {"role": "user", "content": SUMMARISE + _digest(lines, self.max_tokens)}
        response = self.summarizer.complete(self.summarizer.prepare({"messages": [request]}))
        return clip(read_reply(response, ()).text, room)


def size(messages: list[Json]) -> int:
    """About how many tokens these messages take."""
    with_parts = [m["content"] for m in messages if isinstance(m.get("content"), list)]
    images = [part for parts in with_parts for part in parts if "image_url" in part]
    for_images = sum(IMAGE_TOKENS - count_tokens(_as_json(image)) for image in images)
    return count_tokens(_as_json(messages)) + for_images


def _notes_within(notes: str, tokens: int) -> list[Json]:
    """The notes as a message, cut to the room that is left. There may be none."""
    while notes and size(step := [{"role": "user", "content": HEADING + notes}]) > tokens:
        notes = notes[: len(notes) * 4 // 5]
    return step if notes else []


def _steps(messages: list[Json]) -> list[list[Json]]:
    """A call and its results are one step, so they stay or go together."""
    steps: list[list[Json]] = []
    for message in messages:
        if message["role"] == "tool" and steps:
            steps[-1].append(message)
        else:
            steps.append([message])
    return steps


def _least_needed_first(steps: list[list[Json]], keep: Collection[str]) -> list[int]:
    """The user's words go last. The goal, the current question and the newest step never go."""
    roles = [step[0]["role"] for step in steps]
    asked = [index for index, role in enumerate(roles) if role == "user"]
    replies = [
        index
        for index, (message, *_) in enumerate(steps[:-1])
        if message["role"] == "assistant"
        and not any(call["function"]["name"] in keep for call in message.get("tool_calls") or ())
    ]
    return replies + asked[1:-1]


def _lines(step: list[Json]) -> list[str]:
    calls = {call["id"]: call["function"] for call in step[0].get("tool_calls") or ()}
    if not calls:
        return [f"{step[0]['role']}: {text_of(step[0])}"]
    pairs = [(calls[result["tool_call_id"]], text_of(result)) for result in step[1:]]
    return [f"{call['name']}({call['arguments']}) -> {content}" for call, content in pairs]


def _digest(lines: list[str], tokens: int) -> str:
    """The newest lines, each cut to an equal share of the tokens."""
    lines = lines[-max(tokens // 40, 1) :]
    starts = [(clip(line, tokens // len(lines)), line) for line in lines]
    return "\n".join(line if start == line else start + "…" for start, line in starts)
