"""A connection to one MCP server, which outlives the server's restarts."""

import atexit
import logging
import re
import tempfile
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from typing import Any

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal

from skillkit.define.options import TIME_LIMIT
from skillkit.errors import CallError, DefinitionError, SkillkitError
from skillkit.record import Json
from skillkit.redact import Redactor
from skillkit.sources.web import Variables, client_options, failure, note_secrets

log = logging.getLogger("skillkit")
CONNECT_SECONDS = 60  # a launcher such as npx may download the server first
PING_SECONDS, LIST_SECONDS = 1, 5
CHECKED_KEYS = ("name", "inputSchema", "annotations")  # of a tool: what our checks relied on


def require_mcp() -> Any:
    """The `mcp` package, which is an extra."""
    try:
        import mcp
    except ImportError:
        advice = 'In skillkit\'s folder, run: pip install ".[mcp]"'
        raise SkillkitError(f"MCP needs the mcp extra. {advice}") from None
    return mcp


class Connection:
    """One server. It has an event loop of its own, so any thread or cell can call it."""

    def __init__(
        self, server: Any, headers: dict[str, str], sse: bool = False, from_file: bool = False
    ) -> None:
        self.mcp = mcp = require_mcp()
        if not server or (isinstance(server, str) and not re.match(r"https?://|\$\{", server)):
            raise DefinitionError('Give a URL, or a command as a list: ["python", "server.py"].')
        if isinstance(server, list | tuple):
            words = list(map(str, server))
            server = mcp.StdioServerParameters(command=words[0], args=words[1:])
        # What tells this server from another, so that an approval is for this one alone.
        self.address = [
            getattr(server, key, "") for key in ("command", "args", "env", "cwd", "name")
        ]
        if isinstance(server, str):
            self.address = [server, headers]
            server, headers = _fill_request(server, headers, Variables(from_file=from_file))
        self.server, self.headers, self.sse = server, headers, sse
        self.tools: list[Any] = []
        self.instructions, self.status, self.closed = "", 0, False
        self._changed = self._notifications_lost = False
        self._lock, self._stack, self._session = threading.Lock(), ExitStack(), ExitStack()
        # A notebook's stderr can't be given to a subprocess, so the server logs to a file.
        self._log = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._portal = self._stack.enter_context(start_blocking_portal())
        try:
            self._open()
        except BaseException:
            self._stack.close()
            raise
        atexit.register(self.close)

    def current_tools(self) -> list[Any]:
        """The tools, listed again if the server says that they have changed."""
        if (self._changed or self._notifications_lost) and not self.closed:
            try:
                self.tools = self._portal.call(self._list_tools, self._client, LIST_SECONDS)
            except Exception as error:
                self._changed = True
                log.warning("Can't list the MCP server's tools again: %s", self._explain(error))
        return self.tools

    def call(self, tool: Json, arguments: Json) -> Any:
        """Run one tool. If the server has restarted or died, connect again before sending."""
        if self.closed:
            raise failure("The connection to the MCP server is closed.")
        client = self._client
        if not self._portal.call(self._is_alive, client):
            self._reopen(client)
        name, listed = tool["name"], (t for t in self.current_tools() if isinstance(t, dict))
        if not any(all(each.get(key) == tool.get(key) for key in CHECKED_KEYS) for each in listed):
            raise failure(f"The MCP server has changed or removed {name} since it was loaded.")
        try:
            # The executor gives up first, and knows what that means for a write.
            return self._portal.call(self._client.call_tool, name, arguments, TIME_LIMIT.get() + 1)
        except Exception as error:
            from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError

            lost = isinstance(error, ConnectionClosedError | RequestTimeoutError)
            answered = isinstance(error, self.mcp.MCPError) and not lost and self.status < 500
            message = f"MCP server: {self._explain(error)}"
            raise failure(message, transient=lost, maybe_done=True, ended=answered) from None

    def close(self) -> None:
        self.closed = True
        atexit.unregister(self.close)
        with self._lock:
            self._end_session()
            self._stack.close()

    def _open(self) -> None:
        try:
            session = self._portal.wrap_async_context_manager(self._connect())
            self._client = self._session.enter_context(session)
        except Exception as error:
            if self.status in (400, 404, 405) and not self.sse and not self.tools:
                self.sse = True  # the specification says to try the older transport
                return self._open()
            self._log.seek(0)
            printed = Redactor().text(self._log.read().decode(errors="replace"))[-500:]
            why = f"{self._explain(error)}\n{printed}".strip()
            raise SkillkitError(f"Can't connect to the MCP server: {why}") from None

    def _reopen(self, dead: Any) -> None:
        with self._lock:
            if self._client is dead and not self.closed:  # or another thread has done it
                self._end_session()
                try:
                    self._open()
                except SkillkitError as error:
                    raise failure(str(error), transient=True, maybe_done=False) from None

    def _end_session(self) -> None:
        with suppress(Exception):  # a session that is broken reports that once more
            self._session.close()

    async def _is_alive(self, client: Any) -> bool:
        from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError

        if not isinstance(self.server, str | self.mcp.StdioServerParameters):
            return True  # we were given an open transport, and could not make another
        try:
            if isinstance(self.server, str) and client.protocol_version >= "2026" and not self.sse:
                return True  # from that version on, HTTP has no session that could be lost
            with anyio.move_on_after(PING_SECONDS):  # a server that is busy is alive
                await client.session.send_ping()
        except ConnectionClosedError, RuntimeError:
            return False
        except RequestTimeoutError, self.mcp.MCPError, ValueError:
            return not self.status
        return True

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Any]:
        self.status = 0
        with anyio.fail_after(CONNECT_SECONDS) as deadline:
            async with AsyncExitStack() as stack:
                client = self.mcp.Client(
                    await self._transport(stack),
                    middleware=[_pass_tools_unread],
                    message_handler=self._note_change,
                    validate_tool_results=False,  # we do it, without losing the result
                )
                await stack.enter_async_context(client)
                self.instructions, self._notifications_lost = client.instructions or "", False
                self.tools = await self._list_tools(client, CONNECT_SECONDS)
                deadline.deadline = float("inf")
                tasks = await stack.enter_async_context(anyio.create_task_group())
                stack.callback(tasks.cancel_scope.cancel)
                tasks.start_soon(self._listen, client)
                yield client

    async def _list_tools(self, client: Any, seconds: float) -> list[Any]:
        self._changed = False
        tools, cursors = [], [None]
        with anyio.fail_after(seconds):
            while True:
                page = await client.list_tools(cursor=cursors[-1])
                tools += page.meta["tools"]
                if not page.next_cursor or page.next_cursor in cursors:
                    return tools
                cursors.append(page.next_cursor)

    async def _note_change(self, message: Any) -> None:
        self._changed |= getattr(message, "method", "") == "notifications/tools/list_changed"

    async def _listen(self, client: Any) -> None:
        """From the 2026 protocol on, a server tells of changes only when it is asked to."""
        tells = getattr(client.server_capabilities.tools, "list_changed", False)
        if tells and client.protocol_version >= "2026":
            with suppress(Exception):
                async with client.listen(tools_list_changed=True) as changes:
                    self._changed = True  # one may have come before we listened
                    async for _ in changes:
                        self._changed = True
            self._notifications_lost = True

    async def _transport(self, stack: AsyncExitStack) -> Any:
        from mcp.client.sse import sse_client
        from mcp.client.streamable_http import streamable_http_client

        if isinstance(self.server, self.mcp.StdioServerParameters):
            return self.mcp.stdio_client(self.server, errlog=self._log)
        if not isinstance(self.server, str):
            return self.server
        http = httpx2.AsyncClient(
            headers=self.headers,
            timeout=httpx2.Timeout(30, read=None),
            event_hooks={"response": [self._note_status]},
            **client_options(self.server),
        )
        if self.sse:
            return sse_client(self.server, httpx_client_factory=lambda *_, **__: http)
        await stack.enter_async_context(http)
        return streamable_http_client(
            self.server, http_client=http, keep_open_on_network_error=True
        )

    async def _note_status(self, response: httpx2.Response) -> None:
        """The SDK does not tell us the HTTP status of a failure."""
        if response.request.method == "POST" or self.sse:
            self.status = response.status_code if response.is_error else 0

    def _explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if self.status in (401, 403):
            example = {"Authorization": "Bearer ${TOKEN}"}
            return f"HTTP {self.status}. It needs valid credentials, as in headers={example}."
        text = "" if isinstance(error, httpx2.HTTPStatusError) else str(error)
        text = Redactor().text(text or type(error).__name__)[:500]
        return f"HTTP {self.status}. {text}" if self.status else text


async def _pass_tools_unread(message: Any, send: Any) -> Any:
    """Move the tools to `_meta`, because the SDK refuses the whole list for one bad tool."""
    result = await send(message)
    if message.method != "tools/list":
        return result
    # The SDK must still know the tools whose arguments it has to copy into headers.
    with_headers = [tool for tool in result["tools"] if "x-mcp-header" in str(tool)]
    return result | {"tools": with_headers, "_meta": {"tools": result["tools"]}}


def _fill_request(url: str, headers: Json, variables: Variables) -> tuple[str, dict[str, str]]:
    try:
        url, headers = variables.fill(url), {k: variables.fill(v) for k, v in headers.items()}
        note_secrets(url, headers.items())
        variables.check_host(url)
    except CallError as error:
        raise DefinitionError(str(error)) from None
    return url, headers
