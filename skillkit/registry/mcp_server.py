"""Serve skills over MCP. Every call goes through the same checks as a model's."""

import base64
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, redirect_stdout
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from skillkit.choose.toolset import Toolset
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.execute.executor import execute
from skillkit.record import Call
from skillkit.serialize import Image, to_text
from skillkit.state import Observer


def why_not_served(skill: Skill, caller: Caller | None) -> str | None:
    """A call over MCP has no conversation around it, and no person to approve it."""
    if not skill.is_open_to(caller):
        needed = f"the permission {skill.permission}" if skill.permission else "a caller"
        return f"it needs {needed}"
    if skill.approval is True:
        return "it needs a person's approval"
    if skill.requires:
        return f"it must follow {', '.join(skill.requires)} in one conversation"
    return None


def make_server(
    skills: Iterable[Callable[..., Any]],
    caller: Caller | None = None,
    name: str = "skillkit",
    *,
    observers: Sequence[Observer] = (),
) -> Server[Any]:
    """A server whose clients all act as `caller`. A registry is read anew for each request."""
    toolset, one_write = Toolset(skills), anyio.Lock()
    last_write: Call | None = None

    def served() -> dict[str, Skill]:
        nonlocal toolset
        toolset = toolset.refreshed()
        return {s.name: s for s in toolset.skills.values() if not why_not_served(s, caller)}

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(skill) for skill in served().values()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        current, call = served(), Call(params.name, params.arguments or {})
        writes = call.name in current and current[call.name].kind == "write"
        async with one_write if writes else nullcontext():
            await anyio.to_thread.run_sync(run, list(current.values()), call, writes)
        return _reply(call)

    def run(current: list[Skill], call: Call, writes: bool) -> None:
        """A write that timed out may still be running, and the next must not overtake it."""
        nonlocal last_write
        execute(current, call, caller, observers=observers, after=last_write)
        if writes and call.attempts:
            last_write = call

    return Server(name, on_list_tools=list_tools, on_call_tool=call_tool)


def serve(server: Server[Any]) -> None:
    """Talk over stdin and stdout until the client leaves. What a skill prints goes to stderr."""

    async def talk() -> None:
        async with stdio_server() as (reader, writer):
            with redirect_stdout(sys.stderr):
                await server.run(reader, writer, server.create_initialization_options())

    anyio.run(talk)


def _reply(call: Call) -> types.CallToolResult:
    """The result goes whole: what to cut is for the client, which knows its model."""
    images: list[Image] = []
    text = str(call.content) if call.error else to_text(call.result, images)
    content: list[Any] = [types.TextContent(text=text)]
    for image in images:
        data = base64.b64encode(image.data).decode()
        content.append(types.ImageContent(data=data, mime_type=image.media_type))
    return types.CallToolResult(content=content, is_error=bool(call.error))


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
