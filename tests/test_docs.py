"""The manual's examples run, and its links lead somewhere."""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from skillkit.testing import respond

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"(<!-- not run: .+ -->\n)?```python\n((?s:.*?))```")


def examples(page):
    return [code for skip, code in EXAMPLE.findall(page.read_text(encoding="utf-8")) if not skip]


class SaysDone(BaseHTTPRequestHandler):
    def do_POST(self):
        reply = respond(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), "done")
        self.send_response(200)
        for header in reply.headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply.content)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), SaysDone) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, server_url):
    monkeypatch.setenv("SKILLKIT_MODEL", "scripted")
    monkeypatch.setenv("SKILLKIT_BASE_URL", server_url)
    (tmp_path / "page.py").write_text("\n".join(examples(page)), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "page.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
