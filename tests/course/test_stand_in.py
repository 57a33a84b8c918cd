"""Lesson 14's stand-in: its shapes are the SDK's, and it refuses the usual mistakes."""

import pytest
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputText

from skillkit import ModelError
from skillkit.ask.responses import request_from_chat
from skillkit.course.stand_in import StandIn
from skillkit.examples import get_inventory
from skillkit.testing import calls, scripted

LOOK = calls(("get_inventory", {"product_id": "A0045"})) | {"content": "Let me look."}
USER = {"role": "user", "content": "How many?"}
FUNCTION = get_inventory.definition["function"]
TOOL = {"name": FUNCTION["name"], "description": FUNCTION["description"]}
TOOL |= {"input_schema": FUNCTION["parameters"]}
USE = {"type": "tool_use", "id": "a", "name": "get_inventory", "input": {"product_id": "A0045"}}
USED = {"role": "assistant", "content": [USE]}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": "37"}


def test_its_replies_fit_the_openai_sdks_types():
    api = StandIn(scripted(LOOK))
    message = api.chat(messages=[USER])["choices"][0]["message"]
    assert ChatCompletionMessage.model_validate(message).tool_calls[0].id == "call_0_0"
    words, call = api.responses(input=[USER])["output"]
    assert ResponseOutputText.model_validate(words["content"][0]).text == "Let me look."
    assert ResponseFunctionToolCall.model_validate(call).call_id == "call_0_0"


def test_one_conversation_in_three_shapes_is_one_request_to_the_model():
    api, system = StandIn(scripted("37 are left.")), {"role": "system", "content": "Be brief."}
    reply = LOOK | {"role": "assistant", "tool_calls": [LOOK["tool_calls"][0] | {"id": "a"}]}
    result = {"role": "tool", "tool_call_id": "a", "content": "37"}
    chat = {"messages": [system, USER, reply, result], "tools": [get_inventory.definition]}
    api.chat(**chat)
    api.responses(**request_from_chat(chat, ""))
    blocks = [{"type": "text", "text": "Let me look."}, USE]
    turns = [USER, USED | {"content": blocks}, USER | {"content": [RESULT]}]
    api.messages(system="Be brief.", messages=turns, tools=[TOOL], max_tokens=9)
    [asked] = api.rounds.values()
    assert asked.request == chat | {"model": "scripted"}


@pytest.mark.parametrize(
    ("turns", "why"),
    [
        ([USED, {"role": "tool", "tool_call_id": "a", "content": "37"}], "role can't be 'tool'"),
        ([USER | {"content": [RESULT]}], "answers no call"),
        ([USED, USER | {"content": [RESULT, RESULT]}], "answers no call"),
        ([USED], "not followed by its result"),
        ([USED, USER | {"content": [{"type": "text", "text": "Here."}, RESULT]}], "not followed"),
        ([USED, USED | {"content": [RESULT]}], "type can't be 'tool_result'"),
        ([USED, USER | {"content": [RESULT | {"content": 37}]}], "'content'"),
        ([USED | {"content": [USE | {"input": "{}"}]}], "'input'"),
        ([[USE]], "'role'"),
    ],
)
def test_messages_refuses(turns, why):
    with pytest.raises(ModelError, match=why):
        StandIn(scripted("Hello")).messages(messages=[USER, *turns], max_tokens=9)


def test_a_definition_in_another_apis_shape_is_refused():
    api = StandIn(scripted("Hello"))
    with pytest.raises(ModelError, match="'name'"):
        api.responses(input=[USER], tools=[get_inventory.definition])
    with pytest.raises(ModelError, match="'input_schema'"):
        api.messages(messages=[USER], tools=[FUNCTION], max_tokens=9)
    with pytest.raises(ModelError, match="'function'"):
        api.chat(messages=[USER], tools=[TOOL])
