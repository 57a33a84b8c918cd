"""Getting the local model's file, and refusing bad requests before it is needed."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from skillkit import ModelError, local
from skillkit.local import weights

hub = pytest.importorskip("huggingface_hub")
convert = pytest.importorskip("skillkit.local.convert")
pytest.importorskip("xllamacpp")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "cached_assets_path", lambda _: tmp_path)
    monkeypatch.setenv("SKILLKIT_WEIGHTS", str(tmp_path / "checkpoint"))
    return tmp_path


def test_an_interrupted_conversion_leaves_no_model_and_the_next_one_works(cache, monkeypatch):
    def interrupted(folder, target):
        target.write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(convert, "convert", interrupted)
    with pytest.raises(KeyboardInterrupt):
        local.model_path()
    assert [path for path in cache.iterdir() if path.suffix != ".lock"] == []
    monkeypatch.setattr(convert, "convert", lambda folder, target: target.write_bytes(b"whole"))
    assert local.model_path().read_bytes() == b"whole"


def test_two_that_start_at_once_convert_once(cache, monkeypatch):
    conversions, both = [], threading.Barrier(2)

    def slow(folder, target):
        conversions.append(folder)
        time.sleep(0.2)
        target.write_bytes(b"whole")

    def start(_):
        both.wait()
        return local.model_path().read_bytes()

    monkeypatch.setattr(convert, "convert", slow)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(start, range(2))) == [b"whole", b"whole"]
    assert conversions == [cache / "checkpoint"]


def test_a_folder_without_the_checkpoint_is_named(cache):
    with pytest.raises(ModelError, match=r"checkpoint.*model\.safetensors"):
        local.model_path()


def test_a_download_is_announced_and_its_failure_says_what_to_do(cache, monkeypatch, caplog):
    def offline(*args, **kwargs):
        raise OSError("no route")

    monkeypatch.delenv("SKILLKIT_WEIGHTS")
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *args, **kwargs: None)
    monkeypatch.setattr(hub, "hf_hub_download", offline)
    with pytest.raises(ModelError, match=r"(?s)no route.*HF_ENDPOINT"):
        local.model_path()
    assert "3.4 GB" in caplog.text


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(weights, "find_spec", lambda module: None)
    with pytest.raises(ModelError, match=r'pip install "\.\[local\]"'):
        local.model_path()


@pytest.mark.parametrize("path", ["absent.gguf", "./a/b/absent.gguf", "~/a/b/absent.gguf"])
def test_a_missing_file_is_not_looked_for_on_the_hub(path, monkeypatch):
    monkeypatch.setattr(weights, "download", None)
    with pytest.raises(ModelError, match="There is no file"):
        local.model_path(f"local:{path}")


def test_a_hub_file_is_split_into_repository_and_file(monkeypatch):
    monkeypatch.setattr(weights, "download", lambda *args: args)
    assert local.model_path("local:owner/repo/q4/m.gguf") == ("owner/repo", "q4/m.gguf")


HELLO = [{"role": "user", "content": "Hello"}]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"messages": []}, "at least one"),
        ({"messages": [{"content": "Hello"}]}, "role"),
        ({"messages": [{"role": "user", "content": 5}]}, "must be a string"),
        ({"messages": [*HELLO, {"role": "tool", "tool_call_id": "x"}]}, "earlier call"),
        ({"messages": HELLO, "tool_choice": "required"}, "no tools"),
        ({"messages": HELLO, "tool_choice": {"function": {"name": "f"}}}, "not among"),
        ({"messages": HELLO, "tools": [{"name": "f"}]}, "function"),
        ({"messages": HELLO, "n": 2}, "one choice"),
    ],
)
def test_a_bad_request_is_refused_without_loading_a_model(body, cause):
    client = httpx2.Client(transport=local.transport("local:absent.gguf"))
    response = client.post("http://local/v1/chat/completions", json=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]
