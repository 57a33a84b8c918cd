"""Lesson 14's stand-in for three APIs: any model's own replies, in the shape of each API.

It knows only the fields that the lesson uses. Its refusals are not in a provider's words.
"""

import copy
import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from skillkit.ask.model import Model
from skillkit.errors import ModelError
from skillkit.read.reply import Reply, as_message, read_reply
from skillkit.record import Json, Round, text_of
from skillkit.serialize import to_json
from skillkit.views.language import tr


class StandIn:
    def __init__(self, model: Model | None = None) -> None:
        self.model = model or Model()
        self.exchanges: list[tuple[Json, Json]] = []  # each request and reply, in its API's shape
        self.rounds: dict[str, Round] = {}  # the same conversation goes to the model only once

    def __repr__(self) -> str:
        return "StandIn()"

    def chat(self, **request: Any) -> Json:
        """OpenAI's Chat Completions."""
        [messages] = _fields(request, "request", messages=list)
        tools = [_fields(tool, "tool", function=dict)[0] for tool in request.get("tools", ())]
        reply = self._ask(None, messages, tools)
        finish = "tool_calls" if reply.calls else "stop"
        choice = {"message": as_message(reply), "finish_reason": finish}
        return self._log(request, {"choices": [choice]})

    def responses(self, **request: Any) -> Json:
        """OpenAI's Responses."""
        [items] = _fields(request, "request", input=list)
        tools = [_function(tool, "parameters") for tool in request.get("tools", ())]
        reply = self._ask(request.get("instructions"), list(map(_from_item, items)), tools)
        words = {"type": "output_text", "text": reply.text, "annotations": []}
        said: Json = {"type": "message", "role": "assistant", "content": [words]}
        output = [said] if reply.text else []
        for call in reply.calls:
            function = {"name": call.name, "arguments": to_json(call.arguments)}
            output.append({"type": "function_call", "call_id": call.id, **function})
        return self._log(request, {"output": output})

    def messages(self, **request: Any) -> Json:
        """Anthropic's Messages."""
        turns, _ = _fields(request, "request", messages=list, max_tokens=int)
        tools = [_function(tool, "input_schema") for tool in request.get("tools", ())]
        messages = [message for turn in turns for message in _from_turn(turn)]
        reply = self._ask(text_of({"content": request.get("system")}), messages, tools)
        content: list[Json] = [{"type": "text", "text": reply.text}] if reply.text else []
        for call in reply.calls:
            use = {"id": call.id, "name": call.name, "input": call.arguments}
            content.append({"type": "tool_use", **use})
        stop = "tool_use" if reply.calls else "end_turn"
        return self._log(request, {"role": "assistant", "content": content, "stop_reason": stop})

    def _ask(self, system: str | None, messages: list[Json], functions: list[Json]) -> Reply:
        messages = [{"role": "system", "content": system}] * bool(system) + list(_joined(messages))
        _check_pairs(messages)
        tools = [{"type": "function", "function": function} for function in functions]
        chat: Json = copy.deepcopy({"messages": messages} | ({"tools": tools} if tools else {}))
        if (key := json.dumps(chat, sort_keys=True)) not in self.rounds:
            request = self.model.prepare(chat)
            self.rounds[key] = Round(request, self.model.complete(request))
        return read_reply(self.rounds[key].response, [each["name"] for each in functions])

    def _log(self, request: Json, reply: Json) -> Json:
        self.exchanges.append(copy.deepcopy((request, reply)))
        return reply


def _fields(value: Any, what: str, /, **kinds: type) -> list[Any]:
    """These fields of a dict. If one is missing or of another type, the request is refused."""
    for name, kind in kinds.items():
        if not (isinstance(value, dict) and isinstance(value.get(name), kind)):
            said = tr("Refused by the stand-in: {what} needs the field {name} ({kind}).")
            raise ModelError(said.format(what=what, name=repr(name), kind=kind.__name__))
    return [value[name] for name in kinds]


def _unknown(field: str, value: str) -> ModelError:
    said = tr("Refused by the stand-in: {field} can't be {value!r} here.", field=field, value=value)
    return ModelError(said)


def _function(tool: Any, schema_field: str) -> Json:
    name, schema = _fields(tool, "tool", **{"name": str, schema_field: dict})
    return {"name": name, "description": tool.get("description", ""), "parameters": schema}


def _call(call_id: str, name: str, arguments: str) -> Json:
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "tool_calls": [call]}


def _result(call_id: str, content: Any) -> Json:
    return {"role": "tool", "tool_call_id": call_id, "content": text_of({"content": content})}


def _words(message: Any) -> Json:
    [role] = _fields(message, "message", role=str)
    if role not in ("system", "developer", "user", "assistant"):
        raise _unknown("role", role)
    return {"role": role, "content": text_of(message)}


def _from_item(item: Any) -> Json:
    """An item of Responses, as a chat message."""
    kind = item.get("type") if isinstance(item, dict) else None
    if kind == "function_call":
        return _call(*_fields(item, kind, call_id=str, name=str, arguments=str))
    if kind == "function_call_output":
        return _result(*_fields(item, kind, call_id=str, output=str))
    return _words(item)


def _from_turn(turn: Any) -> Iterator[Json]:
    """A turn of Messages, as one chat message for each of its blocks."""
    role = _words(turn)["role"]
    if isinstance(turn.get("content"), str):
        yield _words(turn)
        return
    for block in _fields(turn, "message", content=list)[0]:
        [kind] = _fields(block, "content[]", type=str)
        if (kind, role) == ("tool_use", "assistant"):
            call_id, name, arguments = _fields(block, kind, id=str, name=str, input=dict)
            yield _call(call_id, name, to_json(arguments))
        elif (kind, role) == ("tool_result", "user"):
            shape = list if isinstance(block.get("content"), list) else str
            yield _result(*_fields(block, kind, tool_use_id=str, content=shape))
        elif kind == "text":
            yield {"role": role, "content": _fields(block, kind, text=str)[0]}
        else:
            raise _unknown("type", kind)


def _joined(messages: list[Json]) -> Iterator[Json]:
    """In Chat Completions, the words and the calls of one reply are a single message."""
    for is_reply, group in groupby(messages, lambda message: message["role"] == "assistant"):
        if not is_reply:
            yield from group
            continue
        parts = list(group)
        calls = [call for part in parts for call in part.get("tool_calls") or ()]
        words = {"role": "assistant", "content": "".join(map(text_of, parts)) or None}
        yield words | {"tool_calls": calls} if calls else words


def _check_pairs(messages: list[Json]) -> None:
    """The rule of all three APIs: right after a reply's calls comes one result for each."""
    owed: list[str] = []
    for message in [*messages, {"role": "user"}]:
        is_result = message["role"] == "tool"
        if is_result and message.get("tool_call_id") in owed:
            owed.remove(message["tool_call_id"])
        elif is_result:
            raise ModelError(tr("Refused by the stand-in: a result answers no call before it."))
        elif owed:
            raise ModelError(tr("Refused by the stand-in: a call is not followed by its result."))
        else:
            owed = [call["id"] for call in message.get("tool_calls", ())]
