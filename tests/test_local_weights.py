"""Getting a local model's file, from a stand-in for the hub on this machine."""

import hashlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from skillkit import Agent, ModelError, local
from skillkit.cli import main
from skillkit.download import HubFile
from skillkit.local import catalog, weights

convert = pytest.importorskip("skillkit.local.convert")
pytest.importorskip("xllamacpp")

READY, CHECKPOINT, CONVERTED = b"ready-made " * 1000, b"checkpoint", b"converted weights"
READY_URL, CHECKPOINT_URL = "/o/ready/resolve/pinned/m.gguf", "/o/raw/resolve/pinned/m.safetensors"


def sha(data):
    return hashlib.sha256(data).hexdigest()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, wanted = self.server, self.headers.get("Range")
        hub.requests.append((self.command, self.path, wanted))
        hub.tokens.add(self.headers.get("Authorization"))
        if self.path not in hub.files:
            return self.send_error(403)
        start = int(wanted[6:-1]) if wanted and hub.takes_ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(hub.files[self.path]) - start)
        self.send_header("ETag", f'"{sha(READY)}"')
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(hub.files[self.path][start:][: hub.breaks_after])

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch, env_file):
    model = replace(
        catalog.BUILT_IN,
        ready=HubFile("o/ready", "pinned", "m.gguf", len(READY), sha(READY)),
        checkpoint=[HubFile("o/raw", "pinned", "m.safetensors", len(CHECKPOINT), sha(CHECKPOINT))],
        converted=(len(CONVERTED), sha(CONVERTED)),
    )
    monkeypatch.setitem(catalog.KNOWN, "local", model)
    monkeypatch.setattr(weights, "BUILT_IN", model)
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(weights, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(convert, "convert", lambda _, to, __: to.write_bytes(b"head" + CONVERTED))
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.delenv("HF_ENDPOINT", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {READY_URL: READY, CHECKPOINT_URL: CHECKPOINT}
        server.requests, server.tokens = [], set()
        server.breaks_after, server.takes_ranges = None, True
        env_file.write_text(f"HF_ENDPOINT=http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def kept():
    return [path.name for path in weights.cache_folder().rglob("*") if path.suffix != ".lock"]


def test_the_ready_file_is_fetched_once_however_many_ask(hub, caplog):
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda _: local.model_path(), range(4)))
    assert {path.read_bytes() for path in paths} == {READY}
    assert hub.requests == [("GET", READY_URL, None)] and "1.9 GB" in caplog.text


def test_a_refused_file_is_made_from_the_checkpoint_which_is_not_kept(hub):
    del hub.files[READY_URL]
    assert local.model_path().read_bytes().endswith(CONVERTED)
    assert kept() == ["SmolLM3-3B.gguf"]


def test_a_mirror_that_has_only_the_main_branch_serves(hub):
    hub.files = {READY_URL.replace("pinned", "main"): READY}
    assert local.model_path().read_bytes() == READY


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_broken_download_goes_on_at_the_next_try(hub, takes_ranges):
    hub.breaks_after, hub.takes_ranges = 1000, takes_ranges
    with pytest.raises(ModelError, match=r"(?s)Could not download m\.gguf.*HF_ENDPOINT"):
        local.model_path()
    hub.breaks_after = None
    assert local.model_path().read_bytes() == READY
    assert hub.requests[-1][2] == ("bytes=3000-" if takes_ranges else "bytes=1000-")


@pytest.mark.parametrize("wrong", [READY.upper(), b"more" + READY, READY + b"more"])
def test_wrong_bytes_are_never_kept(hub, wrong):
    hub.files[READY_URL] = wrong
    with pytest.raises(ModelError, match="SHA-256"):
        local.model_path()
    assert kept() == []


def test_another_file_on_the_hub_is_checked_against_what_the_hub_announces(hub):
    hub.files["/o/r/resolve/main/q4/m.gguf"] = READY.upper()
    with pytest.raises(ModelError, match="SHA-256"):
        local.model_path("local:o/r/q4/m.gguf")
    hub.files["/o/r/resolve/main/q4/m.gguf"] = READY
    assert local.model_path("local:o/r/q4/m.gguf").read_bytes() == READY


def test_a_mirror_in_a_dotenv_file_gets_no_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    local.model_path()
    assert hub.tokens == {None}


def test_an_interrupted_conversion_leaves_no_model_and_needs_no_new_download(hub, monkeypatch):
    def interrupted(folder, target, template):
        target.write_bytes(b"half")
        raise KeyboardInterrupt

    del hub.files[READY_URL]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(convert, "convert", interrupted)
        local.model_path()
    assert sorted(kept()) == ["SmolLM3-3B.checkpoint", "m.safetensors"]
    hub.files.clear()
    assert local.model_path().read_bytes().endswith(CONVERTED)


def test_a_notebook_downloads_only_when_the_user_agrees(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    with pytest.raises(ModelError, match=r"(?s)1\.9 GB.*local\.setup.*back to the recording"):
        Agent([], "local").run("Hello")
    assert hub.requests == []
    assert local.setup().read_bytes() == READY


@pytest.mark.parametrize("content", [READY, b"another header" + CONVERTED])
def test_a_copy_is_the_built_in_model_and_sets_it_up(hub, tmp_path, content):
    copy = tmp_path / "U 盘.gguf"
    copy.write_bytes(content[:-1])
    assert not weights.is_built_in(copy) and main(["setup", str(copy)]) == 1 and kept() == []
    copy.write_bytes(content)
    assert weights.is_built_in(copy) and main(["setup", str(copy)]) == 0
    assert local.model_path().read_bytes() == content and hub.requests == []


def test_a_checkpoint_folder_is_checked_and_left_alone(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLKIT_WEIGHTS", str(tmp_path))
    with pytest.raises(ModelError, match=r"no whole m\.safetensors"):
        local.model_path()
    (tmp_path / "m.safetensors").write_bytes(CHECKPOINT)
    assert local.model_path().read_bytes().endswith(CONVERTED)
    assert (tmp_path / "m.safetensors").exists() and hub.requests == []


def test_the_doctor_says_whether_the_model_is_here_and_can_run(hub, capsys, monkeypatch):
    assert main(["doctor", "--offline"]) == 0
    assert "not here yet" in capsys.readouterr().out and hub.requests == []
    path = local.setup()
    assert main(["doctor", "--offline"]) == 0 and str(path) in capsys.readouterr().out
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setattr("numpy._core._multiarray_umath.__cpu_features__", {"AVX2": False})
    assert main(["doctor", "--offline"]) == 1 and "no AVX2" in capsys.readouterr().out


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(weights, "find_spec", lambda module: None)
    with pytest.raises(ModelError, match=r'pip install "\.\[local\]"'):
        local.model_path()


@pytest.mark.parametrize("path", ["a.gguf", "./a/b/c.gguf", "~/a/b/c.gguf", "a/b/../../../c.gguf"])
def test_a_missing_file_is_not_looked_for_on_the_hub(hub, path):
    with pytest.raises(ModelError, match="There is no file"):
        local.model_path(f"local:{path}")
    assert hub.requests == []
