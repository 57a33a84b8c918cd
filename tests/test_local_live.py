"""The engine with real weights: the built-in model, and its 135M sibling as any other GGUF."""

import time

import httpx2
import openai
import pytest

from skillkit import Agent, Model, ModelError, skill
from skillkit.examples import EXAMPLES
from skillkit.local import engine, weights

pytestmark = pytest.mark.live
STORY = [{"role": "user", "content": "Tell me a long story."}]


@pytest.fixture(autouse=True)
def no_recordings(monkeypatch):
    monkeypatch.setenv("SKILLKIT_RECORDINGS", "off")


@pytest.fixture(scope="module")
def small_file(tmp_path_factory):
    from skillkit.local.convert import convert

    files = [weights.download("HuggingFaceTB/SmolLM2-135M-Instruct", f) for f in weights.CHECKPOINT]
    path = tmp_path_factory.mktemp("模型") / "small.gguf"
    convert(files[0].parent, path)
    return path


@pytest.fixture
def small(small_file):
    return Model(f"local:{small_file}")


def create(model, messages=STORY, **options):
    return model.client.chat.completions.create(model=model.name, messages=messages, **options)


@pytest.mark.parametrize("mode", ["native", "prompt"])
def test_the_built_in_model_makes_two_calls_and_reports_both(mode):
    run = Agent(EXAMPLES, Model("local"), mode).run("3.14 乘以 50 是多少？100 的平方根又是多少？")
    assert [call.result for call in run.calls] == [157.0, 10.0]
    assert "157" in run.answer and "10." in run.answer


def test_the_built_in_model_greets_asks_and_streams_a_new_skill():
    @skill(kind="read")
    def find_owner(plate: str) -> str:
        """Find the owner of a car by its number plate."""
        return {"KX-204": "Room 512"}[plate]

    agent = Agent([find_owner], Model("local"), "legacy")
    assert agent.run("Hello!").calls == []
    asked = agent.run("Find the owner of a car.")
    assert asked.calls == [] and "plate" in asked.answer
    *events, run = agent.stream("It is KX-204.", history=asked.messages)
    assert "512" in run.answer
    assert sum(event.kind == "text" for event in events) > 3
    assert all(round_.tokens("prompt") and round_.tokens("completion") for round_ in run.rounds)


def test_too_long_a_conversation_is_refused_as_openai_does():
    long = [{"role": "user", "content": "word " * 9000}]
    for options in ({}, {"tools": [EXAMPLES[0].definition], "stream": True}):
        with pytest.raises(openai.BadRequestError, match="8192") as refused:
            create(Model("local"), long, **options)
        assert refused.value.code == "context_length_exceeded"


def test_another_gguf_gives_the_same_reply_again_and_streamed(small):
    first = create(small, max_tokens=12)
    assert first == create(small, max_tokens=12)
    assert (first.choices[0].finish_reason, first.usage.completion_tokens) == ("length", 12)
    pieces = [c.choices[0].delta.content or "" for c in create(small, max_tokens=12, stream=True)]
    assert "".join(pieces) == first.choices[0].message.content


def test_another_gguf_is_shown_the_tools_by_its_own_template(small):
    bare = create(small, max_tokens=1).usage.prompt_tokens
    offered = create(small, max_tokens=1, tools=[EXAMPLES[0].definition]).usage.prompt_tokens
    assert offered > bare + 100


def test_closing_a_stream_stops_the_model_and_leaves_it_usable(small):
    with create(small, max_tokens=8000, stream=True, extra_body={"ignore_eos": True}) as stream:
        next(stream)
    time.sleep(1.5)
    before = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - before < 0.1
    assert create(small, max_tokens=3).choices[0].message.content


def test_the_port_answers_nobody_else(small_file):
    running = engine.engine_for(small_file)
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
    napping, body = engine.Engine(small_file), {"prompt": "One, two,", "n_predict": 2}
    napping.post("/completion", body)
    awake = psutil.Process().memory_info().rss
    time.sleep(3)
    assert psutil.Process().memory_info().rss < awake - 100e6
    assert napping.post("/completion", body)["content"]


def test_the_primer_is_read_once_and_again_only_if_its_file_is_spoilt(small_file):
    running, primer = engine.engine_for(small_file), "One, two, three. " * 20

    def tokens_read():
        running.post("/completion", {"prompt": "Something else", "n_predict": 1})
        running.primed_until = 0
        running.prime(primer)
        body = {"prompt": primer.strip(), "n_predict": 1}
        return running.post("/completion", body)["timings"]["prompt_n"]

    assert tokens_read() == 1
    [saved] = small_file.parent.glob("*.state")
    written = saved.stat()
    assert tokens_read() == 1 and saved.stat().st_mtime_ns == written.st_mtime_ns
    saved.write_bytes(b"half")
    assert tokens_read() == 1 and saved.stat().st_size == written.st_size


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "page.gguf").write_bytes(b"<html>")
    with pytest.raises(ModelError, match=r"could not load .*page\.gguf"):
        Agent([], Model(f"local:{tmp_path / 'page.gguf'}")).run("Hello")
