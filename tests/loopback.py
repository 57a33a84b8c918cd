"""A scripted HTTP server on this machine, for the tests of models."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

import httpx2

from skillkit.testing import respond

ASK = {"messages": [{"role": "user", "content": "Hello"}]}
KEY = "sk-0123456789abcdefghijklmn"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.paths.append(self.path)
        self.server.headers.append(self.headers)
        self.server.connections.add(self.client_address)
        reply = self.server.reply(body)
        if not isinstance(reply, httpx2.Response):
            reply = respond(body, reply, len(self.server.requests))
        self.answer(reply)

    def do_GET(self):
        self.answer(self.server.get(self.path))

    def answer(self, reply):
        with suppress(OSError):  # the client may hang up
            self.send_response(reply.status_code)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"".join(reply.stream))

    def log_message(self, *_):
        pass


def ask(model, **fields):
    return model.complete(model.prepare(ASK | fields))
