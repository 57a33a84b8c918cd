"""`skillkit app`: its Markdown, what a visitor can and can't reach, and the page in a browser."""

import re
import signal
import socket
import threading
from html.parser import HTMLParser
from pathlib import Path

import httpx2
import psutil
import pytest
import websocket
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from skillkit import Agent, local, skill
from skillkit.cli import main
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.chat.markdown import render
from skillkit.widgets.chat.page import Visit
from skillkit.widgets.panel import picture
from tests.course.app_server import PATIENCE, Visitor, running_app, until
from tests.faulty import Faulty
from tests.loopback import KEY

SKILLS = '''
from skillkit import Agent, skill

print("printed while loading")


@skill(approval=True)
def order(quantity: int) -> str:
    """Order units."""
    with open("orders.txt", "a") as file:
        print(quantity, file=file)
    return "ordered"


@skill(kind="read")
def broken() -> str:
    """Fail."""
    print("printed by a skill")
    raise OSError("private detail")


agent = Agent([order, broken], instructions="Hidden instructions.", store="runs.db")
'''
TAGS = {"p", "br", "a", "span", "em", "strong", "code", "pre", "ul", "ol", "li", "hr", "blockquote"}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td", *(f"h{n}" for n in range(1, 7))}
PIECES = [
    *"[]()<>!*`\"'\\|#&\n ",
    "![a](",
    "[a](",
    "javascript:alert(1)",
    "&#106;avascript:",
    "```",
]
PIECES += ["<script>", "<img src=x onerror=f()>", "https://a.test/", "data:text/html,", "//a.test"]
PIECES += ["**好：**好", "|-|\n", "&#x202e;", '" onclick="f()']


class Harmless(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag in TAGS
        for name, value in attributes:
            assert name in ("href", "target", "rel", "style", "class", "start")
            assert name != "href" or re.match("https?://|mailto:", value, re.IGNORECASE)
            assert name != "style" or "url" not in value


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_markdown_runs_or_loads_anything(text):
    Harmless().feed(markup := render(text))
    assert "\u202e" not in markup


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("**37** left\n\n- a", "<p><strong>37</strong> left</p>\n<ul>\n<li>a</li>"),
        ("|a|\n|-|\n|1|", "<td>1</td>"),
        ("2*3*4 is (1+1)**2*6", "2*3*4 is (1+1)**2*6"),
        ("**注意：**库存不足", "<strong>注意：</strong>库存不足"),
        ("[click](javascript:alert(1))", "[click](javascript:alert(1))"),
        ("![chart](https://a.test/?q=1)", '<a href="https://a.test/?q=1" target="_blank" rel="noo'),
        ("[https://bank.test](https://bank.test@other.test)", "(other.test)"),
        ("[1]: https://a.test", "[1]: https://a.test"),
    ],
)
def test_markdown_keeps_what_was_meant(text, wanted):
    assert wanted in render(text)


def visit_saying(text, load):
    visit = Visit("Shop", load)
    visit.message.value = text
    visit.send()
    visit.wait()
    return Html(picture(visit.turns)).text


def test_a_visitor_is_told_of_a_write_that_may_have_happened_and_of_a_hand_over():
    @skill(timeout=0.01)
    def pay() -> None:
        """Pay."""
        threading.Event().wait(0.2)

    model = scripted(calls(("pay", {})))
    shown = visit_saying("Pay", lambda: Agent([pay], model, hand_over=lambda *_: "Ann will call."))
    assert "pay · failed, but may have been done" in shown
    assert "Ann will call." in shown and "scripted" in shown


def test_a_file_that_broke_after_the_start_is_the_owners_news(capsys):
    shown = visit_saying("Hello", Path("private/place").read_bytes)
    assert "can't answer now" in shown and "private" not in shown
    assert "private/place" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "line", "why"),
    [
        (["--skills=missing.py"], "", "missing.py"),
        (["--model=deepseek"], "", "DEEPSEEK_API_KEY"),
        (["--visitors=0"], "", "1 or more"),
        ([], "SKILLKIT_APP_TOKEN=short", "12 or more"),
        ([], "", "Choose another --port"),
    ],
)
def test_a_bad_start_is_explained(options, line, why, env_file, capsys, monkeypatch):
    monkeypatch.setattr(local, "setup", lambda name: None)
    env_file.write_text(line, encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["app", f"--port={taken.getsockname()[1]}", *options]) == 1
    assert why in capsys.readouterr().err


def reply(request):
    last = request["messages"][-1]
    if last["role"] == "tool":
        return "That is **settled**."
    if last["content"] == "Refuse":
        return httpx2.Response(401, json={"error": {"message": "Wrong key, says the provider"}})
    asked = [each["content"] for each in request["messages"] if each["role"] == "user"]
    return {
        "Order": calls(("order", {"quantity": 20})),
        "Break": calls(("broken", {})),
        "Key": f"It is {KEY}, you see.",
        "Long": "\n\n".join(f"Line {n}" for n in range(40)) + "\n\n```\n" + "wide " * 80 + "\n```",
    }.get(last["content"], f"You said {' and '.join(asked)}.")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    with Faulty() as model:
        model.reply, url = reply, model.url
        lines = f"SKILLKIT_MODEL=other\nSKILLKIT_BASE_URL={url}\nSKILLKIT_API_KEY={KEY}"
        for name, text in {".env": lines, "shop.py": SKILLS, "photo.png": "a photo"}.items():
            (folder / name).write_text(text, encoding="utf-8")
        with running_app(folder, "--skills=shop.py", "--visitors=2") as app:
            yield app
            kernels = app.kernels()
        assert psutil.wait_procs(kernels, 30)[1] == []


@pytest.mark.browser
def test_the_page_on_a_phone(app, lab):
    def send(text):
        message.fill(text)
        message.press("Enter")

    phone = {"viewport": {"width": 360, "height": 640}, "is_mobile": True}
    with lab.page.context.browser.new_context(**phone) as context:
        page, requests = context.new_page(), []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(app.link)
        message = page.get_by_label("Message")
        send("Long")
        expect(page.get_by_text("wide wide")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_text("Line 0").scroll_into_view_if_needed()
        send("Order")
        expect(page.get_by_text("Order", exact=True)).to_be_in_viewport()
        assert not (app.folder / "orders.txt").exists()
        page.get_by_role("button", name="Approve").dblclick()
        expect(page.locator("strong", has_text="settled")).to_be_in_viewport()
        expect(message).to_be_in_viewport()
        assert (app.folder / "orders.txt").read_text(encoding="utf-8") == "20\n"
        assert [url for url in requests if not url.startswith((app.url, "blob:", "data:"))] == []

        kernel = re.search(r'"kernelId": "([\w-]+)"', page.content())[1]
        page.goto("about:blank")
        until(lambda: app.get(f"/api/kernels/{kernel}").status_code == 404)


@pytest.fixture(scope="module")
def visitors(app):
    return Visitor(app), Visitor(app)


def test_it_is_on_loopback_behind_the_token_and_serves_no_files(app, visitors):
    assert app.url.startswith("http://127.0.0.1:")
    kernel = f"/api/kernels/{visitors[0].kernel}"
    for path in ("/", "/?token=wrong", kernel):
        assert app.get(path, token=False).status_code in (302, 403)
    with pytest.raises(websocket.WebSocketBadStatusException):
        websocket.create_connection(f"ws{app.url[4:]}{kernel}/channels", http_no_proxy=["*"])
    files = ["/photo.png", "/.env", "/voila/files/photo.png", "/voila/files/page.ipynb"]
    files += ["/voila/render/page.ipynb", "/api/kernels", "/api/contents", "/voila/tree"]
    files += [f"/voila/static/{'..%2F' * 12}{app.folder}/.env"]
    assert {app.get(path).status_code for path in files} <= {403, 404}


def test_each_visitor_has_a_conversation_of_their_own_up_to_a_limit(app, visitors):
    for visitor, name in zip(visitors, ["Ann", "Bo"], strict=True):
        visitor.say(name)
        visitor.hear(f"You said {name}.")
    assert app.get("/").status_code == 503


def test_a_visitor_runs_no_code_and_sees_nothing_private(app, visitors):
    visitor = visitors[0]
    code = "open('ran.txt', 'w')"
    for channel in ("shell", "control"):
        visitor.send("execute_request", {"code": code, "silent": False}, channel)
        visitor.send("shutdown_request", {"restart": False}, channel)
    visitor.send("inspect_request", {"code": "visit", "cursor_pos": 5, "detail_level": 1})
    visitor.open_comm("jupyter.widget", {"state": {}}, "2.1.0")
    for comm in visitor.widgets:  # each of these raises in the kernel, or names a file
        visitor.tell(comm, {"method": "custom", "content": {}})
        visitor.tell(comm, {"method": "update", "state": {"_esm": str(app.folder / "shop.py")}})
    for text, end in [("Break", "settled"), ("Refuse", "answer now"), ("Key", "you see.")]:
        visitor.say(text)
        visitor.hear(end)
        while "Writing" in str(visitor.read_widgets()):
            pass
    assert "broken · failed" in str(visitor.read_widgets())
    private = ["Traceback", "Error:", "printed", "private detail", "Hidden inst", "the provider"]
    private += [KEY[:8], "import ", "execute_reply", "inspect_reply"]
    assert [text for text in private if text in visitor.heard] == []
    assert not (app.folder / "ran.txt").exists()
    for text in ("printed by a skill", "OSError: private detail", "says the provider"):
        assert text in app.output()


def test_the_kernel_of_a_visitor_who_vanished_is_ended(tmp_path):
    (tmp_path / ".env").write_text("SKILLKIT_MODEL=deepseek\nDEEPSEEK_API_KEY=unused", "utf-8")
    (tmp_path / "shop.py").write_text(SKILLS, encoding="utf-8")
    with running_app(tmp_path, "--skills=shop.py", "--lang=zh", away=3) as app:
        until(lambda: app.output().count("printed while loading") == 2)  # a kernel is ready
        page = app.get("/").text
        assert '<html lang="zh">' in page and "<title>助手</title>" in page
        kernel = re.search(r'"kernelId": "([\w-]+)"', page)[1]
        until(lambda: app.get(f"/api/kernels/{kernel}").status_code == 404)
        until(lambda: len(app.kernels()) == 1)  # it waits for the next visitor


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_while_the_spare_kernel_starts_prints_nothing(stop, tmp_path):
    (tmp_path / ".env").write_text("SKILLKIT_MODEL=deepseek\nDEEPSEEK_API_KEY=unused", "utf-8")
    with running_app(tmp_path) as app:
        kernels = until(app.kernels)
        app.process.send_signal(stop)
        app.process.wait(PATIENCE)
    assert app.output().endswith("Ctrl-C stops it.\n") and app.process.returncode == 0
    assert psutil.wait_procs(kernels, 30)[1] == []
