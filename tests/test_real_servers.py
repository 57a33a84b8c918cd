"""The llamacpp and ollama presets against the real servers. docs/models.md has the command."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import pytest

from skillkit import Agent, Model, ModelError, local

PROGRAMS = os.environ.get("REAL_SERVERS", "")
pytestmark = pytest.mark.live

# Ollama takes a Go template, and offers tools only to a model whose template mentions them.
MODELFILE = '''FROM "{path}"
PARAMETER num_ctx 1024
PARAMETER num_thread 1
PARAMETER stop <|im_end|>
TEMPLATE """<|im_start|>system
{{ .System }}{{ if .Tools }}You are an expert in composing functions. You have these tools:
<tools>{{ .Tools }}</tools>
Write calls in this format, with no other text:
<tool_call>[{"name": "func_name1", "arguments": {"argument1": "value1"}}]</tool_call>
{{- end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "tool" }}<|im_start|>user
Result: {{ .Content }}
Now answer my question in a plain sentence.<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{- end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
'''


def get_inventory(product_id: str) -> int:
    """Look up how many units of a product are in stock."""
    return {"A0045": 37}[product_id]


@contextmanager
def running(command, url, environment=None):
    with subprocess.Popen(command, env=environment) as process:
        try:
            for _ in range(240):
                assert process.poll() is None, "the server did not start"
                with suppress(httpx2.TransportError):
                    if httpx2.get(f"{url}/models", trust_env=False).is_success:
                        break
                time.sleep(0.5)
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module", params=["llamacpp", "ollama"])
def model(request, tmp_path_factory):
    if not PROGRAMS:
        pytest.skip("REAL_SERVERS names no folder of servers")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, path = f"http://127.0.0.1:{port}/v1", local.model_path("local:smollm2")
    model = Model("smollm2", base_url=url, provider=request.param, temperature=0, max_tokens=80)
    programs = Path(PROGRAMS, request.param, "bin").absolute()
    if request.param == "llamacpp":
        options = ["--jinja", "--ctx-size", "1024", "--port", str(port)]
        with running([programs / "llama-server", "--model", path, *options], url):
            yield model
        return
    ollama, home = programs / "ollama", tmp_path_factory.mktemp("ollama")
    environment = os.environ | {
        "HOME": str(home),
        "OLLAMA_MODELS": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
    }
    (home / "Modelfile").write_text(MODELFILE.replace("{path}", str(path)), encoding="utf-8")
    with running([ollama, "serve"], url, environment):
        subprocess.run([ollama, "create", "smollm2"], cwd=home, env=environment, check=True)
        yield model
    for copy in (home / "blobs").iterdir():  # a gigabyte that pytest would keep
        copy.unlink()


@pytest.mark.parametrize("way", ["native", "streamed"])
def test_a_question_is_answered_with_a_call(model, way, record_property):
    agent = Agent([get_inventory], model)
    question = "How many units of product A0045 are in stock?"
    run = list(agent.stream(question))[-1] if way == "streamed" else agent.run(question)
    record_property("run", f"{run!r}, calls came as {[call.source for call in run.calls]}")
    assert run.calls[0].result == 37 and "37" in run.answer
    assert run.rounds[0].tokens("prompt") > 0


def test_in_prompt_mode_no_wrong_call_runs(model):
    """Unaided, this small model seldom writes the call right. What it does write must not run."""
    agent = Agent([get_inventory], model, "prompt", max_rounds=1)
    run = agent.run("How many units of product A0045 are in stock?")
    assert run.answer and "tools" not in run.rounds[0].request
    assert all(call.result == 37 for call in run.calls if call.attempts)


def test_the_servers_own_refusal_is_explained(model):
    if model.endpoint.preset == "ollama":
        request, advice = (
            {"model": "absent", "messages": [{"role": "user", "content": "Hi"}]},
            "pull",
        )
    else:
        request, advice = {"messages": [{"role": "user", "content": "word " * 2000}]}, "Shorten"
    with pytest.raises(ModelError, match=advice):
        model.complete(model.prepare(request))


# SmolLM3's own template does not write past calls, so the server would not look for any.
TEMPLATE = """<|im_start|>system
Reasoning Mode: {{ "/think" if enable_thinking else "/no_think" }}
Think in one sentence at most.{% if tools %} You can call these functions:
<tools>{% for tool in tools %}{{ tool.function | tojson }}{% endfor %}</tools>
Write a call as <tool_call>
{"name": <name>, "arguments": <object>}
</tool_call>{% endif %}<|im_end|>
{% for m in messages %}{% if m.role == "assistant" %}<|im_start|>assistant
<think>
{{ m.reasoning_content }}
</think>
{{ m.content or "" }}{% for call in m.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}{% else %}<|im_start|>user
{{ "Result: " if m.role == "tool" else "" }}{{ m.content }}{% endif %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
<think>
{% if not enable_thinking %}
</think>
{% endif %}{% endif %}"""


@pytest.fixture(scope="module")
def llama_cpp():
    """The URL of llama.cpp's server, which the `local` extra holds, with SmolLM3 loaded."""
    xllamacpp = pytest.importorskip("xllamacpp")
    params = xllamacpp.CommonParams()
    params.model.path = os.environ.get("REAL_GGUF") or str(local.model_path())
    params.hostnames, params.chat_template, params.verbosity = ["127.0.0.1"], TEMPLATE, 1
    params.n_ctx, params.n_parallel, params.warmup = 1024, 1, False
    server = xllamacpp.Server(params)
    yield f"{server.listening_address}/v1"


def ask_through_responses(url, streamed, thinks):
    options = {"temperature": 0, "max_tokens": 70, "thinking_budget_tokens": 20}
    options["chat_template_kwargs"] = {"enable_thinking": thinks}
    model = Model("m", base_url=url, provider="llamacpp", api="responses", **options)
    agent = Agent([get_inventory], model, max_rounds=1 if thinks else 2)
    question = "How many A0045 are in stock?"
    return list(agent.stream(question))[-1] if streamed else agent.run(question)


@pytest.mark.parametrize("way", ["whole", "streamed"])
def test_the_responses_api(llama_cpp, way):
    run = ask_through_responses(llama_cpp, way == "streamed", thinks=False)
    assert (run.calls[0].source, run.calls[0].result) == ("native", 37) and "37" in run.answer
    assert run.rounds[0].tokens("prompt") > 0


def test_reasoning_items_are_taken_back(llama_cpp):
    first, second = ask_through_responses(llama_cpp, streamed=True, thinks=True).rounds
    (asked,) = (message for message in second.request["messages"] if "output_items" in message)
    assert asked["output_items"]["items"][0]["content"][0]["text"] == first.reasoning
    assert second.tokens("completion") > 0
