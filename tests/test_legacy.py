"""The API before `tools`, there and back."""

from skillkit.legacy import messages_to_legacy, request_from_legacy, response_to_legacy
from skillkit.testing import calls


def test_a_request_survives_the_way_there_and_back():
    (call,) = calls(("add", {"a": 1}))["tool_calls"]
    messages = [
        {"role": "assistant", "content": None, "tool_calls": [{"id": "call00001", **call}]},
        {"role": "tool", "tool_call_id": "call00001", "content": "1"},
    ]
    old = list(messages_to_legacy(messages))
    assert [message["role"] for message in old] == ["assistant", "function"]
    named = {"name": "add"}
    body = request_from_legacy({"messages": old, "functions": [named], "function_call": named})
    assert body["messages"] == messages
    assert body["tools"] == [body["tool_choice"]] == [{"type": "function", "function": named}]


def test_a_response_gets_the_old_spelling():
    choice = {"message": calls(("add", {})), "finish_reason": "tool_calls"}
    response_to_legacy({"choices": [choice]})
    assert choice["message"]["function_call"] == {"name": "add", "arguments": "{}"}
    assert choice["finish_reason"] == "function_call" and "tool_calls" not in choice["message"]
