"""The conversation: write results into it, and read back what succeeded."""

import json
import re

from skillkit.record import Call, Json
from skillkit.respond.results import to_text

NOT_RUN = to_text({"error": "This call was not run."})
# How a refusal begins, and also a result that reports a failure of its own.
ERROR = re.compile(r'\{\s*"error"\s*:\s*+(?!null|false|0\b|""|\[\]|\{\})')


def tool_message(call: Call) -> Json:
    content = NOT_RUN if call.content is None else call.content
    return {"role": "tool", "tool_call_id": call.id, "content": content}


def ids_in(messages: list[Json]) -> set[str]:
    return {message["tool_call_id"] for message in messages if message["role"] == "tool"}


def succeeded_in(messages: list[Json]) -> dict[str, Call]:
    """By id, the calls whose result, as the model was told it, is not an error."""
    good = ids_in([m for m in messages if m["role"] == "tool" and not ERROR.match(m["content"])])
    return {
        call["id"]: Call(call["function"]["name"], json.loads(call["function"]["arguments"]))
        for message in messages
        for call in message.get("tool_calls") or ()
        if call["id"] in good
    }
