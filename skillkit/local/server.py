"""Share one loaded model over HTTP, behind a key: with a class, or among a lab's kernels."""

import hmac
import os
import secrets
import socket
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import quote

import httpx2

from skillkit.errors import SkillkitError
from skillkit.local.completions import SHARED, Endpoint, EventStream, read_json
from skillkit.local.engine import ApiError

MAX_REQUEST_BYTES = 4 * 2**20


class Server(ThreadingHTTPServer):
    """Serves `model`. With None, each request names a file, as a lab's own kernels may."""

    request_queue_size = 128  # a whole class may connect at once

    def __init__(self, model: str | None, key: str, host: str = "127.0.0.1", port: int = 0) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), Handler)
        self.model, self.key = model, key
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}/v1"


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60  # seconds for a client that stops sending or reading

    def do_POST(self) -> None:
        try:
            response = self.answer()
        except (ApiError, SkillkitError) as error:
            refusal = error if isinstance(error, ApiError) else ApiError(str(error), status=500)
            response = httpx2.Response(refusal.status, json={"error": refusal.error})
        with closing(response), suppress(OSError):  # a client that hangs up stops the model
            self.send_response(response.status_code)
            self.send_header("Content-Type", response.headers["content-type"])
            self.end_headers()
            for piece in response.iter_bytes():
                self.wfile.write(piece)

    do_GET = do_POST

    def answer(self) -> httpx2.Response:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length[:20]) > MAX_REQUEST_BYTES:
            raise ApiError(f"A request may have {MAX_REQUEST_BYTES >> 20} MB at most.", status=413)
        content = self.rfile.read(int(length))
        sent = self.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(sent, f"Bearer {self.server.key}".encode()):
            raise ApiError("Incorrect API key.", "invalid_api_key", 401)
        if self.server.model:
            request = httpx2.Request(
                self.command, httpx2.URL(path="/" + self.route), content=content
            )
            return Endpoint(self.server.model, in_process=True).handle_request(request)
        body = read_json(content)
        chunks = Endpoint(body["model"], in_process=True).generate(body)
        headers = {"content-type": "text/event-stream"}
        stream = EventStream(chunks, {"stream_options": {"include_usage": True}})
        return httpx2.Response(200, headers=headers, stream=stream)

    @property
    def route(self) -> str:
        return quote(self.path.partition("?")[0].lstrip("/"))

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""


def share_with_children() -> None:
    """Let the processes that this one starts use its copy of a model. None is loaded yet."""
    server = Server(None, secrets.token_hex(16))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ[SHARED] = f"{server.key} {server.url}"
