"""The conversation, in one form: each call has its own id, and its result comes after it."""

import json
from collections.abc import Iterable
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.legacy import messages_from_legacy
from skillkit.read.calls import make_call
from skillkit.read.reply import first, made_up_ids, objects, split_content, string
from skillkit.record import Call, Json, text_of
from skillkit.serialize import to_text

NOT_RUN = to_text({"error": "This call was not run."})


def tool_message(call: Call) -> Json:
    """The message that answers a call. Every call needs one, even if it never ran."""
    content: Any = NOT_RUN if call.content is None else call.content
    if call.images:
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in call.images]
        content = [{"type": "text", "text": content}, *pictures]
    return {"role": "tool", "tool_call_id": call.id, "content": content}


def calls_in(messages: list[Json]) -> list[Call]:
    """The calls of a conversation that have a result, with what the model was told."""
    told = {m["tool_call_id"]: text_of(m) for m in messages if m["role"] == "tool"}
    asked = {call["id"]: call["function"] for m in messages for call in m.get("tool_calls") or ()}
    return [
        Call(asked[id_]["name"], json.loads(asked[id_]["arguments"]), id=id_, content=content)
        for id_, content in told.items()
    ]


def conversation(question: str | Iterable[Any], history: Iterable[Any] | None) -> list[Json]:
    """The messages that a run starts with: a new list, which a strict provider accepts."""
    asked = [{"role": "user", "content": question}] if isinstance(question, str) else question
    are_lists = isinstance(asked, Iterable) and isinstance(history or (), Iterable)
    if not are_lists or not (given := [*(history or ()), *asked]):
        raise DefinitionError("Give the question as text, and the history as `run.messages`.")
    messages: list[Json] = []
    waiting: dict[str, Any] = {}  # the calls that have no result yet: our id -> the id as given
    taken, fresh = set[str](), made_up_ids()
    for message in messages_from_legacy(map(_plain, given)):
        if message["role"] == "tool":
            messages.append(_result(message, waiting))
            continue
        messages += [*(tool_message(Call("", id=id_)) for id_ in waiting), message]
        waiting = {}
        for entry in objects(message.pop("tool_calls", [])):
            id_ = string(entry.get("id"))
            while not id_ or id_ in taken:  # many servers number their calls anew in each reply
                id_ = next(fresh)
            taken.add(id_)
            waiting[id_] = entry.get("id")
            message.setdefault("tool_calls", []).append(_call(entry, id_))
    return messages + [tool_message(Call("", id=id_)) for id_ in waiting]


def _plain(message: Any) -> Json:
    if hasattr(message, "model_dump"):  # straight from the openai SDK
        message = message.model_dump(exclude_none=True)
    role = message.get("role") if isinstance(message, dict) else None
    if not role or (role in ("user", "system") and "content" not in message):
        raise DefinitionError(f"A message is a dict with a role and content, not {message!r:.80}.")
    return {key: value for key, value in message.items() if value is not None or key == "content"}


def _call(entry: Json, id_: str) -> Json:
    function = first(entry.get("function"))
    if not (name := string(function.get("name"))):
        raise DefinitionError(f"The history has a call that names no function: {entry!r:.80}.")
    call = make_call(name, to_text(function.get("arguments")), ())
    arguments = to_text(call.arguments) if call.error or call.mended else call.raw
    function = {"name": name, "arguments": arguments}
    return entry | {"id": id_, "type": "function", "function": function}


def _result(message: Json, waiting: dict[str, Any]) -> Json:
    """A result belongs to the first waiting call with its id; or with none, if it has none."""
    answers, content = message.get("tool_call_id"), message.get("content")
    ours = next((id_ for id_, given in waiting.items() if given == answers), None)
    if ours is None:
        raise DefinitionError(
            f"The history has a result for {answers!r}, "
            "but the message before it makes no such call."
        )
    del waiting[ours]
    parts = content if isinstance(content, list) else []
    kinds = {first(part).get("type") for part in parts}
    images = [string(first(first(part).get("image_url")).get("url")) for part in parts]
    if not kinds or not kinds <= {"text", "image_url"}:
        return tool_message(Call("", id=ours, content=to_text(content)))
    text = split_content([part for part in parts if first(part)["type"] == "text"])[0]
    return tool_message(Call("", id=ours, content=text, images=[url for url in images if url]))
