"""The conversation: start one, write results into it, and read back what succeeded."""

import json
from collections.abc import Iterable
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.record import Call, Json
from skillkit.respond.results import to_text

NOT_RUN = to_text({"error": "This call was not run."})


def start(question: str | Iterable[Any], history: Iterable[Any] | None) -> list[Json]:
    """A new list of plain dicts, in which every call has its result right after it."""
    asked = [{"role": "user", "content": question}] if isinstance(question, str) else question
    if not isinstance(asked, Iterable) or not isinstance(history or (), Iterable):
        raise DefinitionError("Give the question as text, and the history as `run.messages`.")
    messages: list[Json] = []
    unanswered: list[str] = []
    for message in map(_plain, [*(history or ()), *asked]):
        if message["role"] != "tool":
            messages += [tool_message(Call("", id=id_)) for id_ in unanswered]
            unanswered = [call["id"] for call in message.get("tool_calls") or ()]
        elif message.get("tool_call_id") in unanswered:
            unanswered.remove(message["tool_call_id"])
        else:
            raise DefinitionError(
                f"The history has a result for {message.get('tool_call_id')!r}, "
                "but the message before it makes no such call."
            )
        messages.append(message)
    return messages + [tool_message(Call("", id=id_)) for id_ in unanswered]


def tool_message(call: Call) -> Json:
    content = NOT_RUN if call.content is None else call.content
    return {"role": "tool", "tool_call_id": call.id, "content": content}


def ids_in(messages: list[Json]) -> set[str]:
    return {message["tool_call_id"] for message in messages if message["role"] == "tool"}


def succeeded_in(messages: list[Json]) -> list[Call]:
    """The calls whose result, as the model was told it, is not an error."""
    good = ids_in([m for m in messages if not str(m.get("content")).startswith('{"error":')])
    return [
        Call(call["function"]["name"], json.loads(call["function"]["arguments"]), id=call["id"])
        for message in messages
        for call in message.get("tool_calls") or ()
        if call["id"] in good
    ]


def _plain(message: Any) -> Json:
    if hasattr(message, "model_dump"):  # straight from the openai SDK
        message = message.model_dump(exclude_none=True)
    if not isinstance(message, dict) or "role" not in message:
        raise DefinitionError(f"A message is a dict with a role, not {message!r:.80}.")
    return dict(message)
