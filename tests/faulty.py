"""A server on this machine that can refuse, hang and break off."""

import threading
from contextlib import suppress
from http.server import ThreadingHTTPServer

import httpx2

from tests.loopback import Handler

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 999\r\n\r\n"
CLOSED = httpx2.Response(200)  # in place of a reply, when the connection is over


class FaultyHandler(Handler):
    def setup(self):
        super().setup()
        self.server.own.socket = self.connection

    def answer(self, reply):
        if reply is CLOSED:
            self.close_connection = True
        else:
            super().answer(reply)


class Faulty(ThreadingHTTPServer):
    """Like the `server` fixture. Its `reply` may also return `refuse`, `hang` or `break_off`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), FaultyHandler)
        self.requests, self.headers, self.paths, self.connections = [], [], [], set()
        self.reply, self.get = (lambda request: "done"), (lambda path: httpx2.Response(404))
        self.url, self.own = f"http://127.0.0.1:{self.server_port}/v1", threading.local()
        self.hanging, self.hung_up = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def refuse(self, words="Incorrect API key", status=401):
        return httpx2.Response(status, json={"error": {"message": words}})

    def hang(self, begun=b""):
        """Send these bytes, then nothing until the client hangs up."""
        self.hung_up.clear()
        self.own.socket.sendall(begun)
        self.hanging.set()
        with suppress(ConnectionError):
            self.own.socket.recv(1)
        self.hanging.clear()
        self.hung_up.set()
        return CLOSED

    def break_off(self):
        self.own.socket.sendall(HEAD + b'{"choices": [{"mess')
        return CLOSED

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
