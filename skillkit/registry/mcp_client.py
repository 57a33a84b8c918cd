"""Use an MCP server's tools as skills."""

import atexit
import re
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any, Self

from skillkit.define.skill import Skill
from skillkit.errors import CallError, DefinitionError, SkillkitError
from skillkit.record import Json

CONNECT_SECONDS = 60  # a launcher such as npx may download the server first
NEEDS_MCP = 'MCP needs the mcp extra. In skillkit\'s folder, run: pip install ".[mcp]"'


class McpSkills:
    """A connection to an MCP server. Iterate over it for the skills, and close it when done.

    `server` is a URL, a command as a list of words, or whatever else `mcp.Client` takes, such as a
    server in this process. `options` are those of `@skill`, for every tool. A tool counts as a
    write unless `trust_hints` says to believe the server's read-only and idempotent hints.
    """

    def __init__(
        self, server: Any, *, prefix: str = "", trust_hints: bool = False, **options: Any
    ) -> None:
        try:
            from anyio.from_thread import start_blocking_portal
            from mcp import MCPError  # noqa: F401
        except ImportError:
            raise SkillkitError(NEEDS_MCP) from None
        if not server or (isinstance(server, str) and not re.match("https?://", server)):
            raise DefinitionError('Give a URL, or a command as a list: ["python", "server.py"].')
        self._closed = False
        with ExitStack() as stack:
            # A notebook's stderr can't be given to a subprocess, so the server logs to a file.
            log = stack.enter_context(
                tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")
            )
            # The connection has an event loop of its own, so any thread or cell can call it.
            self._portal = stack.enter_context(start_blocking_portal())
            try:
                session = self._portal.wrap_async_context_manager(_connect(server, log))
                self._client, tools = stack.enter_context(session)
            except Exception as error:
                log.seek(0)
                why = f"{_cause(error)}\n{log.read()[-500:]}".strip()
                raise SkillkitError(f"Can't connect to the MCP server: {why}") from error
            self.skills = [self._skill(tool, prefix, trust_hints, options) for tool in tools]
            self._stack = stack.pop_all()
        atexit.register(self.close)

    def _skill(self, tool: Any, prefix: str, trust_hints: bool, options: Json) -> Skill:
        def call(**arguments: Any) -> Any:
            if self._closed:
                raise CallError("The connection to the MCP server is closed.", check="execution")
            # The executor gives up first, and knows what that means for a write.
            reply = self._portal.call(self._ask, tool.name, arguments, skill.timeout + 1)
            return _result(reply)

        if trust_hints and (hints := tool.annotations):
            kind = "read" if hints.read_only_hint else "write"
            options = {"kind": kind, "idempotent": bool(hints.idempotent_hint), **options}
        definition = {
            # MCP allows names that model providers refuse.
            "name": re.sub(r"[^A-Za-z0-9_-]", "_", prefix + tool.name)[:64],
            "description": tool.description or tool.title or tool.name,
            "parameters": tool.input_schema,
        }
        skill = Skill.from_dict(definition, call, **options)
        return skill

    async def _ask(self, name: str, arguments: Json, seconds: float) -> Any:
        from mcp import MCPError
        from mcp.types import CONNECTION_CLOSED

        try:
            return await self._client.call_tool(name, arguments, seconds)
        except MCPError as error:
            lost = error.code == CONNECTION_CLOSED  # the call may have arrived all the same
            raise CallError(f"MCP server: {error}", check="execution", transient=lost) from error

    def close(self) -> None:
        self._closed = True
        atexit.unregister(self.close)
        self._stack.close()

    def __iter__(self) -> Iterator[Skill]:
        return iter(self.skills)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"McpSkills({', '.join(skill.name for skill in self.skills)})"


@asynccontextmanager
async def _connect(server: Any, log: Any) -> AsyncIterator[tuple[Any, list[Any]]]:
    import anyio
    from mcp import Client, StdioServerParameters, stdio_client

    if isinstance(server, list | tuple):
        server = StdioServerParameters(command=str(server[0]), args=list(map(str, server[1:])))
    if isinstance(server, StdioServerParameters):
        server = stdio_client(server, errlog=log)
    with anyio.fail_after(CONNECT_SECONDS) as deadline:
        async with Client(server, keep_open_on_network_error=isinstance(server, str)) as client:
            page = await client.list_tools()
            tools = list(page.tools)
            while page.next_cursor:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
            deadline.deadline = float("inf")
            yield client, tools


def _result(reply: Any) -> Any:
    texts = []
    for block in reply.content:
        text = getattr(getattr(block, "resource", block), "text", None)
        texts.append(
            f"[{block.type} {getattr(block, 'uri', 'not shown')}]" if text is None else text
        )
    if reply.is_error:
        raise CallError("\n".join(texts) or "The tool failed.", check="execution")
    data = reply.structured_content
    if isinstance(data, dict) and data.keys() == {"result"}:  # how the SDK wraps a plain value
        return data["result"]
    return "\n".join(texts) if data is None else data


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__
