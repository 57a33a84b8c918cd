"""Recording and replaying requests, against a scripted server."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

from skillkit import local
from skillkit.ask.model import Model
from skillkit.errors import DefinitionError, ModelError
from skillkit.read.stream import StreamReader
from skillkit.recording import replay
from skillkit.recording.file import Recording, digest
from skillkit.testing import respond, scripted
from tests.loopback import ASK, KEY, ask

pytestmark = pytest.mark.usefixtures("env_file")
FILE = Path("recordings", "test.json")


@pytest.fixture
def mode(monkeypatch):
    def start(name):
        monkeypatch.setenv("SKILLKIT_RECORDINGS", name)
        replay(FILE)

    start("record")
    return start


@pytest.fixture
def built_in(monkeypatch):
    """Stands in for the engine, and lists what it was asked."""
    asked = []

    def answer(request):
        asked.append(json.loads(request.content))
        return respond(asked[-1], f"reply {len(asked)}")

    monkeypatch.setattr(local, "transport", lambda name: httpx2.MockTransport(answer))
    return asked


def test_every_way_of_asking_replays(server, mode):
    model = Model("m", base_url=server.url)
    chunks, response = list(model.stream(model.prepare(ASK))), ask(model)
    mode("on")
    replay(None)
    model = Model("m", base_url=server.url)
    assert model.client  # made before replay() is called
    replay(FILE)
    with ThreadPoolExecutor() as thread:
        assert thread.submit(ask, model).result() == response
    assert list(model.stream(model.prepare(ASK))) == chunks
    create = model.client.chat.completions.create
    assert create(model="m", **ASK).choices[0].message.content == "done"
    assert list(create(model="m", stream=True, **ASK))[-1].choices[0].finish_reason == "stop"
    assert all(each["recorded"] for each in [response, *chunks]) and len(server.requests) == 2


def test_anything_else_is_live_and_is_not_written(server, mode):
    ask(Model("m", base_url=server.url))
    saved = FILE.read_bytes()
    mode("on")
    assert "recorded" not in ask(Model("m", base_url=server.url, temperature=1))
    assert "recorded" not in ask(Model("other", base_url=server.url))
    mode("off")
    assert "recorded" not in ask(Model("m", base_url=server.url))
    assert FILE.read_bytes() == saved


def test_a_server_does_not_get_the_replies_of_its_namesake(server, mode, built_in):
    ask(Model("local"))
    mode("on")
    assert "recorded" not in ask(Model("local", base_url=server.url))


def test_call_ids_and_ports_do_not_count_but_their_pairing_does():
    def key(first, second, answered, port=1):
        asked = {"tool_calls": [{"id": first}, {"id": second}]}
        result = {"tool_call_id": answered, "content": f"http://127.0.0.1:{port}/a"}
        return digest("m", "completions", {"messages": [asked, result]})

    assert key("a", "b", "a") == key("x", "y", "x", port=2) != key("a", "b", "b")


def test_no_key_is_written(server, mode, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "gsk_0123456789")
    server.reply = lambda request: f"{KEY} gsk_0123456789"
    ask(Model("m", base_url=server.url, api_key=KEY), messages=[{"role": "user", "content": KEY}])
    assert "0123456789" not in FILE.read_text("utf-8") and "[key]" in FILE.read_text("utf-8")


def test_a_refusal_is_kept_but_a_passing_failure_is_not(server, mode):
    model = Model("m", base_url=server.url)
    for status in 401, 200, 400:
        assert not FILE.exists()
        server.reply = lambda _, status=status: httpx2.Response(status, json={"error": "No id"})
        with pytest.raises(ModelError):
            ask(model)
    mode("only")
    with pytest.raises(ModelError, match="400: No id"):
        ask(Model("m", base_url=server.url))
    assert len(server.requests) == 3


def test_a_stale_reply_serves_until_it_is_recorded_again(mode, built_in, monkeypatch):
    first = ask(Model())
    assert ask(Model()) == first
    monkeypatch.setattr(local, "REVISION", "next")
    mode("only")
    assert ask(Model()) == first
    mode("record")
    assert ask(Model())["choices"][0]["message"]["content"] == "reply 2"


def test_several_processes_add_to_one_file_without_loss(server, mode):
    code = f"""import sys; from skillkit import Model, replay
replay({str(FILE)!r})
model = Model("m", base_url={server.url!r})
for n in range(15):
    model.complete({{"messages": [{{"role": "user", "content": f"{{sys.argv[1]}} {{n}}"}}]}})"""
    processes = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "abc"]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert len(Recording(FILE).replies) == 45


def test_what_the_built_in_model_tells_of_its_inside_is_kept_but_not_its_progress(
    mode, monkeypatch
):
    words = {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}
    sent = [{"choices": [], "progress": 0.5}, words, {"choices": [], "inside": {"steps": 2}}]
    text = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in sent)
    live = httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})
    monkeypatch.setattr(local, "transport", lambda name: httpx2.MockTransport(lambda _: live))
    reader = StreamReader(())
    for chunk in Model().stream(ASK):
        reader.feed(chunk)
    assert reader.response()["inside"] == {"steps": 2}
    assert "progress" not in FILE.read_text("utf-8")


@pytest.mark.parametrize("name", ["on", "record"])
def test_an_error_of_the_built_in_model_reaches_the_user_as_it_is(name, mode, monkeypatch):
    def refuse(request):
        raise ModelError("Run `skillkit setup` first.")

    mode(name)
    monkeypatch.setattr(local, "transport", lambda name: httpx2.MockTransport(refuse))
    for send in ask, lambda model: list(model.stream(ASK)):
        with pytest.raises(ModelError, match=r"^Run `skillkit setup` first\.$"):
            send(Model("local:smollm2"))


def test_scripted_replies_are_not_recorded(mode):
    assert "recorded" not in ask(scripted("Hi"))
    assert not FILE.exists()


def test_under_nbval_nothing_is_live_and_settings_are_ignored(monkeypatch, env_file, built_in):
    env_file.write_text("SKILLKIT_RECORDINGS=off\nSKILLKIT_MODEL=ollama")
    monkeypatch.setenv("SKILLKIT_MODEL", "lmstudio:m")
    monkeypatch.setenv("PYTEST_CURRENT_TEST", "a.ipynb::Cell 0 (setup)")
    assert Model().label == "local"
    with pytest.raises(ModelError, match="names no recording"):
        ask(Model())
    replay(FILE)
    with pytest.raises(ModelError, match=r"test.json has no reply.*'Hello'.*skillkit record"):
        ask(Model())
    with pytest.raises(DefinitionError, match="names no provider"):
        Model("hunyuan-turbo")
    assert not built_in
    monkeypatch.setenv("SKILLKIT_RECORDINGS", "off")
    assert Model().label == "lmstudio:m"


@pytest.mark.parametrize("name", [None, "deepseek", "deepseek-flash"])
def test_a_hosted_model_replays_with_no_settings(name, mode, env_file, monkeypatch):
    env_file.write_text(
        f"SKILLKIT_MODEL=deepseek\nSKILLKIT_BASE_URL=https://api.deepseek.com\nDEEPSEEK_API_KEY={KEY}"
    )
    stand_in = httpx2.MockTransport(lambda request: respond(ASK, "done"))
    monkeypatch.setattr("skillkit.ask.client.Network", lambda endpoint: stand_in)
    response = ask(Model(name))
    env_file.write_text("")
    mode("only")
    replay(None)
    early = Model(name)
    replay(FILE)
    for model in early, Model(name):
        assert (ask(model), model.label) == (response, "deepseek:deepseek-flash")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{"version": 2}', "newer skillkit"),
        ("<<<<<<< HEAD", "not a readable recording"),
        ("[]", "not a readable recording"),
        ('{"version": 1, "model": "", "replies": {"a": {}}}', "no response"),
    ],
)
def test_a_bad_file_is_refused(text, says):
    Path("bad.json").write_text(text, "utf-8")
    with pytest.raises(DefinitionError, match=says):
        replay("bad.json")
