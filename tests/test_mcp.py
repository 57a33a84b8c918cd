"""MCP in both directions, through the official SDK."""

import asyncio
import json
import socket
import sys
import threading
import time
from contextlib import contextmanager, nullcontext
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import uvicorn
from mcp import Client, types
from mcp.server import Server
from mcp.server.mcpserver import Context, MCPServer

from skillkit import Agent, Call, Caller, DefinitionError, Image, SkillkitError, load_skills, skill
from skillkit.execute.executor import execute
from skillkit.registry import McpSkills
from skillkit.registry.mcp_server import make_server
from skillkit.testing import calls, scripted

SKILLKIT = [sys.executable, "-c", "from skillkit.cli import main; raise SystemExit(main())"]


def foreign_server():
    server = MCPServer("maths", log_level="CRITICAL")

    @server.tool(name="maths.divide", annotations=types.ToolAnnotations(read_only_hint=True))
    async def divide(a: int, b: int = 1, wait: float = 0) -> float:
        """Divide a by b."""
        await asyncio.sleep(wait)
        return a / b

    return server


def test_a_servers_tools_are_skills_even_inside_an_event_loop():
    async def cell():
        with McpSkills(foreign_server()) as tools:
            asked = calls(("maths_divide", {"a": 6, "b": 4}), ("maths_divide", {"a": 1, "b": 0}))
            return tools, Agent(tools, scripted(asked, "ok")).run("?")

    tools, run = asyncio.run(cell())
    assert [(call.result, call.check) for call in run.calls] == [
        (1.5, None),
        (None, "outcome unknown"),
    ]
    assert "closed" in execute(tools, Call("maths_divide", {"a": 1})).error


@pytest.mark.parametrize(("trust", "check"), [(False, "outcome unknown"), (True, "timeout")])
def test_a_tool_is_a_write_unless_its_hints_are_trusted(trust, check):
    with McpSkills(foreign_server(), prefix="my_", trust_hints=trust, timeout=0.05) as tools:
        assert execute(tools, Call("my_maths_divide", {"a": 1, "wait": 30})).check == check


@contextmanager
def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as port:
        web = uvicorn.Server(uvicorn.Config(app, log_level="critical", ws="none"))
        (thread := threading.Thread(target=web.run, args=[[port]], daemon=True)).start()
        yield f"http://127.0.0.1:{port.getsockname()[1]}"
        web.should_exit = web.force_exit = True
        thread.join()


@pytest.mark.parametrize(("app", "path"), [("streamable_http_app", "/mcp"), ("sse_app", "/sse")])
def test_a_server_at_a_url(app, path, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://proxy.invalid")
    with serving(getattr(foreign_server(), app)()) as url, McpSkills(url + path) as tools:
        assert tools.skills[0](a=9, b=3) == 3


class ByHand(BaseHTTPRequestHandler):
    """A server of the 2025 protocol, which can list tools that the SDK would never write."""

    def do_POST(self):
        site, message = (
            self.server,
            json.loads(self.rfile.read(int(self.headers["Content-Length"]))),
        )
        method, session = message["method"], self.headers["Mcp-Session-Id"]
        if self.headers["Authorization"] != "Bearer letmein-12345":
            return self.answer(401)
        if method != "initialize" and session != site.session:
            return self.answer(site.lost if session else 400)
        if "id" not in message:
            return self.answer(202)
        site.ran += method == "tools/call"
        if method == "tools/call" and message["params"]["arguments"]:
            return None  # hangs up after the work
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}
        result = {
            "initialize": {"protocolVersion": "2025-11-25", **about},
            "tools/list": {"tools": site.tools},
            "tools/call": {"content": [{"type": "text", "text": "done"}], **site.extra},
        }.get(method, {})
        self.answer(200, json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}))

    def answer(self, status=405, text=""):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Mcp-Session-Id", self.server.session)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_DELETE = answer

    def log_message(self, *_): ...


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("SITE_TOKEN", "letmein-12345")
    with ThreadingHTTPServer(("127.0.0.1", 0), ByHand) as site:
        site.session, site.lost, site.ran, site.extra = "one", 404, 0, {}
        site.tools = [{"name": "pay", "inputSchema": {"type": "object"}}]
        site.url = f"http://127.0.0.1:{site.server_port}/mcp"
        site.connect = lambda: McpSkills(
            site.url, headers={"Authorization": "Bearer ${SITE_TOKEN}"}
        )
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield site
        site.shutdown()


@pytest.mark.parametrize("status", [400, 404])
def test_a_write_runs_once_after_the_server_restarts(site, status):
    with site.connect() as tools:
        site.session, site.lost = "two", status
        assert (execute(tools, Call("pay")).result, site.ran) == ("done", 1)


def test_a_write_whose_answer_is_lost_is_not_sent_again(site):
    with site.connect() as tools:
        asked = calls(("pay", {"hang_up": True}))
        run = Agent(tools, scripted(asked, asked, "ok")).run("?")
    assert (run.calls[0].check, site.ran) == ("outcome unknown", 1)


def test_missing_credentials_are_named_and_a_providers_key_stays_home(site, monkeypatch):
    with pytest.raises(SkillkitError, match=r"401.*headers="):
        McpSkills(site.url)
    monkeypatch.setenv("DEEPSEEK_API_KEY", "letmein-12345")
    with pytest.raises(DefinitionError, match="provider's key"):
        McpSkills(site.url, headers={"Authorization": "Bearer ${DEEPSEEK_API_KEY}"})


def test_a_result_must_fit_the_output_schema_and_is_not_lost(site, caplog):
    total = {"properties": {"total": {"type": "number"}}, "required": ["total"]}
    site.tools = [{"name": "pay", "outputSchema": total}]
    site.tools += [{"name": "odd", "outputSchema": {"$ref": "#/gone"}}]
    with site.connect() as tools:
        assert execute(tools, Call("pay")).result == "done"  # there is nothing to check
        site.extra = {"structuredContent": {"total": 3}}
        assert execute(tools, Call("pay")).result == ["done", {"total": 3}]
        site.extra = {"structuredContent": {"total": "lots", "receipt": "R7"}}
        asked = calls(("pay", {}))
        first, second = Agent(tools, scripted(asked, asked, "ok")).run("?").calls
        assert "result.total must be number" in first.error and "R7" in first.content
        assert second.attempts == 0
        assert not execute(tools, Call("odd")).error and "odd are not checked" in caplog.text


def test_a_tool_that_a_restart_changed_gets_no_call_that_was_checked_for_the_old_one(site):
    with site.connect() as tools:
        (old,) = tools
        schema = {"type": "object", "properties": {"cents": {"type": "integer"}}}
        site.session, site.tools = "two", [{"name": "pay", "inputSchema": schema}]
        assert "changed or removed pay" in execute([old], Call("pay")).error and not site.ran
        (new,) = tools
        assert new.fingerprint != old.fingerprint
        assert execute(tools, Call("pay")).result == "done"


def load_site(site, **entry):
    entry |= {"url": site.url, "headers": {"Authorization": "Bearer ${SITE_TOKEN}"}}
    return load_skills("mcp.json", json.dumps({"mcpServers": {"site": entry}}))


def test_a_file_sends_a_variable_only_to_the_hosts_listed_for_it(site, monkeypatch):
    monkeypatch.setattr("skillkit.sources.web.is_loopback", lambda url: False)
    with pytest.raises(DefinitionError, match="SITE_TOKEN_HOSTS="):
        load_site(site)
    monkeypatch.setenv("SITE_TOKEN_HOSTS", "127.0.0.1")
    with load_site(site) as skills:
        assert [each.name for each in skills] == ["pay"]


@pytest.mark.parametrize("name", ["wipe", "WIPE", " wipe ", "ｗｉｐｅ", "wi*"])
def test_a_tool_stays_excluded_however_its_name_is_typed(site, name, caplog):
    site.tools += [{"name": "wipe"}]
    with load_site(site, disabledTools=[name, "gone"]) as skills:
        assert [each.name for each in skills] == ["pay"]
    assert [record.args for record in caplog.records] == [("site", "gone")]


@pytest.mark.parametrize(
    "entry", [{"disabled": 1}, {"enabled": "nope"}, {"disabled_tools": ["pay"]}, {"deny": ["*"]}]
)
def test_a_switch_that_would_do_nothing_keeps_the_server_off(site, entry):
    with pytest.raises(DefinitionError, match=f"site: .*{min(entry)}"):
        load_site(site, **entry)


def test_a_list_that_the_user_edited_stays_as_they_left_it(site):
    site.tools += [{"name": "wipe"}]
    with site.connect() as tools:
        tools.pop()
        site.session, site.tools = "two", [*site.tools, {"name": "new"}]
        assert execute(tools, Call("pay")).result == "done"
        assert [each.name for each in tools] == ["pay"]


def test_an_approval_does_not_carry_over_to_another_tenant(site):
    def fingerprint(tenant):
        headers = {"Authorization": "Bearer ${SITE_TOKEN}", "X-Tenant": tenant}
        with McpSkills(site.url, headers=headers) as tools:
            return tools[0].fingerprint

    assert fingerprint("test") == fingerprint("test") != fingerprint("live")


def offers(agent, name):
    """The notification travels apart from the result, so it may come a moment later."""
    for _ in range(200):
        agent.model = scripted("ok")
        if name in agent.run("?").rounds[0].offered:
            return True
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("app", "path"), [(None, ""), ("streamable_http_app", "/mcp"), ("sse_app", "/sse")]
)
def test_an_agent_follows_a_changed_list_of_tools(app, path):
    server = foreign_server()

    @server.tool()
    async def unlock(context: Context) -> None:
        server.add_tool(lambda: "open", name="door")
        await context.notify_tools_changed()
        await context.session.send_tool_list_changed()  # for the older protocol

    with serving(getattr(server, app)()) if app else nullcontext() as url:  # noqa: SIM117
        with McpSkills(url + path if app else server, timeout=7) as tools:
            agent = Agent(tools, scripted(calls(("unlock", {})), "ok"))
            assert "door" not in agent.run("?").rounds[0].offered
            assert offers(agent, "door") and (tools[-1](), tools[-1].timeout) == ("open", 7)


def test_a_key_in_the_url_stays_out_of_the_log(site, caplog):
    caplog.set_level("DEBUG")
    site.url += "?api_key=written-out"
    site.connect().close()
    assert "/mcp" in caplog.text and "written-out" not in caplog.text


def test_one_bad_tool_leaves_the_rest(site, caplog):
    dangling = {"type": "object", "properties": {"a": {"$ref": "#/$defs/Gone"}}}
    site.tools = [{"name": name} for name in ("查天气", "查订单", "a.b", "a/b", "x" * 70, "x" * 71)]
    site.tools += [{"name": "read_result", "description": "Read."}]
    site.tools += [
        {"name": "ref", "inputSchema": dangling},
        {"name": "list", "inputSchema": [1]},
        3,
    ]
    with site.connect() as tools:
        assert len({each.name for each in tools} - {"read_result"}) == 7
        assert list(tools.skipped) == ["ref", "list", "tool 10"]
        assert "Gone" in repr(tools) and "Gone" in caplog.text


@pytest.mark.parametrize(
    ("blocks", "data", "meant"),
    [
        (["The text."], {"bytes": 9}, ["The text.", {"bytes": 9}]),
        (['{"a": 1}'], {"a": 1}, {"a": 1}),
        (["1", "2"], {"result": [1, 2]}, [1, 2]),
        (["1.50"], None, "1.50"),
        (
            [types.ImageContent(data="AAEC", mime_type="image/png")],
            None,
            Image(b"\0\1\2", "image/png"),
        ),
        ([types.ResourceLink(uri="file:///a", name="A")], None, "[resource_link, file:///a, A]"),
    ],
)
def test_nothing_in_a_result_is_lost(blocks, data, meant):
    async def listed(*_):
        return types.ListToolsResult(tools=[types.Tool(name="f", input_schema={"type": "object"})])

    async def called(*_):
        content = [types.TextContent(text=b) if isinstance(b, str) else b for b in blocks]
        return types.CallToolResult(content=content, structured_content=data)

    with McpSkills(Server("s", on_list_tools=listed, on_call_tool=called)) as tools:
        assert tools.skills[0]() == meant


def test_an_image_goes_both_ways():
    picture = Image(b"\x89PNG", "image/png")
    with McpSkills(make_server([skill(lambda: picture, name="draw")])) as tools:
        assert picture in tools.skills[0]()


def test_an_mcp_servers_file(site, tmp_path, monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", "private")
    source = """
import os
def pay(): return [os.getenv(name) for name in ("GREETING", "LEVEL", "OTHER_API_KEY")]
def crash(): os._exit(1)
def wipe(): ...
"""
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    mine = {"command": SKILLKIT[0], "args": [*SKILLKIT[1:], "mcp", "mine.py"], "cwd": "."}
    mine |= {"env": {"GREETING": "${UNSET_NAME:-hello}", "LEVEL": 3}, "disabledTools": "wipe"}
    mine |= {"includeTools": None, "timeout": "30"}
    web = {
        "url": site.url,
        "timeout": 60_000,
        "gallery": True,
        "headers": {"Authorization": "Bearer ${env:SITE_TOKEN}"},
    }
    servers = {"mine": mine, "web": web, "off": mine | {"disabled": True}}
    servers |= {"gone": {"command": "no-such-program"}, "typo": web | {"require_approval": True}}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
    with load_skills(tmp_path / "mcp.json") as skills:
        assert [each.name for each in skills] == ["mine_pay", "mine_crash", "web_pay"]
        assert (list(skills.skipped), skills[2].timeout) == (["gone", "typo"], 60)
        assert execute(skills, Call("mine_crash")).check == "outcome unknown"
        assert json.loads(execute(skills, Call("mine_pay")).result) == ["hello", "3", None]


def test_a_server_that_does_not_start_says_why():
    with pytest.raises(SkillkitError, match="no key was given"):
        McpSkills([sys.executable, "-c", "raise SystemExit('no key was given')"])


def test_served_calls_pass_the_executors_checks():
    done = []

    def pay(amount: int) -> str:
        """Pay."""
        done.append(amount)
        return "paid"

    skills = [
        skill(pay, name="mine", permission="pay", allow=lambda _, given: given["amount"] < 100),
        skill(pay, name="admin", permission="admin"),
        skill(pay, name="always", approval=True),
        skill(pay, name="large", approval=lambda given: given["amount"] > 10),
        skill(pay, name="later", requires="mine"),
    ]
    refused = [
        ("mine", 100),
        ("mine", None),
        ("admin", 1),
        ("always", 1),
        ("large", 11),
        ("later", 1),
    ]

    async def client():
        async with Client(make_server(skills, Caller("ann", ["pay"]))) as session:
            assert [tool.name for tool in (await session.list_tools()).tools] == ["mine", "large"]
            for name, amount in [*refused, ("mine", 2), ("large", 3)]:
                reply = await session.call_tool(name, {"amount": amount})
                assert reply.is_error == ((name, amount) in refused)

    asyncio.run(client())
    assert done == [2, 3]


def test_served_writes_run_one_at_a_time():
    steps = []

    def save() -> None:
        """Save."""
        steps.append("in")
        time.sleep(0.02)
        steps.append("out")

    with McpSkills(make_server([save]), kind="read") as tools:
        threads = [threading.Thread(target=tools.skills[0]) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert steps == ["in", "out"] * 3


def test_the_command_keeps_prints_off_the_wire(tmp_path, caplog):
    source = '''
import os
from skillkit import Caller, skill
print("loading", end="")
os.write(1, b"loading")

@skill(permission="greet")
def greet(name: str, caller: Caller) -> str:
    """Greet someone."""
    print("working", end="", flush=True)
    os.write(1, b"working")
    return f"{caller.id}: 你好, {name}"
'''
    (path := tmp_path / "noisy.py").write_text(source, encoding="utf-8")
    with McpSkills([*SKILLKIT, "mcp", path, "--caller", "ann", "--permission", "greet"]) as tools:
        assert execute(tools, Call("greet", {"name": "李"})).result == "ann: 你好, 李"
    assert not caplog.records
