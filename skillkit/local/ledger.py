"""Keep account of the latest question: what it says, and what the calls so far have taken."""

import re
from collections.abc import Iterator
from typing import Any

from skillkit.choose.expand import translations
from skillkit.choose.words import FILLER
from skillkit.local import dates, listing, prompt
from skillkit.local.support import Evidence, is_number, numbers_in, stems, words
from skillkit.record import Json

Call = tuple[str, Json]

IDLE = stems(f"{FILLER} who where when many much")
# A request doesn't say which functions change things. One that starts like this is taken not to.
LOOKING = re.compile(
    r"(?:get|find|search|list|look(?:up)?|check|fetch|query|read|show|retrieve|count"
    r"|calc(?:ulate|ulator)?|compute|convert)\b"
)
# An error that says how to do better, unlike a timeout or "not found".
ADVICE = re.compile(
    r"\b(?:must|should|format|expected|invalid|valid|written|write (?:it|the)|use|give|needs?"
    r"|requires?|required|choose|only|least|most|between)\b|格式|必须|应[为是该]|请[用使]|无效",
    re.IGNORECASE,
)


class Ledger:
    def __init__(self, messages: list[Json], functions: dict[str, Json]) -> None:
        self.functions, wording = functions, prompt.wording(messages)
        self.wording, self.question = wording, Evidence(wording)
        english = [] if wording.isascii() else translations(wording)
        self.stems = stems(" ".join([wording, *english]))
        self.today = dates.today_in("\n".join(message["content"] for message in messages))
        self.days = [day for day, _ in dates.days_in(dates.TODAY.sub("", wording), self.today)]

        since = messages[prompt.last_question(messages) + 1 :]
        made = {c["id"]: c["function"] for m in since for c in m.get("tool_calls", ())}
        self.done = [(call["name"], prompt.arguments_of(call)) for call in made.values()]
        self.used = values_of(self.done)
        self.results = [
            (made[m["tool_call_id"]], m["content"]) for m in since if m.get("tool_call_id") in made
        ]
        self.returned = Evidence("\n".join(result for _, result in self.results))
        self.errors = prompt.latest_errors(messages)
        self.is_advised = bool(ADVICE.search(self.errors)) and "don't repeat" not in self.errors

    def refused(self, name: str) -> list[tuple[str, Any]]:
        """The arguments of this function that an error asks to have written another way."""
        return [
            (key, value)
            for called, arguments in self.done
            for key, value in arguments.items()
            if called == name and self.is_advised
            if key in self.errors or str(value) in self.errors or len(arguments) == 1
        ]

    def fresh_results(self) -> list[str]:
        """The results that are a short text, and that no call has taken."""
        texts = [text for _, text in self.results if len(text) < 60 and text[:1].isalpha()]
        return [text for text in texts if text not in self.used and not prompt.is_error(text)]

    def left_over(self) -> set[str]:
        """The question's words that the calls so far don't account for."""
        called = [self.functions[name] for name, _ in self.done if name in self.functions]
        spent = " ".join([*map(listing.describe, called), *map(str, self.used)])
        return self.stems - IDLE - stems(spent)

    def is_described(self, name: str) -> bool:
        """Whether a word that is left over points to this function."""
        about = self.functions[name].get("description", "")
        return bool(subject(f"{name} {about}") & self.left_over())

    def named(self, name: str, calls: list[Call]) -> float:
        """The share of a function's name that the question says, other calls' names aside."""
        own = subject(name) - stems(" ".join(called for called, _ in calls))
        return len(own & self.stems) / len(own) if own else 0.0

    def has_news(self, call: Call, calls: list[Call]) -> bool:
        """Whether the call takes a value from the question that no other call has taken."""
        worked_out = set(numbers_in(self.returned.text)) - set(numbers_in(self.question.text))
        used = values_of(calls)
        spent = stems(" ".join(map(str, [*used, *call[1], "s"])))  # "Mei's city" is not a city
        return any(
            value not in worked_out if is_number(value) else stems(value) - spent
            for value in values_of([call])
            if value not in used and self.question.gives(value)
        )

    def takes_result(self, call: Call) -> bool:
        return any(self.returned.gives(v) for v in values_of([call]) if v not in self.used)


def is_lookup(name: str) -> bool:
    return bool(LOOKING.match(" ".join(words(name))))


def subject(text: str) -> set[str]:
    return stems(" ".join(word for word in words(text) if not LOOKING.match(word)))


def values_of(calls: list[Call]) -> list[Any]:
    """Every single value in the calls, however deep."""

    def leaves(value: Any) -> Iterator[Any]:
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                yield from leaves(item)
        else:
            yield value

    return list(leaves([arguments for _, arguments in calls]))
