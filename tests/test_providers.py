"""Each provider's documented rules, checked on what a loopback server receives."""

import copy
import re

import httpx2
import pytest

from skillkit import Agent, Skill, replay
from skillkit.ask.model import Model
from skillkit.errors import ModelError
from skillkit.testing import calls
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


def test_reasoning_models_get_the_newer_name_of_the_token_limit(sent):
    assert sent("openai", "gpt-5.4-mini", max_tokens=9)["max_completion_tokens"] == 9
    assert "max_tokens" not in sent("openai", "o4-mini", max_tokens=9)
    assert sent("openai", "gpt-4.1", max_tokens=9)["max_tokens"] == 9


def test_open_qwen3_models_think_only_in_a_stream():
    assert Model("qwen:qwen3-235b-a22b").prepare({})["enable_thinking"] is False
    assert "enable_thinking" not in Model("qwen:qwen3-8b").prepare({"stream": True})
    assert "enable_thinking" not in Model("qwen").prepare({})


def test_deepseek_gets_reasoning_on_every_assistant_turn(sent):
    messages = sent("deepseek", messages=history(), tools=TOOLS)["messages"]
    assert [m.get("reasoning_content") for m in messages] == [None, "", None, None, ""]


@pytest.mark.parametrize("preset", ["", "anthropic", "kimi", "mistral"])
@pytest.mark.parametrize("blank", ["", " \n", None, []])
def test_a_blank_assistant_turn_is_left_out(preset, blank, sent):
    user = {"role": "user", "content": "Hi"}
    messages = [user, {"role": "assistant", "content": blank}, user]
    left = [user | {"content": "Hi\n\nHi"}] if preset == "mistral" else [user, user]
    assert sent(preset, messages=messages)["messages"] == left


def test_blank_text_beside_a_call_or_in_a_result_is_not_sent_where_it_is_refused(sent):
    messages = history(content=" ")
    messages[2]["content"] = ""
    _, asked, result, *_ = sent("anthropic", messages=messages)["messages"]
    assert (asked["content"], result["content"]) == (None, "(empty)")


@pytest.mark.parametrize(("preset", "name"), [("mistral", "m"), ("vllm", "mistralai/Devstral")])
def test_mistral_gets_an_assistant_turn_between_a_result_and_the_user(preset, name, sent):
    messages = [*history()[:-1], {"role": "user", "content": "Stop."}]
    roles = [message["role"] for message in sent(preset, name, messages=messages)["messages"]]
    assert roles == ["user", "assistant", "tool", "tool", "assistant", "user"]
    assert len(sent("openai", messages=messages)["messages"]) == len(messages)


@pytest.mark.parametrize("name", ["ministral-3b", "google/gemma-3-27b-it"])
def test_a_question_after_a_failed_one_joins_it_where_turns_must_alternate(name, sent):
    one, two = ({"role": "user", "content": text} for text in ("One?", "Two?"))
    joined = [{"role": "user", "content": "One?\n\nTwo?"}]
    assert sent("vllm", name, messages=[one, two])["messages"] == joined
    blank, parts = {"role": "assistant", "content": ""}, two | {"content": [{"text": "Two?"}]}
    messages = sent("vllm", name, messages=[one, blank, parts])["messages"]
    assert [m["role"] for m in messages] == ["user", "assistant", "user"] and messages[1]["content"]
    assert sent("vllm", messages=[one, two])["messages"] == [one, two]


@pytest.mark.parametrize("stream", [False, True])
def test_a_name_that_starts_with_a_digit_goes_there_and_back(stream, server):
    def named(name):
        return Skill.from_dict({"name": name, "description": "Check."}, lambda: name)

    def reply(request):
        assert all(name[0].isalpha() for name in re.findall(r"'name': '(.*?)'", str(request)))
        return calls(("fn_2fa", {})) if len(request["messages"]) == 1 else "Done."

    server.reply, model = reply, Model("m", base_url=server.url, provider="kimi")
    agent = Agent([named("2fa")], model)
    run = list(agent.stream("Go."))[-1] if stream else agent.run("Go.", tool_choice="2fa")
    assert (run.calls[0].result, run.answer) == ("2fa", "Done.")
    with pytest.raises(ModelError, match="Rename one"):
        Agent([named("2fa"), named("fn_2fa")], model).run("Go.")


PAGES = [{"role": "user", "content": "word " * 4000}]  # about 5,000 tokens


def test_ollama_is_asked_for_its_window_and_never_gets_more(server):
    model, window = Model("m", base_url=server.url, provider="ollama"), 4096
    server.get = lambda path: httpx2.Response(
        200, json={"models": [{"name": "m:latest", "context_length": window}]}
    )
    assert 2500 < model.room_for_messages({"messages": PAGES}) < 4096
    with pytest.raises(ModelError, match=r"holds 4,096.*OLLAMA_CONTEXT_LENGTH"):
        ask(model, messages=PAGES)
    assert "/v1/chat/completions" not in server.paths
    window = 32768
    assert model.room_for_messages({"messages": PAGES}) is None
    assert ask(model, messages=PAGES)["choices"]


def test_ollama_loads_the_model_to_tell_its_window(server):
    loaded = [{"name": "m", "context_length": 32768}]
    server.get = lambda path: httpx2.Response(200, json={"models": loaded * len(server.paths)})
    ask(Model("m", base_url=server.url, provider="ollama"), messages=PAGES)
    assert server.paths == ["/api/generate", "/v1/chat/completions"]


def test_a_window_can_be_given_and_other_servers_have_none(server):
    assert ask(Model("m", base_url=server.url), messages=PAGES)
    assert ask(
        Model("m", base_url=server.url, provider="ollama", context_window=9000), messages=PAGES
    )
    for model in (
        Model("m", base_url=server.url, context_window=999),
        Model("m", base_url=server.url, provider="ollama"),
    ):
        with pytest.raises(ModelError, match="would cut it"):
            ask(model, messages=PAGES)


def test_a_recording_keeps_the_window_of_a_model_that_had_to_be_loaded(server, monkeypatch):
    loaded = [{"name": "m", "context_length": 32768}]
    server.get = lambda path: httpx2.Response(200, json={"models": loaded * len(server.paths)})
    for mode in "record", "only":
        monkeypatch.setenv("SKILLKIT_RECORDINGS", mode)
        replay("a.json")
        assert ask(Model("m", base_url=server.url, provider="ollama"), messages=PAGES)["recorded"]
