"""A scripted HTTP server on this machine, and clean settings, for the tests of models."""

import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from skillkit.ask import recordings
from skillkit.testing import respond

ASK = {"messages": [{"role": "user", "content": "Hello"}]}
KEY = "sk-0123456789abcdefghijklmn"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.headers.append(self.headers)
        self.server.connections.add(self.client_address)
        reply = self.server.reply(body)
        if not isinstance(reply, httpx2.Response):
            reply = respond(body, reply, len(self.server.requests))
        with suppress(OSError):  # the client may hang up
            self.send_response(reply.status_code)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"".join(reply.stream))

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """Set `.reply` to a function from a request to a text, a message or a whole response."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.headers, server.connections = [], [], set()
        server.reply = lambda request: "done"
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    """An empty .env in the working folder, and no setting or recording from anywhere else."""
    for name in list(os.environ):
        if name.startswith(("SKILLKIT_", "OPENAI_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setattr(recordings, "current", None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").touch()
    return tmp_path / ".env"


def ask(model, **fields):
    return model.complete(model.prepare(ASK | fields))
