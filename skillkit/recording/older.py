"""Find a reply that is filed under another form of the request than the one being sent.

Version 0.2 applied a provider's rules, but had no `adapt.rewrite` and no Responses API. And with
SKILLKIT_RECORDINGS=first, the recording's own model answers in place of the reader's.
"""

import json
import re
from collections.abc import Iterator

from skillkit.providers import RENAMED_TOOLS
from skillkit.read.http_reply import EARLIER_FORMS, encode
from skillkit.read.reply import without
from skillkit.record import Json, safe_name
from skillkit.recording import file

HEADER = "x-skillkit-older-reply"  # marks such a reply, which is always a chat completion


def from_its_own_model(recording: file.Recording, sent: Json) -> str:
    """The key of the reply that the recording's own model gave to this request, or ""."""
    model = recording.model
    name = model if model.startswith("local") else model.partition(":")[2]
    given, *_ = EARLIER_FORMS.get()() or [{"stream": False} | sent]  # or it was sent by hand
    bodies = _streamed_or_not(json.loads(encode(given)) | {"model": name})
    keys = (file.digest(model, "completions", body) for body in bodies)
    return next((key for key in keys if key in recording.replies), "")


def from_version_0_2(recording: file.Recording, model: str) -> str:
    """The key of that version's reply to the request that a Model is about to send, or ""."""
    for after_rules in EARLIER_FORMS.get()()[1:]:
        request = json.loads(_with_older_names(encode(after_rules).decode()))
        for form in (form for body in _streamed_or_not(request) for form in _forms(model, body)):
            key = file.digest(model, "completions", form)
            if key in recording.replies and file.AS_SENT not in recording.replies[key]:
                return key
    return ""


def _streamed_or_not(request: Json) -> list[Json]:
    """How the request may have been sent. If it has no "stream", that is not decided yet."""
    whole, streamed = without(request, "stream"), request | {"stream": True}
    streams = [streamed, {"stream_options": {"include_usage": True}} | streamed]
    if "stream" not in request:
        return [whole, *streams]
    return streams if request["stream"] else [whole]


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
