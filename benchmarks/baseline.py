"""The baseline: the same weights and engine, asked as SmolLM3's card says, with no other help."""

import json
import re
import tempfile
import time
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import httpx2
from jinja2.sandbox import SandboxedEnvironment

from skillkit import Model, local
from skillkit.download import snapshot
from skillkit.local.engine import Engine
from skillkit.record import Json

CALL = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)


def baseline() -> Model:
    return Model("card", transport=Card())


class Card(httpx2.BaseTransport):
    """The card's own template with thinking off. No adapter, no grammar, and greedy decoding."""

    @cached_property
    def engine(self) -> Engine:
        return Engine(local.model_path(), Path(tempfile.gettempdir()))

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        body = json.loads(request.read())
        # One slot, so that the engine reuses what it has read for the baseline too.
        options = {"temperature": 0, "n_predict": 512, "id_slot": 0}
        done = self.engine.post("/completion", {"prompt": render(body), **options})
        message = read(done["content"])
        choice = {"message": message, "finish_reason": "stop"}
        usage = {
            "prompt_tokens": done["tokens_evaluated"],
            "completion_tokens": done["tokens_predicted"],
        }
        return httpx2.Response(200, json={"choices": [choice], "usage": usage})


@cache
def card_file(name: str) -> Path:
    return snapshot("HuggingFaceTB/SmolLM3-3B", name) / name


def render(body: Json) -> str:
    source = card_file("chat_template.jinja").read_text(encoding="utf-8")
    source = re.sub(r"{% (end)?generation %}", "{##}", source)
    template = SandboxedEnvironment(trim_blocks=True, lstrip_blocks=True).from_string(source)
    return template.render(
        messages=[message | {"content": with_calls(message)} for message in body["messages"]],
        xml_tools=[tool["function"] for tool in body.get("tools", ())],
        enable_thinking=False,
        add_generation_prompt=True,
        strftime_now=time.strftime,
    )


def with_calls(message: Json) -> str:
    """The card's template drops `tool_calls`, so they go back in as the model wrote them."""
    parts = [message["content"]] if message.get("content") else []
    for call in message.get("tool_calls") or ():
        function = call["function"] | {"arguments": json.loads(call["function"]["arguments"])}
        parts.append(f"<tool_call>\n{json.dumps(function, ensure_ascii=False)}\n</tool_call>")
    return "\n".join(parts)


def read(text: str) -> Json:
    """The calls between tags. One that is not JSON is no call."""
    calls = []
    for written in CALL.findall(text):
        with suppress(ValueError, TypeError, KeyError):
            call = json.loads(written)
            function = {"name": call["name"], "arguments": json.dumps(dict(call["arguments"]))}
            calls.append({"type": "function", "function": function})
    if not calls:
        return {"role": "assistant", "content": text}
    return {"role": "assistant", "content": CALL.sub("", text).strip(), "tool_calls": calls}
