"""The API before `tools`: one call in a message, no call ids, and a `function` role.

Everything else in skillkit uses today's form, and is converted here.
"""

from collections.abc import Iterable, Iterator

from skillkit.record import Json


def messages_to_legacy(messages: Iterable[Json]) -> Iterator[Json]:
    """Several calls in one message become one message for each, followed by its result."""
    asking: Json = {}
    functions: dict[str, Json] = {}
    for message in messages:
        if calls := message.get("tool_calls"):
            asking = {key: value for key, value in message.items() if key != "tool_calls"}
            functions = {call["id"]: call["function"] for call in calls}
        elif message["role"] == "tool":
            function = functions[message["tool_call_id"]]
            yield {**asking, "function_call": function}
            yield {"role": "function", "name": function["name"], "content": message["content"]}
            asking = {**asking, "content": None}
        else:
            yield message


def messages_from_legacy(messages: Iterable[Json]) -> Iterator[Json]:
    """Each legacy call gets an id, which its result repeats. Other messages pass unchanged."""
    number = 0
    for message in messages:
        rest = {key: value for key, value in message.items() if key != "function_call"}
        if (function := message.get("function_call")) and not message.get("tool_calls"):
            number += 1
            call = {"id": f"call{number:05}", "type": "function", "function": function}
            yield rest | {"tool_calls": [call]}
        elif message.get("role") == "function":
            content = message.get("content")
            yield {"role": "tool", "tool_call_id": f"call{number:05}", "content": content}
        else:
            yield rest


def request_from_legacy(request: Json) -> Json:
    """For a server: the same request with `tools`, however it came."""
    body = request | {"messages": list(messages_from_legacy(request["messages"]))}
    choice = body.pop("function_call", None) or "auto"
    if functions := body.pop("functions", None):
        named = {"type": "function", "function": choice}
        body["tools"] = [{"type": "function", "function": function} for function in functions]
        body["tool_choice"] = choice if isinstance(choice, str) else named
        body["parallel_tool_calls"] = False
    return body


def response_to_legacy(response: Json) -> Json:
    """For a server: change a response or a chunk in place, for a request that had `functions`."""
    for choice in response["choices"]:
        message = choice.get("message") or choice["delta"]
        if calls := message.pop("tool_calls", None):
            message["function_call"] = calls[0]["function"]
        if choice.get("finish_reason") == "tool_calls":
            choice["finish_reason"] = "function_call"
    return response
