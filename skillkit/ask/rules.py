"""Fit a request to a provider's rules, leaving the original as it was."""

import hashlib
import re

from skillkit.ask.providers import Provider
from skillkit.errors import ModelError
from skillkit.record import Json, safe_name

MESSAGE_FIELDS = ("role", "content", "name", "tool_calls", "tool_call_id", "function_call")
CALL_FIELDS = ("id", "type", "function")


def fit(request: Json, provider: Provider) -> Json:
    body = {key: value for key, value in request.items() if key not in provider.refuses}
    if provider.echoes is not None:
        body["messages"] = [_message(each, provider) for each in body.get("messages", ())]
    if provider.stream_usage and body.get("stream"):
        body.setdefault("stream_options", {"include_usage": True})
    if body.get("tools") and body.get("tool_choice"):
        body = _tool_choice(body, provider)
    offered = len(body.get("tools") or body.get("functions") or ())
    if provider.max_tools and offered > provider.max_tools:
        raise ModelError(
            f"{body['model']} takes at most {provider.max_tools} skills in a request, not "
            f"{offered}. Leave the agent's router on, or give it fewer skills."
        )
    for prefix, fields in provider.with_tools.items():
        if offered and body["model"].startswith(prefix):
            body = fields | body
    return body


def _tool_choice(body: Json, provider: Provider) -> Json:
    """Say the same thing in a form that the provider takes."""
    choice = body["tool_choice"]
    form = choice if isinstance(choice, str) else "named"
    if form in ("required", "named"):
        body = provider.to_force | body
    if form in provider.choices or form not in Provider.choices:
        return body
    if form == "auto":  # which is what saying nothing means
        return {key: value for key, value in body.items() if key != "tool_choice"}
    if form == "none":
        unwanted = ("tools", "tool_choice", "parallel_tool_calls")
        return {key: value for key, value in body.items() if key not in unwanted}
    if "required" in provider.choices:
        name = choice["function"]["name"]
        tools = [tool for tool in body["tools"] if tool["function"]["name"] == name]
        return body | {"tools": tools, "tool_choice": "required"}
    raise ModelError(
        f"The provider of {body['model']} can't force a call. "
        "Leave tool_choice out, and ask for the call in the instructions."
    )


def _message(message: Json, provider: Provider) -> Json:
    """A history may come from another provider, with fields and ids that this one refuses."""
    fitted = _only(message, MESSAGE_FIELDS, provider)
    if "tool_call_id" in fitted:
        fitted["tool_call_id"] = _id(fitted["tool_call_id"], provider)
    if calls := fitted.pop("tool_calls", None):
        first, *others = (_call(call, provider) for call in calls)
        fitted["tool_calls"] = [provider.call_needs | first, *others]
        return provider.message_needs | fitted
    return fitted


def _call(call: Json, provider: Provider) -> Json:
    name = safe_name(call["function"]["name"])
    changed = {"id": _id(call["id"], provider), "function": call["function"] | {"name": name}}
    return _only(call, CALL_FIELDS, provider) | changed


def _only(item: Json, standard: tuple[str, ...], provider: Provider) -> Json:
    known = standard + (provider.echoes or ())
    return {
        key: value
        for key, value in item.items()
        if key in known and (value is not None or key == "content")
    }


def _id(call_id: str, provider: Provider) -> str:
    if re.fullmatch(provider.call_id, call_id):
        return call_id
    return hashlib.sha256(ascii(call_id).encode()).hexdigest()[:9]  # every provider takes this
