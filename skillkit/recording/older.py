"""Find a reply in a recording of version 0.2, which sent some requests in another form.

That version applied a provider's rules, but had no `adapt.rewrite` and no Responses API.
"""

import json
import re
from collections.abc import Iterator

from skillkit.providers import RENAMED_TOOLS
from skillkit.read.http_reply import ORIGINAL, encode
from skillkit.read.reply import without
from skillkit.record import Json, safe_name
from skillkit.recording import file

HEADER = "x-skillkit-older-reply"  # marks such a reply, which is always a chat completion


def find(model: str, replies: dict[str, Json]) -> str:
    """The key of such a reply to the request that a Model is about to send, or ""."""
    if not (original := ORIGINAL.get()):
        return ""
    request = json.loads(_with_older_names(encode(original()).decode()))
    forms = (form for body in _streamed_or_not(request) for form in _forms(model, body))
    keys = (file.digest(model, "completions", form) for form in forms)
    return next((key for key in keys if key in replies and file.AS_SENT not in replies[key]), "")


def _streamed_or_not(request: Json) -> list[Json]:
    if "stream" in request:
        return [request if request["stream"] else without(request, "stream")]
    streamed = request | {"stream": True}  # that is not decided yet, so it may be either
    return [request, streamed, {"stream_options": {"include_usage": True}} | streamed]


def _forms(model: str, body: Json) -> Iterator[Json]:
    has_tools = body.get("tools") or body.get("functions")
    if has_tools and model.startswith(("openai:gpt-5.6", "openai:gpt-6")):
        body = {"reasoning_effort": "none"} | body
    yield body
    # A skill's definition lost its `strict`, though a request that was written by hand kept it.
    if tools := body.get("tools"):
        lax = [t | {"function": without(t.get("function", {}), "strict")} for t in tools]
        yield body | {"tools": lax}
    if functions := body.get("functions"):
        yield body | {"functions": [without(function, "strict") for function in functions]}


def _with_older_names(text: str) -> str:
    """An MCP tool had "_" for each letter that is not ASCII, and no name in its description."""
    for name, original in list(RENAMED_TOOLS.items()):
        if name in text:
            # The description has the name without the prefix that the user gave it.
            endings = [original[start:] for start in range(len(original))]
            label = "|".join(re.escape(ending) for ending in endings if not ending.isascii())
            described = rf'({name}\\?", ?\\?"description\\?": ?\\?")(?:{label}): '
            text = re.sub(described, r"\1", text).replace(name, safe_name(original))
    return text
