"""Which endpoint a Model names, and which key goes with it. Nothing is sent to a provider."""

import os
import pickle

import pytest

from skillkit.ask.model import Model
from skillkit.errors import DefinitionError, ModelError
from skillkit.providers import PROVIDERS
from tests.loopback import KEY, ask

pytestmark = pytest.mark.usefixtures("env_file")
CLEAN = f"SKILLKIT_MODEL=deepseek\nDEEPSEEK_API_KEY={KEY}\n"


def test_a_key_that_merely_exists_chooses_no_provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("SKILLKIT_API_KEY", KEY)
    assert Model().endpoint.built_in
    assert Model().endpoint.key == Model("deepseek").endpoint.key == ""


@pytest.mark.parametrize(
    ("given", "name", "label"),
    [
        ("deepseek", "deepseek-flash", "deepseek:deepseek-flash"),
        ("Tencent:hunyuan-turbo", "hunyuan-turbo", "hunyuan:hunyuan-turbo"),
        ("ollama:qwen3:8b", "qwen3:8b", "ollama:qwen3:8b"),
        ("local:C:/models/a.gguf", "local:C:/models/a.gguf", "local:C:/models/a.gguf"),
    ],
)
def test_names(given, name, label):
    assert (Model(given).name, Model(given).label) == (name, label)


@pytest.mark.parametrize("name", ["qwen:7b", "local", "deepseek"])
def test_with_a_base_url_the_name_goes_as_it_is(name, server):
    ask(Model(name, base_url=server.url + "/chat/completions/"))
    assert server.requests[0]["model"] == name


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"name": "hunyuan-turbo"}, '"hunyuan:hunyuan-turbo".*hy3'),
        ({"name": "skywork-2.5-func"}, '"skywork:skywork-2.5-func".*skyclaw'),
        ({"name": "qwen3:8b"}, "ollama"),
        ({"name": "vllm"}, "vllm:NAME"),
        ({"base_url": "http://localhost:1/v1"}, "Name the model"),
        ({"name": "x", "base_url": "localhost:1"}, "must look like"),
        ({"name": "x", "base_url": "http://localhost:port"}, "must look like"),
        ({"name": "x", "base_url": f"http://me:{KEY}@localhost:1"}, "password"),
        ({"name": "x", "base_url": f"http://localhost:1?a=1&api_key={KEY}"}, "key by itself"),
        ({"name": "openai", "api": "response"}, '"chat" or "responses"'),
        ({"name": "ollama", "context_window": "8k"}, "number of tokens"),
        ({"name": "openai", "api_key": f"“{KEY}”"}, "curly quote"),
        ({"name": "openai", "api_key": f"{KEY}\nX: y"}, "Paste it again"),
        ({"name": "x", "provider": "nobody"}, "Choose from"),
    ],
)
def test_mistakes_are_named(arguments, says):
    with pytest.raises(DefinitionError, match=says) as caught:
        Model(**arguments)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("preset", [name for name, each in PROVIDERS.items() if each.keys])
def test_each_provider_gets_its_own_key(preset, monkeypatch, server):
    for name, provider in PROVIDERS.items():
        for variable in provider.keys[-1:]:
            monkeypatch.setenv(variable, f"key-of-{name}")
    assert Model(preset).client.api_key == f"key-of-{preset}"
    for url in PROVIDERS[preset].urls:
        assert Model(f"{preset}:m", base_url=url).label == f"{preset}:m"
        assert Model("m", base_url=url).endpoint.key == f"key-of-{preset}"
        assert Model("m", base_url=url.replace("https", "http")).endpoint.key == ""
    ask(Model("m", base_url=server.url, provider=preset))
    assert "key-of" not in str(server.headers[0])


def test_tencent_api_key_is_accepted(monkeypatch):
    monkeypatch.setenv("TENCENT_API_KEY", KEY)
    assert Model("hunyuan").endpoint.key == KEY


def test_a_missing_key_is_named_before_anything_is_sent(monkeypatch):
    monkeypatch.setattr("skillkit.ask.client._connections", None)
    with pytest.raises(ModelError, match="Put DEEPSEEK_API_KEY"):
        ask(Model("deepseek"))


def test_the_general_key_goes_to_the_endpoint_in_the_settings_alone(env_file, server):
    env_file.write_text(f"SKILLKIT_MODEL=m\nSKILLKIT_BASE_URL={server.url}\nSKILLKIT_API_KEY={KEY}")
    ask(Model())
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert Model("another").endpoint.key == Model("m", base_url=server.url).endpoint.key == KEY
    for other in Model("openai"), Model("local"), Model("m", base_url="http://localhost:1/v1"):
        assert other.endpoint.key == ""


@pytest.mark.parametrize(
    ("name", "value", "host", "key"),
    [
        ("SKILLKIT_MODEL", "another", "localhost:1", KEY),
        ("SKILLKIT_MODEL", "openai", "api.openai.com", ""),
        ("SKILLKIT_BASE_URL", "http://localhost:2/v1", "localhost:2", ""),
    ],
)
def test_the_key_in_the_file_does_not_follow_an_override(
    name, value, host, key, env_file, monkeypatch
):
    url = "http://localhost:1/v1"
    env_file.write_text(f"SKILLKIT_MODEL=m\nSKILLKIT_BASE_URL={url}\nSKILLKIT_API_KEY={KEY}")
    monkeypatch.setenv(name, value)
    assert (Model().endpoint.host, Model().endpoint.key) == (host, key)


def test_openai_variables_reach_no_other_server_and_redirect_nothing(monkeypatch, server):
    for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gate: private\nAuthorization: Bearer private")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    model = Model("m", base_url=server.url)
    ask(model)
    model.client.with_options(timeout=5).chat.completions.create(model="m", messages=[])
    assert ["private" in str(headers) for headers in server.headers] == [False, False]
    assert Model("openai").client.base_url.host == "api.openai.com"


def test_no_key_in_a_repr_and_a_used_model_pickles(server):
    model = Model("m", base_url=server.url, api_key=KEY)
    ask(model)
    assert KEY not in repr(model) + repr(model.endpoint)
    assert ask(pickle.loads(pickle.dumps(model)))["choices"]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        f"mine={KEY}\nSKILLKIT_MODEL=deepseek\nDEEPSEEK_API_KEY=${{mine}}".encode(),
        ("# 我的密钥\n" + CLEAN).encode("gbk"),
        f"export SKILLKIT_MODEL = 'deepseek' # why\n\nDEEPSEEK_API_KEY=\"{KEY} \"  ".encode(),
        ("SKILLKIT_BASE_URL=\nSKILLKIT_API_KEY=\nnot a setting\n" + CLEAN).encode(),
    ],
)
def test_the_file_as_people_save_it(content, env_file):
    env_file.write_bytes(content)
    assert (Model().label, Model().endpoint.key) == ("deepseek:deepseek-flash", KEY)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        (b"set SKILLKIT_MODEL=deepseek", "SKILLKIT_MODEL as NAME=value"),
        (b'$env:SKILLKIT_MODEL="deepseek"', "SKILLKIT_MODEL as NAME=value"),
        ("SKILLKIT_MODEL＝deepseek".encode(), "SKILLKIT_MODEL as NAME=value"),
        (f"DEEPSEEK_API_KEY: {KEY}".encode(), "DEEPSEEK_API_KEY as NAME=value"),
        (rb'SKILLKIT_MODEL="local:C:\new\a.gguf"', "Can't read the model"),
        (b"SKILLKIT_RECORDINGS=no", "on, first, off or only"),
    ],
)
def test_a_file_that_cannot_be_understood_is_not_ignored(content, says, env_file):
    env_file.write_bytes(content)
    with pytest.raises(DefinitionError, match=says) as caught:
        Model()
    assert KEY not in str(caught.value)


def test_an_edit_counts_at_once_from_a_subfolder_and_leaves_the_environment(env_file, monkeypatch):
    (env_file.parent / "notebooks").mkdir()
    monkeypatch.chdir("notebooks")
    env_file.write_text(CLEAN)
    assert Model().name == "deepseek-flash"
    env_file.write_text("SKILLKIT_MODEL=glm")
    assert Model().name == "glm-5.3"
    assert "DEEPSEEK_API_KEY" not in os.environ
