"""Each provider's documented rules, checked on what a loopback server receives."""

import copy
import re

import pytest

from skillkit.ask.model import Model
from skillkit.errors import ModelError
from tests.loopback import ask

pytestmark = pytest.mark.usefixtures("env_file")
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("a", "b")]
NAMED = {"type": "function", "function": {"name": "b"}}
SIGNED = {"google": {"thought_signature": "abc"}}


def history(**extra):
    calls = [
        {"id": id_, "type": "function", "function": {"name": "shop.a", "arguments": "{}"}}
        for id_ in ("functions.a:0", "x" * 60)
    ]
    calls[0] |= extra.pop("on_call", {})
    return [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": None, "tool_calls": calls, **extra},
        *({"role": "tool", "tool_call_id": call["id"], "content": "1"} for call in calls),
        {"role": "assistant", "content": "Done", "tool_calls": [], "refusal": None},
    ]


@pytest.fixture
def sent(server):
    def send(preset, name="m", **request):
        original = copy.deepcopy(request)
        ask(Model(name, base_url=server.url, provider=preset), **request)
        assert request == original
        return server.requests[-1]

    return send


@pytest.mark.parametrize(
    ("preset", "choice", "expected"),
    [
        ("openai", NAMED, {"tools": TOOLS, "tool_choice": NAMED}),
        ("groq", "none", {"tools": TOOLS, "tool_choice": "none"}),
        ("vllm", "required", {"tools": TOOLS, "tool_choice": "required"}),
        ("hunyuan", "auto", {"tools": TOOLS, "tool_choice": "auto"}),
        ("hunyuan", "none", {}),
        ("glm", "none", {}),
        ("ollama", "none", {}),
        ("deepseek", "auto", {"tools": TOOLS}),
        ("llamacpp", NAMED, {"tools": TOOLS[1:], "tool_choice": "required"}),
        ("lmstudio", NAMED, {"tools": TOOLS[1:], "tool_choice": "required"}),
    ],
)
def test_tool_choice_is_said_in_a_form_that_is_taken(preset, choice, expected, sent):
    body = sent(preset, tools=TOOLS, tool_choice=choice)
    assert {key: body[key] for key in body.keys() - {"model", "messages"}} == expected


@pytest.mark.parametrize(
    ("preset", "field", "off"),
    [
        ("deepseek", "thinking", {"type": "disabled"}),
        ("kimi", "thinking", {"type": "disabled"}),
        ("qwen", "enable_thinking", False),
    ],
)
def test_thinking_is_turned_off_for_a_forced_call_alone(preset, field, off, sent):
    assert field not in sent(preset, tools=TOOLS)
    for choice in "required", NAMED:
        assert sent(preset, tools=TOOLS, tool_choice=choice)[field] == off


@pytest.mark.parametrize("preset", ["hunyuan", "glm", "ollama"])
def test_a_choice_that_cannot_be_kept_is_refused(preset, sent):
    with pytest.raises(ModelError, match="can't force a call"):
        sent(preset, tools=TOOLS, tool_choice="required")


def test_newer_gpt_models_take_tools_only_without_reasoning(sent):
    assert sent("openai", "gpt-5.6-sol", tools=TOOLS)["reasoning_effort"] == "none"
    assert "reasoning_effort" not in sent("openai", "gpt-5.6-sol")
    assert "reasoning_effort" not in sent("openai", "gpt-5.4-mini", tools=TOOLS)


@pytest.mark.parametrize("preset", ["openai", "groq"])
def test_tool_limit(preset, sent):
    assert len(sent(preset, tools=TOOLS * 64)["tools"]) == 128
    with pytest.raises(ModelError, match="at most 128"):
        sent(preset, tools=TOOLS * 65)


@pytest.mark.parametrize(
    ("preset", "ids"),
    [
        ("mistral", "[A-Za-z0-9]{9}"),
        ("openai", ".{1,40}"),
        ("anthropic", r"[\w-]+"),
        ("groq", ".+"),
    ],
)
def test_a_history_from_another_provider_is_accepted(preset, ids, sent):
    foreign = history(reasoning_content="Hm", annotations=[], on_call={"extra_content": SIGNED})
    _, asked, *results, last = sent(preset, messages=foreign)["messages"]
    assert asked.keys() == {"role", "content", "tool_calls"}
    assert last == {"role": "assistant", "content": "Done"}
    assert len({call["id"] for call in asked["tool_calls"]}) == 2
    for call, result in zip(asked["tool_calls"], results, strict=True):
        assert re.fullmatch(ids, call["id"]) and result["tool_call_id"] == call["id"]
        assert call.keys() == {"id", "type", "function"} and call["function"]["name"] == "shop_a"


@pytest.mark.parametrize("preset", ["deepseek", "kimi", "hunyuan", "glm", "openrouter"])
def test_reasoning_and_ids_go_back_as_they_came(preset, sent):
    asked = sent(preset, messages=history(reasoning_content=""))["messages"][1]
    assert (asked["reasoning_content"], asked["tool_calls"][0]["id"]) == ("", "functions.a:0")


def test_what_a_provider_demands_is_added_to_another_models_calls(sent):
    for preset in "deepseek", "kimi":
        assert "reasoning_content" in sent(preset, messages=history())["messages"][1]
    own = sent("gemini", messages=history(on_call={"extra_content": SIGNED}))["messages"][1]
    other = sent("gemini", messages=history())["messages"][1]
    assert own["tool_calls"][0]["extra_content"] == SIGNED
    assert "skip_thought_signature" in str(other["tool_calls"][0]["extra_content"])


def test_usage_is_asked_of_streams_where_that_is_allowed():
    assert Model("openai").prepare({"stream": True})["stream_options"] == {"include_usage": True}
    assert "stream_options" not in Model("glm", stream_options={}).prepare({"stream": True})
