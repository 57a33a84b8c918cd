"""Fixtures that many test files share."""

import os
import threading
from http.server import ThreadingHTTPServer

import httpx2
import pytest

from skillkit.recording import file as recordings
from tests.loopback import Handler


@pytest.fixture
def server():
    """Set `.reply` to a function from a request to a text, a message or a whole response."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.headers, server.connections = [], [], set()
        server.reply, server.paths = (lambda request: "done"), []
        server.get = lambda path: httpx2.Response(404, text="Not found")
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    """An empty .env in the working folder, and no setting or recording from anywhere else."""
    for name in list(os.environ):
        if name.startswith(("SKILLKIT_", "OPENAI_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setattr(recordings, "current", None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").touch()
    return tmp_path / ".env"
