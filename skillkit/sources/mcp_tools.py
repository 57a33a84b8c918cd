"""Use the tools of MCP servers as skills: of one server, or of all in an `mcpServers` file."""

import base64
import io
import json
import logging
import re
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from dotenv import dotenv_values

from skillkit.check.validation import Validator
from skillkit.define.caller import as_names
from skillkit.define.collection import MALFORMED, Skills, check_shared, portable_name, with_name
from skillkit.define.definition import object_schema, refuse_guards
from skillkit.define.dialects import as_flag, normalize
from skillkit.define.documents import read_text
from skillkit.define.skill import Skill, skill
from skillkit.errors import CallError, DefinitionError
from skillkit.providers import RENAMED_TOOLS
from skillkit.record import Json, safe_name
from skillkit.serialize import Image, digest
from skillkit.sources.mcp_client import Connection, require_mcp
from skillkit.sources.web import IMAGES, Variables, as_text, failure, note_secrets

log = logging.getLogger("skillkit")
# The keys of a server's entry, under the names that different clients give them.
URL_KEYS = ("url", "serverUrl", "httpUrl")
SWITCHES = {"enabled": True, "isActive": True, "disabled": False}  # with the value that means "on"
INCLUDE = ("includeTools", "allowedTools", "tools")
LISTS = (*INCLUDE, "excludeTools", "disabledTools")
GUARDS = ("approval", "permission")
ENTRY_KEYS = {"command", "args", "env", "envFile", "cwd", "headers", "type", "transport", "timeout"}
ENTRY_KEYS |= {"name", "description", *SWITCHES, *URL_KEYS, *LISTS, *GUARDS}
ENTRY_KEYS |= {"autoApprove", "alwaysAllow", "trust"}  # they only remove other clients' questions
OTHER_SWITCH = re.compile(r"tools?$|[ns]able|[nx]clude|deny|block", re.IGNORECASE)


class McpSkills(Skills):
    """The tools of an MCP server, as a list of skills. Close it when you are done.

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
        super().__init__()
        check_shared(options)
        connection = Connection(server, headers or {})
        self.skills, self.instructions = self, connection.instructions
        self.servers = Servers(self, {connection: {"prefix": prefix}}, trust_hints, options)
        self.log_skipped()


class Servers:
    """Keeps a list of skills up to date with the tools of some servers."""

    def __init__(
        self, skills: Skills, entries: dict[Connection, Json], trust_hints: bool, options: Json
    ) -> None:
        self.skills, self.entries, self.trust_hints = skills, entries, trust_hints
        self.options, self.not_started = options, dict(skills.skipped)
        self._lock = threading.Lock()
        self._load({server: server.tools for server in entries})

    def refresh(self) -> None:
        with self._lock:
            tools = {server: server.current_tools() for server in self.entries}
            is_edited = self.skills.copy() != self.made  # then the user's choice stays
            if tools != self.tools and not is_edited:
                self._load(tools)
                self.skills.log_skipped()

    def close(self) -> None:
        for server in self.entries:
            server.close()

    def _load(self, tools: dict[Connection, list[Any]]) -> None:
        self.tools, self.skills.skipped = tools, dict(self.not_started)
        names = {
            server: {str(tool.get("name")) for tool in listed if isinstance(tool, dict)}
            for server, listed in tools.items()
        }
        made: dict[str, Skill] = {}
        for server, entry in self.entries.items():
            clashes = any(names[server] & names[other] for other in names if other is not server)
            prefix = f"{entry['name']}_" if clashes else entry.get("prefix", "")
            _warn_of_unknown_names(entry, names[server])
            for number, tool in enumerate(tools[server], 1):
                written = tool.get("name") if isinstance(tool, dict) else None
                with self.skills.skipping(f"{prefix}{written or f'tool {number}'}"):
                    name = portable_name(prefix + tool["name"], made)
                    if name != safe_name(prefix + tool["name"]):  # an old recording has that one
                        RENAMED_TOOLS[name] = prefix + tool["name"]
                    labels = (name, tool["name"], entry.get("name", ""))
                    if _is_listed(tool["name"], entry) and self.skills.wants(*labels):
                        made[name] = self._skill(server, tool, name)
        self.skills[:] = self.made = list(made.values())

    def _skill(self, server: Connection, tool: Json, name: str) -> Skill:
        if (tool.get("execution") or {}).get("taskSupport") == "required":
            raise DefinitionError("it runs only as an MCP task, which skillkit does not start")
        written, validator = tool["name"], _output_validator(tool)

        def call(**arguments: Any) -> Any:
            return _checked_result(server.call(tool, arguments), validator)

        description = tool.get("description") or tool.get("title") or written
        options = {
            "name": name,
            "description": with_name(written, description),
            "schema": object_schema(tool.get("inputSchema"), "inputSchema"),
            "version": digest([server.address, written]),
            **(_hinted(tool) if self.trust_hints else {}),
            **self.entries[server].get("options", {}),
        }
        made: Skill = skill(call, **options | self.options)
        return made


def _options_in(entry: Json) -> Json:
    options = {key: as_flag(entry[key]) for key in GUARDS if key in entry}
    if None in options.values():
        raise DefinitionError("its approval or permission is blank")
    # Some clients count seconds, and others milliseconds.
    if timeout := float(entry.get("timeout") or 0):
        options["timeout"] = timeout / 1000 if timeout >= 5000 else timeout
    check_shared(options)
    return options


def _is_listed(name: str, entry: Json) -> bool:
    listed = {key for key in entry.keys() & LISTS if any(_matches(name, p) for p in entry[key])}
    return listed == entry.keys() & INCLUDE


def _warn_of_unknown_names(entry: Json, names: set[str]) -> None:
    for pattern in (pattern for key in LISTS for pattern in entry.get(key, ())):
        if not any(_matches(name, pattern) for name in names):
            log.warning("%s has no tool %r.", entry["name"], pattern)


def _matches(name: str, pattern: str) -> bool:
    """Capitals, stray spaces and full-width letters must not leave an excluded tool in use."""
    return fnmatchcase(name.lower(), unicodedata.normalize("NFKC", str(pattern)).strip().lower())


def _hinted(tool: Json) -> Json:
    hints = tool.get("annotations") or {}
    kind = "read" if hints.get("readOnlyHint") is True else "write"
    return {"kind": kind, "idempotent": hints.get("idempotentHint") is True}


def _output_validator(tool: Json) -> Validator | None:
    try:
        return Validator(normalize(tool.get("outputSchema") or {}, "outputSchema"), ("result",))
    except MALFORMED as error:  # the tool itself may still work
        log.warning("The results of %s are not checked: %s", tool["name"], error)
        return None


def _checked_result(reply: Any, validator: Validator | None) -> Any:
    result, data = _read_result(reply), reply.structured_content
    if reply.is_error:
        raise failure(as_text(result) or "The tool failed.", maybe_done=True, ended=True)
    if validator and data is not None and (faults := validator.faults(data)):
        said = as_text(result)
        message = f"The tool ran, but broke its outputSchema: {faults[0].text}. It said: {said}"
        raise CallError(message, check="result", maybe_done=True, ended=True)
    return result


def _read_result(reply: Any) -> Any:
    """All that the tool said. A text is left out only if it repeats the structured content."""
    parts = [_read_block(block) for block in reply.content]
    if (data := reply.structured_content) is not None:
        if isinstance(data, dict) and data.keys() == {"result"}:  # how the SDK wraps a plain value
            data = data["result"]
        encoded = (getattr(block, "data", None) for block in reply.content)
        if not any(text and text in str(data) for text in encoded):  # or it repeats an image
            parts = [part for part in parts if not _repeats(part, data)] + [data]
    is_text = all(isinstance(part, str) for part in parts)
    return "\n".join(parts) if is_text else parts[0] if len(parts) == 1 else parts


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
    with ThreadPoolExecutor(8) as pool:
        starting = {name: pool.submit(_start, name, e, folder) for name, e in entries.items()}
    started: dict[Connection, Json] = {}
    for name, future in starting.items():
        with skills.skipping(name):
            started |= future.result()
    skills.servers = Servers(skills, started, options.pop("trust_hints", False), options)


def _start(name: str, entry: Json, folder: Path) -> dict[Connection, Json]:
    """The connection with its settings, or nothing if the server is switched off."""
    switches = {key: as_flag(entry[key]) for key in SWITCHES if entry.get(key) is not None}
    ignored = {key: value for key, value in entry.items() if key not in ENTRY_KEYS}
    if unclear := [key for key, value in switches.items() if not isinstance(value, bool)]:
        raise DefinitionError(f"{unclear[0]} must be true or false")
    if any(value != SWITCHES[key] for key, value in switches.items()):
        return {}
    if unknown := [key for key in ignored if OTHER_SWITCH.search(key) and ignored[key] != []]:
        raise DefinitionError(
            f"{unknown[0]} would do nothing. Use disabled, or {', '.join(LISTS)}."
        )
    refuse_guards(ignored, name)
    if ignored:
        log.warning("%s: these keys are ignored: %s.", name, ", ".join(ignored))
    settings = {key: as_names(entry[key]) for key in LISTS if entry.get(key) is not None}
    url = next(filter(None, map(entry.get, URL_KEYS)), None)
    is_sse = "sse" in (entry.get("type"), entry.get("transport"))
    options, headers = _options_in(entry), entry.get("headers") or {}
    server = Connection(url or _command(entry, folder), headers, is_sse, from_file=True)
    return {server: {"name": name, "options": options, **settings}}


def _command(entry: Json, folder: Path) -> Any:
    if not entry.get("command") or not isinstance(args := entry.get("args") or [], list):
        raise DefinitionError('it needs a "url", or a "command" with a list of "args"')
    # VS Code keeps the file in a hidden folder of the workspace.
    workspace = folder.parent if folder.name in (".vscode", ".cursor") else folder
    places = {"workspaceFolder": str(workspace), "userHome": str(Path.home())}
    fill = partial(Variables(places).fill, secret=False)
    saved = read_text(folder / fill(entry["envFile"])) if entry.get("envFile") else ""
    env = {key: value for key, value in dotenv_values(stream=io.StringIO(saved)).items() if value}
    env |= {
        key: fill(value) for key, value in (entry.get("env") or {}).items() if value is not None
    }
    note_secrets("", env.items())
    return require_mcp().StdioServerParameters(
        command=fill(entry["command"]),
        args=[fill(word) for word in args],
        env=env,
        cwd=folder / Path(fill(entry["cwd"])).expanduser() if entry.get("cwd") else None,
    )
