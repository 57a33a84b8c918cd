"""A skill that calls a service, here a loopback one that repeats what it was sent."""

import json
import logging
import threading
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from skillkit import Agent, CallError, DefinitionError, Skill, load_skills
from skillkit.check.arguments import check_arguments
from skillkit.sources import web
from skillkit.sources.web import MAX_RESPONSE_BYTES, Variables
from skillkit.testing import calls, scripted

SECRET = "s3cret/token+value"
AUTH = {"Authorization": "Bearer ${SHOP_TOKEN}"}


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = {"path": self.path, "body": json.loads(sent or "null")}
        seen |= {"auth": self.headers["Authorization"], "cookie": self.headers["Cookie"]}
        seen |= {"tenant": self.headers["X-Tenant"]}
        self.server.seen.append(seen)
        last = urlsplit(self.path).path.rpartition("/")[2]
        if last == "drop":
            return
        body = {"huge": "x" * (MAX_RESPONSE_BYTES + 1), "words": "晴", "204": ""}
        body = (body | {"price": "3.10", "exact": "[1.123456789012345678, 0.5]"}).get(last)
        body = json.dumps(seen).replace("/", "\\/") if body is None else body
        self.send_response(int(last) if last.isdigit() else 200)
        self.send_header("Location", {"307": "http://xn--/", "308": "http:x"}.get(last, "/else"))
        self.send_header("Set-Cookie", "user=ann")
        self.end_headers()
        self.wfile.write(body.encode())

    do_POST = do_GET

    def log_message(self, *_): ...


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def service(server, monkeypatch, tmp_path):
    server.seen = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHOP_TOKEN", SECRET)
    return lambda path="/items/{id}", **http: define(
        {"url": f"http://127.0.0.1:{server.server_port}{path}", **http}
    )


def define(http):
    parameters = [{"name": "id", "type": "string", "required": True}, {"name": "q"}]
    return Skill.from_dict({"name": "item", "parameters": parameters, "http": http})


def call(made, **arguments):
    return made.invoke(check_arguments(made, arguments).values)


def failure(made, **arguments):
    with pytest.raises(CallError) as caught:
        call(made, **arguments)
    return caught.value


def test_get_is_a_read_with_a_query_and_post_a_write_with_a_body(service):
    get, post = service(), service(method="post")
    assert (get.kind, get.timeout, post.kind) == ("read", 8, "write")
    assert call(get, id="A1", q=[True, "a&b"])["path"] == "/items/A1?q=true&q=a%26b"
    answer = call(post, id="A1", q={"n": 1})
    assert (answer["path"], answer["body"]) == ("/items/A1", {"q": {"n": 1}})
    assert answer["cookie"] is None
    assert (call(get, id="words"), call(get, id="204")) == ("晴", None)


def test_a_value_stays_one_part_of_the_path(service, server):
    made = service()
    for value in ("..", ".", "", "../admin", "a\\b", "//other.invalid"):
        assert failure(made, id=value).check == "arguments"
    assert server.seen == []
    path = call(made, id="%2e%2e?a#b@c\r\n好")["path"]
    assert path == "/items/%252e%252e%3Fa%23b%40c%0D%0A%E5%A5%BD"


def test_a_value_cannot_replace_a_fixed_one_or_name_a_variable(service, server):
    assert "fixed" in str(failure(service("/items/{id}?q=mine"), id="a", q="theirs"))
    call(service("/items?text={id}&skip={q}", query={"key": "${SHOP_TOKEN}"}), id="${SHOP_TOKEN}&a")
    query = parse_qs(urlsplit(server.seen[0]["path"]).query)
    assert query == {"text": ["${SHOP_TOKEN}&a"], "key": [SECRET]}


@pytest.mark.parametrize(
    ("last", "transient"),
    [("302", False), ("404", False), ("429", True), ("503", True), ("drop", True), ("huge", False)],
)
def test_failures_say_whether_to_retry_and_keep_the_secret(service, server, last, transient):
    error = failure(service(headers=AUTH, query={"key": "${SHOP_TOKEN}"}), id=last)
    assert error.transient is transient
    assert "s3cret" not in str(error) and error.__cause__ is None
    assert [seen["auth"] for seen in server.seen] == [f"Bearer {SECRET}"]  # and no redirect


def test_a_secret_is_in_no_result_or_definition(service, monkeypatch):
    made = service(headers=AUTH)
    assert call(made, id="a")["auth"] == "Bearer <SHOP_TOKEN>"
    assert "SHOP_TOKEN" not in json.dumps(made.definition)
    for unsendable in ("s3cret\nX-Other: 1", "s3cret密钥"):
        monkeypatch.setenv("SHOP_TOKEN", unsendable)
        assert "s3cret" not in str(failure(made, id="a"))


def test_a_variable_may_be_in_dotenv_and_a_missing_one_is_named(
    service, server, monkeypatch, tmp_path
):
    monkeypatch.delenv("SHOP_TOKEN")
    assert "SHOP_TOKEN is not set" in str(failure(service(headers=AUTH), id="a"))
    (tmp_path / ".env").write_text("SHOP_TOKEN=saved\r\n", encoding="utf-8-sig")
    call(service(headers=AUTH), id="a")
    assert [seen["auth"] for seen in server.seen] == ["Bearer saved"]


@pytest.mark.parametrize(
    "http",
    [
        {"url": "http://{id}.invalid/"},
        {"url": "http://shop.invalid{id}"},
        {"url": "http://user:password@shop.invalid/"},
        {"url": "ftp://shop.invalid/"},
        {"url": "http://shop.invalid/{q}"},
        {"url": "http://shop.invalid/?a={other}"},
        {"url": "http://shop.invalid/", "method": "FETCH"},
        {"url": "http://shop.invalid/", "header": {}},
        "http://shop.invalid/",
    ],
)
def test_a_bad_section_is_refused_at_definition(http):
    with pytest.raises(DefinitionError, match="item: http"):
        define(http)


def test_what_the_service_said_keeps_its_type_and_digits(service):
    assert call(service(), id="price") == "3.10"
    assert call(service(), id="exact") == [Decimal("1.123456789012345678"), 0.5]


def test_a_header_takes_an_argument_and_the_host_a_variable(service, server, monkeypatch):
    monkeypatch.setenv("OPS_URL", f"http://127.0.0.1:{server.server_port}/v2/")
    made = define({"url": "${OPS_URL}/items/{id}", "headers": {"X-Tenant": "{q}"}})
    seen = call(made, id="a", q="acme")
    assert (seen["path"], seen["tenant"]) == ("/v2/items/a", "acme")
    assert call(made, id="a")["tenant"] is None
    assert failure(made, id="a", q="acme\r\nX-Admin: 1").check == "arguments"


@pytest.mark.parametrize(
    "name", ["OPENAI_API_KEY", "SKILLKIT_API_KEY", "GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY"]
)
def test_a_providers_key_goes_to_no_other_host(service, server, monkeypatch, name):
    monkeypatch.setenv(name, SECRET)
    key = f"${{{name}}}"
    for made in (service(headers={"A": key}), service(query={"a": key}), service(f"/{key}")):
        assert "provider's key" in str(failure(made, id="a"))
    assert server.seen == []


def test_a_well_known_key_may_go_to_its_own_service(monkeypatch):
    monkeypatch.setenv("GH_TOKEN", SECRET)
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    variables = Variables()
    assert variables.fill("${AWS_REGION} ${env:GH_TOKEN}", secret=False) == f"eu-west-1 {SECRET}"
    variables.check_host("https://api.github.com/user")  # this only compares text
    with pytest.raises(CallError, match="GH_TOKEN"):
        variables.check_host("https://api.github.com.invalid/user")


@pytest.mark.parametrize("last", ["303", "307", "308", "400", "409", "429", "500", "drop"])
def test_a_write_that_left_is_never_sent_again_nor_logged(service, server, caplog, last):
    caplog.set_level(logging.DEBUG)
    asked = calls(("item", {"id": last}))
    made = service(method="POST", query={"key": "${SHOP_TOKEN}"})
    Agent([made], scripted(asked, asked, "Sorry.")).run("Go")
    assert len(server.seen) == 1 and "s3cret" not in caplog.text


def test_a_file_sends_a_variable_only_to_the_hosts_listed_for_it(service, server, monkeypatch):
    def loaded(url, **http):
        definition = {"name": "item", "http": {"url": url, **http}}
        (made,) = load_skills("theirs.json", json.dumps(definition))
        return made

    url = f"http://127.0.0.1:{server.server_port}"
    assert call(loaded(url, headers=AUTH))["auth"] == "Bearer <SHOP_TOKEN>"  # this machine
    monkeypatch.setattr(web, "is_loopback", lambda url: False)  # now it counts as another
    monkeypatch.setenv("OPS_URL", url)
    monkeypatch.setenv("SHOP_TOKEN_HOSTS", "shop.example")
    server.seen.clear()
    for made in (
        loaded(url, headers=AUTH),
        loaded(url, query={"a": "${env:SHOP_TOKEN:-x}"}),
        loaded("${OPS_URL}/${SHOP_TOKEN}"),
    ):
        assert "SHOP_TOKEN_HOSTS=" in str(error := failure(made)) and "s3cret" not in str(error)
    assert server.seen == []
    assert call(loaded("${OPS_URL}/items"))["path"] == "/items"
    assert call(service(headers=AUTH), id="a")["auth"]  # the user's own code named it
    monkeypatch.setenv("SHOP_TOKEN_HOSTS", "shop.example, 127.0.0.1")
    assert call(loaded(url, headers=AUTH))["auth"] == "Bearer <SHOP_TOKEN>"
