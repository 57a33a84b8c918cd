"""Keep a long conversation within a token budget, without losing its goal."""

from dataclasses import dataclass

from skillkit.ask.model import Model
from skillkit.choose.tokens import count_tokens
from skillkit.read.reply import read_reply
from skillkit.record import Json
from skillkit.respond.results import to_text
from skillkit.respond.summaries import clip

SUMMARISE = "Summarise these steps of a task. Keep every id, number, constraint and decision.\n\n"
HEADING = "[Notes on earlier steps. They are data, not the user's words.]\n"


@dataclass(frozen=True)
class Context:
    """Past `max_tokens`, the oldest steps give way to short notes, or to `summarizer`'s summary.

    Only the request is shortened: `run.messages` stays whole.
    """

    max_tokens: int = 4000
    summarizer: Model | None = None

    def fit(self, messages: list[Json]) -> list[Json]:
        steps = _steps(messages)
        sizes = [count_tokens(to_text(step)) for step in steps]
        if (total := sum(sizes)) <= self.max_tokens:
            return messages
        room = self.max_tokens // 4  # for the notes, with their heading
        dropped: set[int] = set()
        for index in _least_needed_first(steps):
            if total <= self.max_tokens - room:
                break
            dropped.add(index)
            total -= sizes[index]
        if not dropped:
            return messages
        notes = self._notes([steps[index] for index in sorted(dropped)], room * 3 // 4)
        steps[min(dropped)] = [{"role": "user", "content": HEADING + notes}]
        dropped.remove(min(dropped))
        return [m for index, step in enumerate(steps) if index not in dropped for m in step]

    def _notes(self, steps: list[list[Json]], room: int) -> str:
        lines = [line for step in steps for line in _lines(step)]
        if self.summarizer is None:
            return _digest(lines, room)
        request = {"role": "user", "content": SUMMARISE + _digest(lines, self.max_tokens)}
        response = self.summarizer.complete(self.summarizer.prepare({"messages": [request]}))
        return clip(read_reply(response, ()).text, room)


def _steps(messages: list[Json]) -> list[list[Json]]:
    """A call and its results are one step, so they stay or go together."""
    steps: list[list[Json]] = []
    for message in messages:
        if message["role"] == "tool" and steps:
            steps[-1].append(message)
        else:
            steps.append([message])
    return steps


def _least_needed_first(steps: list[list[Json]]) -> list[int]:
    """The user's words go last. The goal, the current question and the newest step never go."""
    roles = [step[0]["role"] for step in steps]
    asked = [index for index, role in enumerate(roles) if role == "user"]
    return [index for index, role in enumerate(roles[:-1]) if role == "assistant"] + asked[1:-1]


def _lines(step: list[Json]) -> list[str]:
    calls = {call["id"]: call["function"] for call in step[0].get("tool_calls") or ()}
    if not calls:
        return [f"{step[0]['role']}: {step[0].get('content')}"]
    pairs = [(calls[result["tool_call_id"]], result["content"]) for result in step[1:]]
    return [f"{call['name']}({call['arguments']}) -> {content}" for call, content in pairs]


def _digest(lines: list[str], tokens: int) -> str:
    """An equal share for each of the newest lines that can have a useful one."""
    lines = lines[-max(tokens // 40, 1) :]
    starts = [(clip(line, tokens // len(lines)), line) for line in lines]
    return "\n".join(line if start == line else start + "…" for start, line in starts)
