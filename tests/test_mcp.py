"""MCP in both directions, through the official SDK."""

import asyncio
import socket
import sys
import threading
import time

import pytest
import uvicorn
from mcp import Client, types
from mcp.server.mcpserver import MCPServer

from skillkit import Agent, Call, Caller, SkillkitError, skill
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
    assert [(call.result, call.check) for call in run.calls] == [(1.5, None), (None, "execution")]
    assert "closed" in execute(tools, Call("maths_divide", {"a": 1})).error


@pytest.mark.parametrize(("trust", "check"), [(False, "outcome unknown"), (True, "timeout")])
def test_a_tool_is_a_write_unless_its_hints_are_trusted(trust, check):
    with McpSkills(foreign_server(), prefix="my_", trust_hints=trust, timeout=0.05) as tools:
        assert execute(tools, Call("my_maths_divide", {"a": 1, "wait": 30})).check == check


def test_a_server_at_a_url():
    with socket.create_server(("127.0.0.1", 0)) as port:
        config = uvicorn.Config(foreign_server().streamable_http_app(), log_level="critical")
        web = uvicorn.Server(config)
        thread = threading.Thread(target=web.run, args=[[port]], daemon=True)
        thread.start()
        with McpSkills(f"http://127.0.0.1:{port.getsockname()[1]}/mcp") as tools:
            assert tools.skills[0](a=9, b=3) == 3
            web.should_exit = True
            thread.join()
            assert execute(tools, Call("maths_divide", {"a": 1})).check == "outcome unknown"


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
