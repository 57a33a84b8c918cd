"""Check a Chat Completions request, and bring its older and newer spellings to one form."""

from typing import Any

from skillkit.local.engine import Refusal
from skillkit.record import Json

LONGEST_REPLY = 1024  # tokens, unless the request says otherwise: a small model can loop for ever
CALL_FIELDS = ("name", "arguments")
ROLES = {"developer": "system", "function": "tool"}


def normalize(body: Json) -> Json:
    """The request with `tools` only, text for content, and defaults that make replies repeat."""
    request = {key: value for key, value in body.items() if value is not None}
    request.setdefault("temperature", 0)
    request["max_tokens"] = request.pop("max_completion_tokens", body.get("max_tokens"))
    request["max_tokens"] = int(request["max_tokens"] or LONGEST_REPLY)
    if request.get("n", 1) != 1:
        raise Refusal("The local model gives one choice: n must be 1.")
    if not request.get("messages"):
        raise Refusal("'messages' must hold at least one message.")
    request["messages"] = messages(request["messages"])

    if functions := request.pop("functions", None):
        request["tools"] = [{"type": "function", "function": function} for function in functions]
        request["tool_choice"] = request.pop("function_call", "auto")
        request["parallel_tool_calls"] = False
    tools = {tool["function"]["name"]: tool for tool in request.get("tools", ())}
    for name, tool in tools.items():
        schema = tool["function"].get("parameters") or {}
        if not isinstance(name, str) or not isinstance(schema.get("properties", {}), dict):
            raise Refusal(f"The function {name!r} needs a name, and a JSON Schema as parameters.")
    choice = request.get("tool_choice", "auto")
    if isinstance(choice, dict):
        name = choice.get("function", choice)["name"]
        if name not in tools:
            raise Refusal(f"'tool_choice' names {name!r}, which is not among the tools.")
        request |= {"tools": [tools[name]], "tool_choice": "required"}
    elif choice not in ("auto", "none", "required"):
        raise Refusal(f"'tool_choice' is auto, none, required or a function, not {choice!r}.")
    elif choice == "required" and not tools:
        raise Refusal("'tool_choice' is 'required', but there are no tools.")
    return request


def messages(given: list[Json]) -> list[Json]:
    written, ids = list[Json](), list[str]()
    for message in given:
        role = ROLES.get(message["role"], message["role"])
        if role not in ("system", "user", "assistant", "tool"):
            raise Refusal(f"A message has the unknown role {role!r}.")
        new: Json = {"role": role, "content": text_of(message.get("content"))}
        calls = message.get("tool_calls")
        if function := message.get("function_call"):
            calls = [{"id": f"call_{len(ids)}", "type": "function", "function": function}]
        if calls:
            if not all(isinstance(c["function"][k], str) for c in calls for k in CALL_FIELDS):
                raise Refusal("A call's name and arguments must both be strings.")
            new["tool_calls"] = calls
            ids += [call["id"] for call in calls]
        if role == "tool":
            is_legacy = message["role"] == "function" and ids
            new["tool_call_id"] = ids[-1] if is_legacy else message.get("tool_call_id")
            if new["tool_call_id"] not in ids:
                raise Refusal("A 'tool' message must carry the tool_call_id of an earlier call.")
        written.append(new)
    return written


def text_of(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and all(part["type"] == "text" for part in content):
        return "\n".join(part["text"] for part in content)
    raise Refusal("A message's content must be a string, or parts of the type 'text'.")
