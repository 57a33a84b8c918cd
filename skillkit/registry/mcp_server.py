"""Serve skills over MCP. Every call goes through the same checks as a model's."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, redirect_stdout
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from skillkit.check.access import may_use
from skillkit.choose.menu import Menu
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.execute.executor import execute
from skillkit.record import Call
from skillkit.respond.results import to_text


def why_not_served(skill: Skill, caller: Caller | None) -> str | None:
    """A call over MCP comes alone, with nobody at hand to approve it."""
    if not may_use(skill, caller):
        return (
            f"it needs {f'the permission {skill.permission}' if skill.permission else 'a caller'}"
        )
    if skill.approval is True:
        return "it needs a person's approval"
    if skill.requires:
        return f"it must follow {', '.join(skill.requires)} in one conversation"
    return None


def make_server(
    skills: Iterable[Callable[..., Any]], caller: Caller | None = None, name: str = "skillkit"
) -> Server[Any]:
    """A server whose clients all act as `caller`. A registry is read anew for each request."""
    source = list(skills) if isinstance(skills, Iterator) else skills
    menu = Menu(source, routing=False)
    one_write = anyio.Lock()

    def served() -> dict[str, Skill]:
        nonlocal menu
        if (functions := list(source)) != menu.functions:
            menu = Menu(functions, routing=False)
        return {s.name: s for s in menu.skills.values() if not why_not_served(s, caller)}

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(skill) for skill in served().values()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        current, call = served(), Call(params.name, params.arguments or {})
        writes = call.name in current and current[call.name].kind == "write"
        async with one_write if writes else nullcontext():
            await anyio.to_thread.run_sync(execute, current.values(), call, caller)
        # The result goes whole: what to cut is for the client, which knows its model.
        text = str(call.content) if call.error else to_text(call.result)
        return types.CallToolResult(
            content=[types.TextContent(text=text)], is_error=bool(call.error)
        )

    return Server(name, on_list_tools=list_tools, on_call_tool=call_tool)


def serve(server: Server[Any]) -> None:
    """Talk over stdin and stdout until the client leaves. What a skill prints goes to stderr."""

    async def talk() -> None:
        async with stdio_server() as (reader, writer):
            with redirect_stdout(sys.stderr):
                await server.run(reader, writer, server.create_initialization_options())

    anyio.run(talk)


def _tool(skill: Skill) -> types.Tool:
    told = skill.definition["function"]
    hints = types.ToolAnnotations(
        read_only_hint=skill.kind == "read", idempotent_hint=skill.idempotent
    )
    return types.Tool(
        name=skill.name,
        description=told["description"],
        input_schema=told["parameters"],
        annotations=hints,
    )
