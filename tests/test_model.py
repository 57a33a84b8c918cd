"""Sending requests, and what is said when a scripted server fails."""

import gzip
import os
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from skillkit.agent import Agent
from skillkit.ask import client
from skillkit.ask.model import Model
from skillkit.env import proxy_for
from skillkit.errors import ModelError
from skillkit.testing import calls, respond
from tests.loopback import ASK, KEY, ask

pytestmark = pytest.mark.usefixtures("env_file")
NO_RETRY = {"x-should-retry": "false"}


def error(status, message, **more):
    return httpx2.Response(status, json={"error": {"message": message, **more}}, headers=NO_RETRY)


def sse(*lines):
    text = "".join(f"{line}\n\n" for line in lines)
    return httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})


def test_nothing_is_sent_that_was_not_asked_for(server):
    ask(Model("m", base_url=server.url))
    ask(Model("m", base_url=server.url, temperature=0, extra_body={"top_k": 1}))
    assert server.requests[0] == {"model": "m", **ASK}
    assert server.requests[1] == {"model": "m", "temperature": 0, "top_k": 1, **ASK}


def test_text_that_is_not_unicode_is_still_sent(server):
    ask(Model("m", base_url=server.url), messages=[{"role": "user", "content": "名\udc80"}])
    assert server.requests[0]["messages"][0]["content"] == "名?"


FAILURES = [
    (error(401, f"Incorrect API key provided: {KEY}"), "Check TOKENHUB_API_KEY"),
    (httpx2.Response(400, json=[{"error": {"message": "Please pass a valid API key"}}]), "refused"),
    (httpx2.Response(404, text="404 page not found"), "ends in /v1"),
    (httpx2.Response(404, json={"detail": "Not Found"}), "ends in /v1"),
    (httpx2.Response(307, headers={"location": "/elsewhere"}, text="moved"), "ends in /v1"),
    (httpx2.Response(200, html="<!doctype html>" + "<p>Sign in" * 999), "HTML page.*base URL"),
    (httpx2.Response(502, html="<html>Bad gateway", headers=NO_RETRY), "server's side"),
    (httpx2.Response(200, json={"status": "ok"}), "no chat completion"),
    (httpx2.Response(200, json=[]), "no chat completion"),
    (httpx2.Response(200, text="[" * 100_000), "can't be read"),
    (error(404, "The model `hunyuan-turbo` does not exist"), '"hunyuan:hy3"'),
    (error(400, "该模型已下线"), '"hunyuan:hy3"'),
    (httpx2.Response(429, headers={"retry-after": "100"}, text="slow down"), "rate limit"),
    (error(429, "You exceeded your quota", code="insufficient_quota"), "out of credit"),
    (error(400, "This model's maximum context length is 8192 tokens"), "Shorten the history"),
    (error(400, "the request exceeds the available context size"), "Shorten the history"),
    (error(400, "gemma:2b does not support tools"), 'mode="prompt"'),
    (error(404, "No endpoints found that support tool use"), 'mode="prompt"'),
    (error(500, "tools param requires --jinja flag"), 'mode="prompt"'),
    (error(400, '"auto" tool choice requires --enable-auto-tool-choice'), 'mode="prompt"'),
    (error(400, "tool_choice 'specified' is incompatible with thinking"), "Leave tool_choice"),
    (
        httpx2.Response(
            200,
            json={
                "choices": None,
                "base_resp": {"status_code": 1008, "status_msg": "insufficient balance"},
            },
        ),
        "out of credit",
    ),
    (
        httpx2.Response(200, json={"Response": {"Error": {"Message": "Quite odd"}}}),
        r"Quite odd\)\.$",
    ),
    (httpx2.Response(200, json={"error_code": 17, "error_msg": "Quite odd"}), r"Quite odd\)\.$"),
    (httpx2.Response(400, json={"error": "Bad Request", "message": "Quite odd"}), "Quite odd"),
    (error(400, "Provider returned error", metadata={"raw": "Quite odd"}), "Quite odd"),
    (error(400, "Function tools are not supported here: use /v1/responses"), 'api="responses"'),
    (error(200, "Upstream is busy", code=429), "rate limit"),
    (httpx2.Response(200, json={"choices": [{"finish_reason": "error"}]}), "Try again"),
]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(("response", "advice"), FAILURES, ids=range(len(FAILURES)))
def test_each_failure_is_one_short_line_of_advice(response, advice, stream, server):
    server.reply = lambda request: response
    model = Model("hunyuan-turbo", base_url=server.url, api_key=KEY, provider="hunyuan")
    with pytest.raises(ModelError, match=advice) as caught:
        list(model.stream(model.prepare(ASK))) if stream else ask(model)
    assert len(str(caught.value)) < 400 and "\n" not in str(caught.value)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert len(server.requests) == 1


def test_a_server_that_is_not_running(server):
    model = Model("m", base_url=server.url)
    model.client.max_retries = 0
    server.shutdown()
    server.server_close()
    with pytest.raises(ModelError, match=r"Can't reach 127.0.0.1.*server is running"):
        ask(model)


def test_a_short_wait_is_retried(server):
    busy = httpx2.Response(429, headers={"retry-after-ms": "1"}, text="busy")
    server.reply = lambda request: busy if len(server.requests) == 1 else "done"
    assert ask(Model("m", base_url=server.url))["choices"][0]["message"]["content"] == "done"


def test_a_silent_server_is_asked_once(server):
    release = threading.Event()
    server.reply = lambda request: release.wait(10) and "late"
    with pytest.raises(ModelError, match=r"said nothing for 0\.3 s"):
        ask(Model("m", base_url=server.url, timeout=0.3))
    release.set()
    assert len(server.requests) == 1


def test_the_size_limit_counts_the_unpacked_reply(server, monkeypatch):
    packed = gzip.compress(respond(ASK, "a" * 100_000).content)
    headers = {"content-encoding": "gzip"}
    server.reply = lambda request: httpx2.Response(200, content=packed, headers=headers)
    model = Model("m", base_url=server.url)
    assert len(ask(model)["choices"][0]["message"]["content"]) == 100_000
    monkeypatch.setattr(client, "MAX_REPLY_BYTES", 50_000)
    with pytest.raises(ModelError, match="went on past"):
        ask(model)


def test_an_error_inside_a_stream(server):
    first = 'data: {"choices": [{"delta": {"content": "Hi"}}]}'
    server.reply = lambda request: sse(": waiting", first, 'data: {"error": "overloaded"}')
    chunks = Model("m", base_url=server.url).stream(ASK)
    assert next(chunks)["choices"][0]["delta"] == {"content": "Hi"}
    with pytest.raises(ModelError, match="server's side"):
        next(chunks)


@pytest.mark.parametrize(
    "chunk",
    [
        '{"base_resp": {"status_code": 1027, "status_msg": "Quite odd"}}',
        '{"code": "DataInspectionFailed", "message": "Quite odd"}',
    ],
)
def test_an_error_in_a_chunk_with_no_error_key(chunk, server):
    server.reply = lambda request: sse(f"data: {chunk}")
    with pytest.raises(ModelError, match="Quite odd"):
        list(Model("m", base_url=server.url).stream(ASK))


def test_a_stream_that_breaks_off(server):
    broken = sse('data: {"choices": []}')
    broken.headers.update({"content-length": "9999", "connection": "close"})
    server.reply = lambda request: broken
    with pytest.raises(ModelError, match="broke off"):
        list(Model("m", base_url=server.url).stream(ASK))


def test_a_server_that_cannot_stream_still_gives_its_calls(server):
    server.reply = lambda request: respond(ASK, calls(("a", {}), ("b", {})))
    (chunk,) = Model("m", base_url=server.url).stream(ASK)
    assert [call["index"] for call in chunk["choices"][0]["delta"]["tool_calls"]] == [0, 1]


def test_models_share_a_connection_unless_a_stream_is_abandoned(server):
    for _ in range(3):
        ask(Model("m", base_url=server.url))
    chunks = Model("m", base_url=server.url).stream(ASK)
    next(chunks)
    chunks.close()
    assert len(server.connections) == 1
    ask(Model("m", base_url=server.url))
    assert len(server.connections) == 2


def test_threads_get_their_own_replies(server):
    server.reply = lambda request: request["user"]
    model, users = Model("m", base_url=server.url), [str(n) for n in range(40)]
    with ThreadPoolExecutor(5) as threads:
        replies = threads.map(lambda user: ask(model, user=user), users)
    assert [reply["choices"][0]["message"]["content"] for reply in replies] == users


def test_a_proxy_is_used_for_other_machines_alone(monkeypatch):
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", "http://localhost:1")
    assert proxy_for("http://models.example/v1") == "http://localhost:1"
    for host in "localhost:8080", "127.0.0.2", "[::1]:8080":
        assert proxy_for(f"http://{host}/v1") is None


def test_a_proxy_can_be_named_in_the_env_file(monkeypatch, env_file):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    env_file.write_text("HTTPS_PROXY=localhost:1\nno_proxy=inner.example")
    assert proxy_for("https://models.example/v1") == "http://localhost:1"
    assert proxy_for("https://a.inner.example/v1") is proxy_for("http://models.example") is None


def test_an_azure_url_keeps_its_api_version(server, env_file):
    url = f"{server.url}/deployments/d/chat/completions?api-version=2025-01-01"
    env_file.write_text(f"SKILLKIT_MODEL=d\nSKILLKIT_BASE_URL={url}\nSKILLKIT_API_KEY={KEY}")
    ask(Model())
    Model().client.chat.completions.create(model="d", **ASK)
    assert server.paths == ["/v1/deployments/d/chat/completions?api-version=2025-01-01"] * 2
    assert server.headers[0]["api-key"] == KEY


def test_a_call_that_groq_refuses_in_the_last_round_ends_the_run_at_its_limit(server):
    def pay() -> None:
        """Pay."""

    refusal = error(400, "Failed", code="tool_use_failed", failed_generation='{"name": "pay"}')
    server.reply = lambda request: calls(("pay", {})) if "tools" in request else refusal
    run = Agent([pay], Model("m", base_url=server.url), max_rounds=1).run("Pay.")
    assert (run.status, run.calls[-1].name, run.calls[-1].attempts) == ("round_limit", "pay", 0)


@pytest.mark.parametrize("stream", [False, True])
def test_a_call_that_groq_refuses_goes_back_to_the_model(stream, server):
    ran = []

    def pay(amount: int) -> None:
        """Pay."""
        ran.append(amount)

    refusal = error(400, "Failed", code="tool_use_failed", failed_generation='<pay>{"amount": 1')
    refusal = sse(f"event: error\ndata: {refusal.text}") if stream else refusal
    replies = iter([refusal, calls(("pay", {"amount": 100})), "Paid."])
    server.reply = lambda request: next(replies)
    agent = Agent([pay], Model("m", base_url=server.url, provider="groq"))
    run = list(agent.stream("Pay 100."))[-1] if stream else agent.run("Pay 100.")
    assert (ran, run.answer, run.calls[0].check) == ([100], "Paid.", "read")
