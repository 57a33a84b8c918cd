"""Speak the Responses API: convert a chat request on the way out, and its reply on the way back.

The server stores nothing. The model's reasoning comes back encrypted, is kept on the assistant's
message, and goes out again with each later request to the same model.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from skillkit.legacy import request_from_legacy
from skillkit.read.http_reply import LAST_EVENTS, as_chunk
from skillkit.read.reply import OUTPUT_ITEMS, first, objects, split_content, string, without
from skillkit.record import Json

RENAMED = {"max_tokens": "max_output_tokens", "max_completion_tokens": "max_output_tokens"}
# A chat field -> the object that holds it here, and its name there.
NESTED = {
    "reasoning_effort": ("reasoning", "effort"),
    "verbosity": ("text", "verbosity"),
    "response_format": ("text", "format"),
}
TEXT_EVENTS = ("response.output_text.delta", "response.refusal.delta")
KEPT_FIELDS = ("id", "model", "recorded")


def request_from_chat(chat: Json, model: str) -> Json:
    """`model` says whose reasoning may be sent back: no other model can decrypt it."""
    chat = without(request_from_legacy(chat), "stream_options")
    body = {RENAMED.get(key, key): value for key, value in chat.items()}
    for field, (holder, name) in NESTED.items():
        if (value := body.pop(field, None)) is not None:
            body[holder] = {**body.get(holder, {}), name: _unwrapped(value)}
    if not body.setdefault("store", False):
        body["include"] = sorted({*body.get("include", ()), "reasoning.encrypted_content"})
    if "tools" in body:
        body["tools"] = [_tool(tool) for tool in body["tools"]]
    if "tool_choice" in body:
        body["tool_choice"] = _unwrapped(body["tool_choice"])
    body["input"] = [item for message in body.pop("messages") for item in _items(message, model)]
    return body


def without_reasoning(chat: Json) -> Json:
    return chat | {"messages": [without(message, OUTPUT_ITEMS) for message in chat["messages"]]}


def _unwrapped(value: Any) -> Any:
    """Chat's {"type": "function", "function": {...}} is one flat object here."""
    if isinstance(value, dict) and isinstance(value.get(value.get("type")), dict):
        return {"type": value["type"], **value[value["type"]]}
    return value


def _tool(tool: Json) -> Json:
    # Unless it is told not to, this API makes every parameter required.
    return {"strict": False, **_unwrapped(tool)} if "function" in tool else tool


def _items(message: Json, model: str) -> list[Json]:
    role, content = message["role"], message.get("content")
    if role == "assistant":
        return _assistant_items(message, model)
    content = [_part(part) for part in content] if isinstance(content, list) else content or ""
    if role == "tool":
        call_id = message["tool_call_id"]
        return [{"type": "function_call_output", "call_id": call_id, "output": content}]
    return [{"role": role, "content": content}]


def _part(part: Json) -> Json:
    if image := part.get("image_url"):
        image = image if isinstance(image, dict) else {"url": image}
        detail = image.get("detail", "auto")
        return {"type": "input_image", "image_url": image["url"], "detail": detail}
    if part.get("type") in ("text", "file"):
        return {**_unwrapped(part), "type": "input_" + part["type"]}
    return part


def _assistant_items(message: Json, model: str) -> list[Json]:
    """The message's words and calls, with the reasoning items in their original places."""
    kept = first(message.get(OUTPUT_ITEMS))
    originals = {_slot(item): item for item in kept["items"]} if kept.get("model") == model else {}
    items: dict[str, Json] = {}
    if text := split_content(message.get("content") or "")[0]:
        part = {"type": "output_text", "text": text, "annotations": []}
        has_id = "id" in originals.get("message", ())  # then it must have the form that it came in
        content = {"content": [part], "status": "completed"} if has_id else {"content": text}
        items["message"] = {"type": "message", "role": "assistant", **content}
    for call in message.get("tool_calls") or ():
        items[call["id"]] = {"type": "function_call", "call_id": call["id"], **call["function"]}
    merged = [
        originals.get(slot, {}) | items.get(slot, {})
        for slot in originals | items
        if slot in items or originals[slot]["type"] == "reasoning"
    ]
    while merged and merged[-1]["type"] == "reasoning":  # the API refuses one that leads nowhere
        merged.pop()
    return merged


def _slot(item: Json) -> str:
    """What an item stands for in a chat message: a call, the words, or one piece of reasoning."""
    return "message" if item["type"] == "message" else str(item.get("call_id") or item)


def response_to_chat(response: Json, request: Json, model: str) -> Json:
    output = objects(response.get("output"))
    message: Json = {"role": "assistant", "content": _text(output) or None}
    if calls := [_call(item) for item in output if item.get("type") == "function_call"]:
        message["tool_calls"] = calls
    if items := _worth_sending_back(output):
        message[OUTPUT_ITEMS] = {"model": model, "items": items}
    finish_reason = _why_unfinished(response, request) or ("tool_calls" if calls else "stop")
    chat = {key: response[key] for key in KEPT_FIELDS if key in response}
    chat["choices"] = [{"index": 0, "message": message, "finish_reason": finish_reason}]
    if usage := first(response.get("usage")):
        names = {"input_tokens": "prompt_tokens", "output_tokens": "completion_tokens"}
        chat["usage"] = {names.get(key, key): value for key, value in usage.items()}
    return chat | {"object": "response"}


def _why_unfinished(response: Json, request: Json) -> str:
    why = string(first(response.get("incomplete_details")).get("reason"))
    written = first(response.get("usage")).get("output_tokens")
    # llama.cpp says "completed" even when it stopped at the limit.
    if why == "max_output_tokens" or (written and written == request.get("max_output_tokens")):
        return "length"
    status = string(response.get("status"))
    return "" if status == "completed" else why or status


def _text(output: list[Json]) -> str:
    messages = [item for item in output if item.get("type") == "message"]
    return "\n\n".join(filter(None, (split_content(m.get("content"))[0] for m in messages)))


def _call(item: Json) -> Json:
    function = {"name": item.get("name"), "arguments": item.get("arguments")}
    return {"id": item.get("call_id") or item.get("id"), "type": "function", "function": function}


def _worth_sending_back(output: list[Json]) -> list[Json]:
    """Reasoning items whole. Of the others, only what the chat message does not hold."""
    reasoning = [item for item in output if item.get("type") == "reasoning"]
    # An id refers to the reasoning before it, and the server has not stored that.
    with_ids = reasoning and all(r.get("encrypted_content") or r.get("content") for r in reasoning)
    labels = ("type", "id", "call_id", "phase") if with_ids else ("type", "call_id", "phase")
    items = []
    for item in output:
        if item.get("type") == "reasoning" and with_ids:
            items.append({k: v for k, v in item.items() if v is not None and k != "status"})
        elif item.get("type") in ("message", "function_call"):
            items.append({key: item[key] for key in labels if item.get(key)})
    return items if with_ids or any("phase" in item for item in items) else []


def chunks(events: Iterable[Json], request: Json, model: str) -> Iterator[Json]:
    """Chat chunks for a stream's events. Words pass at once, and calls come whole at the end."""
    shown: list[str] = []
    done: list[Json] = []
    response: Json = {"status": "interrupted"}  # until the server says otherwise
    event: Json = {}
    speaking = None
    for event in events:
        kind = event.get("type")
        if kind in TEXT_EVENTS and (text := string(event.get("delta"))):
            is_another_message = shown and speaking != event.get("output_index")
            shown.append(f"\n\n{text}" if is_another_message else text)
            speaking = event.get("output_index")
            yield {"choices": [{"index": 0, "delta": {"content": shown[-1]}}]}
        elif kind == "response.output_item.done":
            done += objects(event.get("item"))
        elif kind in LAST_EVENTS:
            status = str(kind).removeprefix("response.")
            response = {"status": status} | first(event.get("response"))
            break
    marks = {key: event[key] for key in ("recorded",) if key in event}
    response |= marks | {"output": response.get("output") or done}
    last = response_to_chat(response, request, model)
    message, said = last["choices"][0]["message"], "".join(shown)
    whole = message["content"] or ""
    message["content"] = whole.removeprefix(said) if whole.startswith(said) else ""
    yield as_chunk(last)
