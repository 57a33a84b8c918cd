"""A conversation as a user hands it in, rewritten as one that a strict provider accepts."""

from collections.abc import Iterable
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.read.calls import make_call
from skillkit.read.reply import first, made_up_ids, objects, split_content, string
from skillkit.record import Call, Json
from skillkit.respond.messages import tool_message
from skillkit.respond.results import to_text


def start(question: str | Iterable[Any], history: Iterable[Any] | None) -> list[Json]:
    """A new list of plain dicts, in which every call has its own id, and its result after it."""
    asked = [{"role": "user", "content": question}] if isinstance(question, str) else question
    are_lists = isinstance(asked, Iterable) and isinstance(history or (), Iterable)
    if not are_lists or not (given := [*(history or ()), *asked]):
        raise DefinitionError("Give the question as text, and the history as `run.messages`.")
    messages: list[Json] = []
    waiting: dict[str, Any] = {}  # the calls that have no result yet: our id -> the id as given
    taken, fresh = set[str](), made_up_ids()
    for message in map(_plain, given):
        if message["role"] in ("tool", "function"):
            messages.append(_result(message, waiting))
            continue
        messages += [*(tool_message(Call("", id=id_)) for id_ in waiting), message]
        waiting = {}
        legacy = [{"function": function} for function in objects(message.pop("function_call", []))]
        for entry in objects(message.pop("tool_calls", [])) or legacy:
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
    if (
        isinstance(content, list)
        and content
        and all(first(p).get("type") == "text" for p in content)
    ):
        content = split_content(content)[0]
    return tool_message(Call("", id=ours, content=to_text(content)))
