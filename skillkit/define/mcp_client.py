"""Use the tools of MCP servers as skills."""

import atexit
import base64
import io
import json
import logging
import re
import tempfile
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal
from dotenv import dotenv_values

from skillkit.define.caller import as_names
from skillkit.define.collection import Skills, check_shared, digest, portable_name, with_name
from skillkit.define.definition import object_schema, refuse_guards
from skillkit.define.dialects import as_flag
from skillkit.define.documents import read_text
from skillkit.define.http import IMAGES, Variables, as_text, client_options, failure, note_secrets
from skillkit.define.options import TIME_LIMIT
from skillkit.define.skill import Skill, skill
from skillkit.env import setting
from skillkit.errors import CallError, DefinitionError, SkillkitError
from skillkit.record import Json
from skillkit.redact import Redactor, is_secret_name
from skillkit.serialize import Image

log = logging.getLogger("skillkit")
CONNECT_SECONDS = 60  # a launcher such as npx may download the server first
PING_SECONDS = 1
# ${NAME}, ${env:NAME} and ${NAME:-default}, as other clients write them.
VARIABLE = re.compile(r"\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}")
# The keys of a server's entry, under the names that different clients give them.
URL_KEYS, SWITCHES = ("url", "serverUrl", "httpUrl"), ("enabled", "isActive")
INCLUDE, EXCLUDE = ("includeTools", "allowedTools", "tools"), ("excludeTools", "disabledTools")
GUARDS = ("approval", "permission")
ENTRY_KEYS = {"command", "args", "env", "envFile", "cwd", "headers", "type", "transport", "timeout"}
ENTRY_KEYS |= {"name", "description", "disabled", *SWITCHES, *URL_KEYS, *INCLUDE, *EXCLUDE, *GUARDS}
ENTRY_KEYS |= {"autoApprove", "alwaysAllow", "trust"}  # they only remove other clients' questions


def require_mcp() -> Any:
    """The `mcp` package, which is an extra."""
    try:
        import mcp
    except ImportError:
        advice = 'In skillkit\'s folder, run: pip install ".[mcp]"'
        raise SkillkitError(f"MCP needs the mcp extra. {advice}") from None
    return mcp


class McpSkills:
    """A connection to an MCP server. Iterate over it for the skills, and close it when done.

    `server` is a URL, a command as a list of words, or whatever else `mcp.Client` takes, such as a
    server in this process. `options` are those of `@skill`, for every tool. A tool counts as a
    write unless `trust_hints` says to believe the server's read-only and idempotent hints.
    """

    def __init__(
        self,
        server: Any,
        *,
        prefix: str = "",
        trust_hints: bool = False,
        headers: dict[str, str] | None = None,
        **options: Any,
    ) -> None:
        check_shared(options)
        self._connection = Connection(server, headers or {})
        self.skills = Skills()
        self.skipped, self.instructions = self.skills.skipped, self._connection.instructions
        add_tools(self.skills, self._connection, {}, prefix, trust_hints, options)
        self.skills.log_skipped()

    def close(self) -> None:
        self._connection.close()

    def __iter__(self) -> Iterator[Skill]:
        return iter(self.skills)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        lines = [f"skipped {name}: {reason}" for name, reason in self.skipped.items()]
        return "\n".join([f"McpSkills({', '.join(each.name for each in self.skills)})", *lines])


class Connection:
    """One server. It has an event loop of its own, so any thread or cell can call it."""

    def __init__(self, server: Any, headers: dict[str, str], sse: bool = False) -> None:
        self.mcp = mcp = require_mcp()
        if not server or (isinstance(server, str) and not re.match(r"https?://|\$\{", server)):
            raise DefinitionError('Give a URL, or a command as a list: ["python", "server.py"].')
        if isinstance(server, list | tuple):
            words = list(map(str, server))
            server = mcp.StdioServerParameters(command=words[0], args=words[1:])
        self.address = [getattr(server, key, "") for key in ("command", "args", "name")]
        if isinstance(server, str):
            self.address, (server, headers) = [server], _fill_request(server, headers)
        self.server, self.headers, self.sse = server, headers, sse
        self.tools: list[Any] = []
        self.instructions, self.status, self.closed = "", 0, False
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

    def call(self, name: str, arguments: Json) -> Any:
        """Run one tool. If the server has restarted or died, connect again before sending."""
        if self.closed:
            raise failure("The connection to the MCP server is closed.")
        client = self._client
        if not self._portal.call(self._is_alive, client):
            self._reopen(client)
        try:
            # The executor gives up first, and knows what that means for a write.
            reply = self._portal.call(self._client.call_tool, name, arguments, TIME_LIMIT.get() + 1)
        except Exception as error:
            from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError

            lost = isinstance(error, ConnectionClosedError | RequestTimeoutError)
            answered = isinstance(error, self.mcp.MCPError) and not lost and self.status < 500
            message = f"MCP server: {self._explain(error)}"
            raise failure(message, transient=lost, maybe_done=True, ended=answered) from None
        return read_result(reply)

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
        except (ConnectionClosedError, RuntimeError):
            return False
        except (RequestTimeoutError, self.mcp.MCPError, ValueError):
            return not self.status
        return True

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Any]:
        self.status = 0
        with anyio.fail_after(CONNECT_SECONDS) as deadline:
            async with AsyncExitStack() as stack:
                client = self.mcp.Client(
                    await self._transport(stack),
                    middleware=[self._take_tools],
                    validate_tool_results=False,  # it would fetch a $ref, and drop the result
                )
                await stack.enter_async_context(client)
                self.instructions, self.tools = client.instructions or "", []
                cursors = [None]
                while (cursor := (await client.list_tools(cursor=cursors[-1])).next_cursor) and (
                    cursor not in cursors
                ):
                    cursors.append(cursor)
                deadline.deadline = float("inf")
                yield client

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

    async def _take_tools(self, message: Any, send: Any) -> Any:
        """Take the tools before the SDK reads them: it refuses the whole list for one bad tool."""
        result = await send(message)
        if message.method != "tools/list":
            return result
        self.tools += result["tools"]
        # The SDK must still know the tools whose arguments it has to copy into headers.
        return result | {"tools": [tool for tool in result["tools"] if "x-mcp-header" in str(tool)]}

    def _explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if self.status in (401, 403):
            example = {"Authorization": "Bearer ${TOKEN}"}
            return f"HTTP {self.status}. It needs valid credentials, as in headers={example}."
        text = "" if isinstance(error, httpx2.HTTPStatusError) else str(error)
        text = Redactor().text(text or type(error).__name__)[:500]
        return f"HTTP {self.status}. {text}" if self.status else text


def add_tools(
    skills: Skills, server: Connection, entry: Json, prefix: str, trust_hints: bool, options: Json
) -> None:
    """Add a skill for each of the server's tools that can be used, and that is wanted."""
    taken = {each.name for each in skills}
    options = _options_in(entry) | options
    for number, tool in enumerate(server.tools, 1):
        written = tool.get("name") if isinstance(tool, dict) else None
        with skills.skipping(f"{prefix}{written or f'tool {number}'}"):
            taken.add(name := portable_name(prefix + tool["name"], taken))
            if _is_listed(tool["name"], entry) and skills.wants(
                name, tool["name"], entry.get("name", "")
            ):
                hinted = _hinted(tool) if trust_hints else {}
                skills.append(_skill(server, tool, {"name": name, **hinted, **options}))


def _options_in(entry: Json) -> Json:
    options = {key: as_flag(entry[key]) for key in GUARDS if key in entry}
    if None in options.values():
        raise DefinitionError("its approval or permission is blank")
    if timeout := entry.get("timeout"):  # some clients count seconds, and others milliseconds
        options["timeout"] = timeout / 1000 if timeout >= 5000 else timeout
    return options


def _is_listed(name: str, entry: Json) -> bool:
    def matches(key: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in as_names(entry[key] or ()))

    keys = entry.keys()
    return all(map(matches, keys & INCLUDE)) and not any(map(matches, keys & EXCLUDE))


def _hinted(tool: Json) -> Json:
    hints = tool.get("annotations") or {}
    kind = "read" if hints.get("readOnlyHint") is True else "write"
    return {"kind": kind, "idempotent": hints.get("idempotentHint") is True}


def _skill(server: Connection, tool: Json, options: Json) -> Skill:
    name = tool["name"]

    def call(**arguments: Any) -> Any:
        return server.call(name, arguments)

    if (tool.get("execution") or {}).get("taskSupport") == "required":
        raise DefinitionError("it runs only as an MCP task, which skillkit does not start")
    own = {
        "description": with_name(name, tool.get("description") or tool.get("title") or name),
        "schema": object_schema(tool.get("inputSchema"), "inputSchema"),
        "version": digest(server.address, name),
    }
    made: Skill = skill(call, **own | options)
    return made


def read_result(reply: Any) -> Any:
    """All that the tool said. A text is left out only if it repeats the structured content."""
    parts = [_read_block(block) for block in reply.content]
    if (data := reply.structured_content) is not None:
        if isinstance(data, dict) and data.keys() == {"result"}:  # how the SDK wraps a plain value
            data = data["result"]
        encoded = (getattr(block, "data", None) for block in reply.content)
        if not any(text and text in str(data) for text in encoded):  # or it repeats an image
            parts = [part for part in parts if not _repeats(part, data)] + [data]
    is_text = all(isinstance(part, str) for part in parts)
    result = "\n".join(parts) if is_text else parts[0] if len(parts) == 1 else parts
    if reply.is_error:
        said = result if is_text else json.dumps(result, ensure_ascii=False, default=repr)
        raise failure(str(said) or "The tool failed.", maybe_done=True, ended=True)
    return result


def _read_block(block: Any) -> Any:
    source = getattr(block, "resource", block)
    if (text := getattr(source, "text", None)) is not None:
        return text
    encoded = getattr(source, "data", None) or getattr(source, "blob", None)
    media_type = getattr(source, "mime_type", None) or ""
    with suppress(ValueError):
        if encoded and media_type in IMAGES:
            return Image(base64.b64decode(encoded), media_type)
        if encoded and media_type.startswith("text/"):
            return base64.b64decode(encoded).decode()
    facts = [getattr(source, key, None) for key in ("uri", "name", "description", "mime_type")]
    words = [block.type, *map(str, filter(None, facts)), *(["not shown"] if encoded else [])]
    return f"[{', '.join(words)}]"


def _repeats(part: Any, data: Any) -> bool:
    inside = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    readings = [part]
    with suppress(TypeError, ValueError, RecursionError):
        readings.append(json.loads(part))
    return any(each in (data, {"result": data}) or each in inside for each in readings)


def load_servers(skills: Skills, entries: Json, folder: Path, options: Json) -> None:
    """Start the servers of an `mcpServers` file side by side, and add their tools."""
    require_mcp()
    trust_hints, servers = options.pop("trust_hints", False), {}
    with ThreadPoolExecutor(8) as pool:
        starting = {name: pool.submit(_start, name, e, folder) for name, e in entries.items()}
    for name, future in starting.items():
        with skills.skipping(name):
            if server := future.result():
                servers[name] = server
                skills.closers.append(server.close)
    names = {
        name: {str(t.get("name")) for t in s.tools if isinstance(t, dict)}
        for name, s in servers.items()
    }
    for name, server in servers.items():
        clashes = any(names[name] & names[other] for other in servers if other != name)
        with skills.skipping(name):
            entry = entries[name] | {"name": name}
            add_tools(skills, server, entry, f"{name}_" if clashes else "", trust_hints, options)


def _start(name: str, entry: Json, folder: Path) -> Connection | None:
    is_off = any(as_flag(entry.get(key)) is False for key in SWITCHES)
    if is_off or as_flag(entry.get("disabled")) is True:
        return None
    ignored = {key: value for key, value in entry.items() if key not in ENTRY_KEYS}
    refuse_guards(ignored, name)
    if ignored:
        log.warning("%s: these keys are ignored: %s.", name, ", ".join(ignored))
    if url := next(filter(None, map(entry.get, URL_KEYS)), None):
        is_sse = "sse" in (entry.get("type"), entry.get("transport"))
        return Connection(url, entry.get("headers") or {}, is_sse)
    return Connection(_command(entry, folder), {})


def _command(entry: Json, folder: Path) -> Any:
    if not entry.get("command") or not isinstance(entry.get("args", []), list):
        raise DefinitionError('it needs a "url", or a "command" with a list of "args"')
    # VS Code keeps the file in a hidden folder of the workspace.
    workspace = folder.parent if folder.name in (".vscode", ".cursor") else folder
    places = {"workspaceFolder": str(workspace), "userHome": str(Path.home())}

    def fill(text: Any) -> str:
        return _fill(text, Variables(), places)

    saved = read_text(folder / fill(entry["envFile"])) if entry.get("envFile") else ""
    env = {key: value for key, value in dotenv_values(stream=io.StringIO(saved)).items() if value}
    env |= {key: fill(value) for key, value in (entry.get("env") or {}).items()}
    note_secrets("", env.items())
    return require_mcp().StdioServerParameters(
        command=fill(entry["command"]),
        args=[fill(word) for word in entry.get("args", ())],
        env=env,
        cwd=folder / Path(fill(entry["cwd"])).expanduser() if entry.get("cwd") else None,
    )


def _fill_request(url: str, headers: Json) -> tuple[str, dict[str, str]]:
    variables = Variables()
    url = _fill(url, variables)
    headers = {key: _fill(value, variables) for key, value in headers.items()}
    note_secrets(url, headers.items())
    try:
        variables.check_host(url)
    except CallError as error:
        raise DefinitionError(str(error)) from None
    return url, headers


def _fill(text: Any, variables: Variables, places: Json | None = None) -> str:
    """The text with its variables read. Only a command has `places`, and harmless variables."""

    def read(match: re.Match[str]) -> str:
        name, default = match.groups()
        if places and name in places:
            return str(places[name])
        if default is not None and not setting(name):
            return default
        return variables.read(name, secret=not places or is_secret_name(name))

    return VARIABLE.sub(read, as_text(text))
