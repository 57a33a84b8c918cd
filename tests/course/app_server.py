"""Run `skillkit app` on a port of this machine, and visit it without a browser."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import httpx2
import psutil
import websocket

PATIENCE = 120  # seconds, for a busy machine


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class App:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        until(lambda: "Ctrl-C" in self.output() or process.poll() is not None)
        found = re.search(r"(http://\S+)/\?token=(\S+)", self.output())
        assert found, self.output()
        self.link, self.url, self.token = found[0], found[1], found[2]

    def output(self):
        return (self.folder / "terminal.txt").read_text(encoding="utf-8")

    def get(self, path, token=True):
        headers = {"Authorization": f"token {self.token}"} if token else {}
        return httpx2.get(self.url + path, headers=headers, timeout=PATIENCE, trust_env=False)

    def kernels(self):
        return psutil.Process(self.process.pid).children()


@contextmanager
def running_app(folder, *options, away=600):
    variables = {name: value for name, value in os.environ.items() if "SKILLKIT_" not in name}
    start = f"import skillkit.widgets.chat.hosting as h; h.AWAY_SECONDS = {away}"
    start += "; from skillkit.cli import main; main()"
    command = [sys.executable, "-X", "utf8", "-c", start, "app", "--port=0", *options]
    with (folder / "terminal.txt").open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=output)
    try:
        yield App(process, folder)
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait(PATIENCE)


class Visitor:
    """Speaks to a page's kernel as a browser does. `heard` is all that came back."""

    def __init__(self, app):
        self.heard = app.get("/").text
        self.kernel = re.search(r'"kernelId": "([\w-]+)"', self.heard)[1]
        self.socket = websocket.create_connection(
            f"ws{app.url[4:]}/api/kernels/{self.kernel}/channels?session_id={uuid.uuid4()}",
            header=[f"Authorization: token {app.token}"],
            timeout=PATIENCE,
            http_no_proxy=["127.0.0.1"],
        )
        self.control = self.open_comm("jupyter.widget.control", {}, "1.0.0")
        self.widgets = self.read_widgets()

    def send(self, kind, content, channel="shell", metadata=None):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": "s", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": metadata or {}}
        self.socket.send(json.dumps(message | {"content": content, "channel": channel}))

    def open_comm(self, target, data, version):
        content = {"comm_id": uuid.uuid4().hex, "target_name": target, "data": data}
        self.send("comm_open", content, metadata={"version": version})
        return content["comm_id"]

    def tell(self, comm, data):
        self.send("comm_msg", {"comm_id": comm, "data": data})

    def hear(self, text):
        while True:
            self.heard += (message := self.socket.recv())
            if text in message:
                return json.loads(message)

    def read_widgets(self):
        self.tell(self.control, {"method": "request_states"})
        states = self.hear("update_states")["content"]["data"]["states"]
        return {comm: widget["state"] for comm, widget in states.items()}

    def say(self, text):
        comm, line = next(each for each in self.widgets.items() if each[1].get("kind") == "line")
        content = {"event": "go", "states": {line["key"]: text}}
        self.tell(comm, {"method": "custom", "content": content})
