"""Programs that run on version 0.2.0 and on this one, and whose requests differ between the two.

scripted-0.2.0.json is what that version recorded for them from a scripted loopback server; no
model wrote its replies. To make it again, delete it and run this at the top of the project:

    mkdir /tmp/old && git archive 5e2cfff skillkit | tar -x -C /tmp/old
    SKILLKIT_RECORDINGS=record PYTHONPATH=/tmp/old python -P tests/older_programs.py
"""

import json
import threading
from contextlib import ExitStack
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Annotated, Literal

import httpx2
from pydantic import BaseModel, Field

from skillkit import Agent, Model, Skill, replay
from skillkit.registry import McpSkills
from skillkit.testing import calls

RECORDING = Path(__file__).with_name("scripted-0.2.0.json")
# Five lines of that version's recording of lesson 7, unchanged. Its built-in model wrote them.
BUILT_IN_RECORDING = RECORDING.with_name("built-in-0.2.0.json")
TASK = "Look up the stock of C0731, then multiply it by 25."
FOLLOW_UP = "How many units of A0046 are there?"  # streamed
TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


class Card(BaseModel):
    kind: Literal["card"]


class Cash(BaseModel):
    kind: Literal["cash"]


def pay(
    text: Literal["go"], by: Annotated[Card | Cash, Field(discriminator="kind")] | None = None
) -> str:
    """Pay."""
    return "ran"


def written(parameters=TEXT, name="note", **fields):
    definition = {"name": name, "description": "Note it.", "parameters": parameters, **fields}
    return Skill.from_dict(definition, lambda **_: "ran")


def chinese_mcp_tool():
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("shop", log_level="CRITICAL")

    @server.tool(name="查库存")
    def stock(text: str) -> str:
        """Look it up."""
        return "ran"

    return McpSkills(server, prefix="shop_")


ASKED, ANSWERED = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}
CALL = {"id": "a", "type": "function", "function": {"name": "note", "arguments": "{}"}}
CALLED = [ASKED, {"role": "assistant", "content": "", "tool_calls": [CALL]}]
CALLED += [{"role": "tool", "tool_call_id": "a", "content": ""}]
EITHER = TEXT | {"anyOf": [{"required": ["text"]}, {"required": ["link"]}]}
LINKED = {"properties": {"text": {"$ref": "#/$defs/t"}}, "$defs": {"t": {"type": "string"}}}

PROGRAMS = {
    **{f"{p} union": {"provider": p, "skill": pay} for p in ("ollama", "kimi", "gemini")},
    "$ref": {"provider": "gemini", "skill": written(LINKED)},
    "root anyOf": {"skill": written(EITHER)},
    "root anyOf, legacy": {"skill": written(EITHER), "mode": "legacy"},
    **{
        f"strict, {mode}": {"provider": "openai", "skill": written(strict=True), "mode": mode}
        for mode in ("native", "prompt", "legacy")
    },
    "digit first": {"provider": "kimi", "skill": written(name="2fa")},
    **{f"Chinese name, {mode}": {"skill": None, "mode": mode} for mode in ("native", "prompt")},
    "Responses model": {"provider": "openai", "name": "gpt-6-astra"},
    "pro model": {"provider": "openai", "name": "gpt-5.5-pro"},
    "effort": {"provider": "openai", "name": "gpt-5.4-mini", "reasoning_effort": "low"},
    "max_tokens": {"provider": "openai", "name": "gpt-5.6-sol", "max_tokens": 99},
    "open Qwen3": {"provider": "qwen", "name": "qwen3-8b"},
    "DeepSeek history": {"provider": "deepseek", "history": [ASKED, ANSWERED]},
    "blank turn": {"history": [ASKED, ANSWERED | {"content": ""}]},
    "blank text": {"provider": "anthropic", "history": CALLED},
    "Mistral after a result": {"provider": "mistral", "history": CALLED},
    "Groq's refusal": {"provider": "groq", "name": "clumsy"},
    "over Ollama's window": {"provider": "ollama", "history": [ASKED | {"content": "a " * 9000}]},
}


def run(url, streamed, name="m", skill=written(), mode="native", history=None, **options):  # noqa: B008
    with ExitStack() as stack:
        skills = [skill] if skill else list(stack.enter_context(chinese_mcp_tool()))
        agent = Agent(skills, Model(name, base_url=url, **options), mode=mode)
        if streamed:
            return list(agent.stream("Go.", history=history))[-1]
        return agent.run("Go.", history=history)


def script(request):
    turns = len(request["messages"])
    if request["model"] == "clumsy" and turns == 1:
        error = {"code": "tool_use_failed", "failed_generation": '{"name": "made_up"'}
        return httpx2.Response(400, json={"error": error})
    if request["messages"][-1]["content"] != "Go." and (request["model"], turns) != ("clumsy", 3):
        return "A scripted answer."
    offer = json.dumps(request.get("tools") or request.get("functions") or request["messages"][0])
    name = offer.replace("\\", "").partition('"name": "')[2].partition('"')[0]
    call = {"name": name, "arguments": {"text": "go"}}
    is_text = "tools" not in request
    return (
        f"<tool_call>{json.dumps(call)}</tool_call>" if is_text else calls((name, {"text": "go"}))
    )


if __name__ == "__main__":
    from runpy import run_path

    handler = run_path(str(RECORDING.with_name("loopback.py")))["Handler"]
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    server.requests, server.headers, server.paths, server.connections = [], [], [], set()
    server.reply = script
    threading.Thread(target=server.serve_forever, daemon=True).start()
    replay(RECORDING)
    for program in PROGRAMS.values():
        for streamed in False, True:
            done = run(f"http://127.0.0.1:{server.server_port}/v1", streamed, **program)
            assert [call.result for call in done.calls if call.name != "unknown"] == ["ran"], (
                program
            )
