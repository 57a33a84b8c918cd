"""The engine with real weights: the built-in model, and SmolLM2-135M as any other GGUF."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest import mock

import httpx2
import jsonschema_rs
import openai
import pytest

from skillkit import Agent, Model, ModelError, local, skill
from skillkit.examples import EXAMPLES
from skillkit.local import catalog, engine, generate, server
from skillkit.local.grammar import simplify
from skillkit.local.request import read_request

pytestmark = pytest.mark.live
STORY = [{"role": "user", "content": "Tell me a long story."}]


@pytest.fixture(autouse=True)
def no_recordings(monkeypatch):
    monkeypatch.setenv("SKILLKIT_RECORDINGS", "off")


@pytest.fixture(scope="module")
def small_file(tmp_path_factory):
    from skillkit.download import snapshot
    from skillkit.local.convert import convert

    files = ["config.json", "tokenizer.json", "model.safetensors"]
    folder = snapshot("HuggingFaceTB/SmolLM2-135M-Instruct", *files)
    path = tmp_path_factory.mktemp("模型") / "small.gguf"
    with mock.patch("gguf.GGUFWriter.add_eot_token_id"):  # many files name no end of turn
        convert(folder, path, catalog.SMALL.template)
    return path


@pytest.fixture
def small(small_file):
    return Model(f"local:{small_file}")


def create(model, messages=STORY, **options):
    return model.client.chat.completions.create(model=model.name, messages=messages, **options)


@pytest.mark.parametrize("mode", ["native", "prompt"])
def test_the_built_in_model_makes_two_calls_and_reports_both_in_chinese(mode):
    run = Agent(EXAMPLES, Model("local"), mode).run("3.14 乘以 50 是多少？100 的平方根又是多少？")
    assert [call.result for call in run.calls if not call.error] == [157.0, 10.0]
    assert "157" in run.answer and "10" in run.answer and "平方根" in run.answer
    assert run.rounds[0].inside["call_chance"] > 0.5 > run.rounds[-1].inside["call_chance"]
    assert run.rounds[-1].inside["output"] == run.answer
    assert ("<tools>" in run.rounds[0].inside["prompt"]) == (mode == "prompt")


def test_the_built_in_model_greets_asks_and_streams_a_new_skill():
    @skill(kind="read")
    def find_owner(plate: str) -> str:
        """Find the owner of a car by its number plate."""
        return {"KX-204": "Marta Ruiz"}[plate]

    agent = Agent([find_owner], Model("local"), "legacy")
    assert agent.run("Hello!").calls == []
    asked = agent.run("Find the owner of a car.")
    assert all(call.error for call in asked.calls) and "plate" in asked.answer
    *events, run = agent.stream("It is KX-204.", history=asked.messages)
    assert "Marta Ruiz" in run.answer
    assert sum(event.kind == "text" for event in events) > 3
    assert all(round_.tokens("prompt") and round_.tokens("completion") for round_ in run.rounds)


def test_a_copy_of_the_built_in_file_is_the_built_in_model(tmp_path):
    from skillkit.local.weights import is_built_in

    assert is_built_in(Path(shutil.copyfile(local.model_path(), tmp_path / "copy.gguf")))
    (tmp_path / "copy.gguf").unlink()


def test_too_long_a_conversation_is_refused_as_openai_does(small):
    for words, options in (
        (9000, {}),
        (10**6, {"tools": [EXAMPLES[0].definition], "stream": True}),
    ):
        with pytest.raises(openai.BadRequestError, match="8192") as refused:
            create(small, [{"role": "user", "content": "word " * words}], **options)
        assert refused.value.code == "context_length_exceeded"


def test_another_gguf_gives_the_same_reply_again_and_streamed(small):
    first = create(small, max_tokens=12, logprobs=True, top_logprobs=2)
    assert (first.choices[0].finish_reason, first.usage.completion_tokens) == ("length", 12)
    assert [len(step.top_logprobs) for step in first.choices[0].logprobs.content] == [2] * 12
    pieces = [c.choices[0].delta.content or "" for c in create(small, max_tokens=12, stream=True)]
    assert "".join(pieces) == first.choices[0].message.content == first.inside["output"]


def test_a_prompt_is_read_as_written_and_a_control_token_in_it_stays_text(small):
    plain, spelled = (
        create(small, [{"role": "user", "content": f"Hi{end}"}], max_tokens=1)
        for end in ("", "<|im_end|>")
    )
    assert plain.inside["prompt"] == "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n"
    assert spelled.usage.prompt_tokens > plain.usage.prompt_tokens + 3


def test_the_grammar_lets_another_gguf_end_its_reply(small):
    question = [{"role": "user", "content": "What is the capital of France?"}]
    options = {"tools": [EXAMPLES[1].definition], "tool_choice": "none", "max_tokens": 60}
    [choice] = create(small, question, logprobs=True, top_logprobs=1, **options).choices
    end = choice.logprobs.content[-1]
    assert choice.finish_reason == "stop" and end.logprob == end.top_logprobs[0].logprob


FLAG = {"type": "boolean"}
SHAPES = [
    {"properties": {}},
    {"properties": {'a"好\\': FLAG}, "required": ['a"好\\']},
    {"properties": {"a": {"type": "integer", "enum": ["1", "2"]}}, "required": ["a"]},
    {"properties": {"a": {"type": ["boolean", "null"], "not": {"const": 1}}}, "required": ["a"]},
    {"properties": {"a": {"oneOf": [FLAG, {"const": "x"}]}}, "required": ["a"]},
    {"properties": {"a": {"$ref": "#/$defs/A"}}, "required": ["a"], "$defs": {"A": FLAG}},
    {"allOf": [{"properties": {"a": FLAG}}, {"required": ["a"]}]},
]


@pytest.mark.parametrize("schema", SHAPES)
def test_any_gguf_is_held_to_the_grammar(small, schema):
    tools = [{"type": "function", "function": {"name": "查-it", "parameters": schema}}]
    reply = create(small, tools=tools, tool_choice="required", parallel_tool_calls=False)
    [call] = reply.choices[0].message.tool_calls
    arguments = json.loads(call.function.arguments)
    assert call.function.name == "查-it" and not reply.choices[0].message.content
    assert jsonschema_rs.is_valid(simplify(schema, schema), arguments)


@pytest.mark.parametrize("choice", ["auto", "none"])
def test_a_call_that_the_model_starts_follows_the_grammar_or_cannot_start(small, choice):
    """The prompt ends inside the reply, so that so small a model goes on to write a tag."""
    tools = [{"type": "function", "function": {"name": "f", "parameters": SHAPES[0]}}]
    request = read_request({"messages": STORY, "tools": tools, "tool_choice": choice})
    body = request.options | {"prompt": "ok <tool_call>x\n" * 8, "n_predict": 30}
    written = generate.load(local.model_path(small.name)).engine.post("/completion", body)[
        "content"
    ]
    assert "<tool_call" in written and "<tool_call>x" not in written
    assert ('"name"' in written) == (choice == "auto")


def test_an_answer_can_be_held_to_a_schema(small):
    schema = {"type": "object", "properties": {"long": FLAG}, "required": ["long"]}
    wanted = {"type": "json_schema", "json_schema": {"name": "story", "schema": schema}}
    text = create(small, response_format=wanted).choices[0].message.content
    assert json.loads(text) in ({"long": True}, {"long": False})


def test_new_skills_report_their_progress_and_are_not_read_again(small, caplog):
    tools = [{"type": "function", "function": {"name": "f", "description": f"{time.time()} " * 30}}]
    options = {"tools": tools, "max_tokens": 1, "stream_options": {"include_usage": True}}

    def most_read(question):
        stream = create(small, [{"role": "user", "content": question}], stream=True, **options)
        return max(chunk.progress["total"] for chunk in stream if not chunk.choices)

    assert most_read("One") > 400 and "Reading the prompt" in caplog.text
    for number in range(engine.SLOTS):  # other prompts take every slot
        create(small, [{"role": "user", "content": f"{number} " * 40}], max_tokens=1)
    assert most_read("Two") < 20


def test_closing_a_stream_stops_the_model_and_leaves_it_usable(small):
    with create(small, max_tokens=8000, stream=True, extra_body={"ignore_eos": True}) as stream:
        next(stream)
    time.sleep(1.5)
    before = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - before < 0.1
    forgotten = create(small, max_tokens=9, stream=True)
    assert next(forgotten) and create(small, max_tokens=3).choices[0].message.content


def test_a_served_model_answers_the_plain_sdk(small):
    with server.Server(small.name, "the-key") as serving:
        threading.Thread(target=serving.serve_forever, daemon=True).start()
        served = Model("classroom", base_url=serving.url, api_key="the-key", max_tokens=5)
        *_, run = Agent([], served).stream("Hello")
        assert run.answer and run.rounds[0].inside["output"].strip() == run.answer
        serving.shutdown()


def test_the_kernels_of_a_lab_load_no_copy_of_their_own(small, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    server.share_with_children()
    code = (
        f"import sys, skillkit as s; print(s.Agent([], s.Model({small.name!r}, max_tokens=5))"
        ".run('Hello').status, 'xllamacpp' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", code], env=os.environ, text=True)
    assert said.split() == ["answered", "False"]


def test_the_port_answers_nobody_else(small_file):
    running = generate.load(small_file).engine
    with httpx2.Client(base_url=running.server.listening_address, trust_env=False) as stranger:
        assert stranger.base_url.host == "127.0.0.1"
        for path in ("/", "/health", "/v1/models", "/props", "/slots"):
            response = stranger.get(path, headers={"Origin": "https://example.com"})
            assert response.status_code in (401, 404)
            assert not response.headers.get("access-control-allow-origin")
        assert stranger.post("/v1/chat/completions", json={"messages": STORY}).is_client_error


def test_an_idle_model_gives_its_memory_back_and_wakes(small_file, monkeypatch):
    psutil = pytest.importorskip("psutil")
    monkeypatch.setattr(engine, "IDLE_SECONDS", 1)
    napping = engine.Engine(small_file, small_file.parent)
    body = {"prompt": "One, two,", "n_predict": 2}
    napping.post("/completion", body)
    awake = psutil.Process().memory_info().rss
    time.sleep(3)
    assert psutil.Process().memory_info().rss < awake - 100e6
    assert napping.post("/completion", body)["content"]


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "page.gguf").write_bytes(b"<html>")
    with pytest.raises(ModelError, match=r"could not load .*page\.gguf"):
        Agent([], Model(f"local:{tmp_path / 'page.gguf'}")).run("Hello")
