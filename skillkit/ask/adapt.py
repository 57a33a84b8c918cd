"""Adapt a request to the rules in `providers.py`, in two steps. The original is left as it was.

`apply_rules` must keep giving the same output, because older recordings are filed under it.
A new rule goes in `rewrite`.
"""

import hashlib
import re
from collections import Counter

from skillkit.ask import prompts
from skillkit.ask.endpoint import Endpoint
from skillkit.ask.tool_schemas import rewrite_tools
from skillkit.errors import ModelError
from skillkit.providers import TOOL_CHOICES, Provider
from skillkit.read.calls import LETTER_FIRST
from skillkit.read.reply import OUTPUT_ITEMS, without
from skillkit.record import Json, safe_name

MESSAGE_FIELDS = ("role", "content", "name", "tool_calls", "tool_call_id", "function_call")
CALL_FIELDS = ("id", "type", "function")
# The chat templates of these models refuse two turns in a row that are not the assistant's.
ALTERNATING_MODELS = re.compile(r"(mis|mix|minis|magis|devs|codes|pix)tral|gemma", re.I)
NEEDS_A_TURN_BETWEEN = {("user", "user"), ("tool", "user"), ("tool", "system")}


def apply_rules(request: Json, provider: Provider) -> Json:
    """Keep to the fields, the forms of `tool_choice` and the call ids that the provider takes."""
    body = without(request, *provider.refuses)
    if not body.get("tools"):
        body.pop("parallel_tool_calls", None)  # an error when there are no tools
    elif body.get("tool_choice"):
        body = _with_tool_choice(body, provider)
    offered = len(body.get("tools") or body.get("functions") or ())
    if provider.max_tools and offered > provider.max_tools:
        raise ModelError(
            f"{body['model']} takes at most {provider.max_tools} skills in a request, not "
            f"{offered}. Leave the agent's router on, or give it fewer skills."
        )
    if provider.stream_usage and body.get("stream"):
        body.setdefault("stream_options", {"include_usage": True})
    if provider.echoes is not None and "messages" in body:
        body["messages"] = [_message(message, provider) for message in body["messages"]]
    return body


def _with_tool_choice(body: Json, provider: Provider) -> Json:
    """Say the same thing in a form that the provider takes."""
    choice = body["tool_choice"]
    form = choice if isinstance(choice, str) else "named"
    if form in ("required", "named"):
        body = provider.thinking_off | body  # these providers can't force a call while thinking
    if form in provider.tool_choices or form not in TOOL_CHOICES:
        return body
    if form == "auto":  # which is what saying nothing means
        return without(body, "tool_choice")
    if form == "none":
        return without(body, "tools", "tool_choice", "parallel_tool_calls")
    if "required" in provider.tool_choices:
        name = choice["function"]["name"]
        tools = [tool for tool in body["tools"] if tool["function"]["name"] == name]
        return body | {"tools": tools, "tool_choice": "required"}
    raise ModelError(
        f"The provider of {body['model']} can't force a call. "
        "Leave tool_choice out, and ask for the call in the instructions."
    )


def _message(message: Json, provider: Provider) -> Json:
    """A history may come from another provider, with fields and ids that this one refuses."""
    adapted = _only(message, (*MESSAGE_FIELDS, OUTPUT_ITEMS), provider)
    if "tool_call_id" in adapted:
        adapted["tool_call_id"] = _id(adapted["tool_call_id"], provider)
    if calls := adapted.pop("tool_calls", None):
        first, *others = (_call(call, provider) for call in calls)
        adapted["tool_calls"] = [provider.first_call_needs | first, *others]
        return provider.caller_needs | adapted
    return adapted


def _call(call: Json, provider: Provider) -> Json:
    function = call["function"] | {"name": safe_name(call["function"]["name"])}
    changed = {"id": _id(call["id"], provider), "function": function}
    return _only(call, CALL_FIELDS, provider) | changed


def _only(item: Json, standard: tuple[str, ...], provider: Provider) -> Json:
    known = standard + (provider.echoes or ())
    return {k: v for k, v in item.items() if k in known and (v is not None or k == "content")}


def _id(call_id: str, provider: Provider) -> str:
    if re.fullmatch(provider.call_id, call_id):
        return call_id
    return hashlib.sha256(ascii(call_id).encode()).hexdigest()[:9]  # every provider takes this


def rewrite(request: Json, endpoint: Endpoint, api: str, strict: bool) -> Json:
    """Rewrite the schemas, names and turns that the provider or the model would refuse."""
    body, provider = dict(request), endpoint.provider
    if not endpoint.built_in:  # which reads any schema
        body |= rewrite_tools(body, provider, strict)
    if "messages" in body:
        body["messages"] = _repaired_history(body, endpoint, api)
    if provider.names_start_with_letter:
        body |= _with_letter_first(body)
    return _with_chat_fields(body, provider) if api == "chat" else body


def _repaired_history(body: Json, endpoint: Endpoint, api: str) -> list[Json]:
    """A history may come from a run that was paused or failed, or from the other API."""
    provider, messages = endpoint.provider, []
    needs = provider.assistant_needs if body.get("tools") else {}
    for message in body["messages"]:
        content, is_assistant = message.get("content"), message.get("role") == "assistant"
        is_blank = not (content.strip() if isinstance(content, str) else content)
        has_calls = message.get("tool_calls") or message.get("function_call")
        if is_assistant and is_blank and not has_calls:
            continue  # it says nothing, and several providers refuse it
        if is_blank and provider.refuses_blank_text:
            message = message | {"content": None if has_calls else prompts.BLANK}
        if api == "chat" and OUTPUT_ITEMS in message:
            message = without(message, OUTPUT_ITEMS)
        messages.append(needs | message if needs and is_assistant else message)
    alternates = endpoint.preset == "mistral" or ALTERNATING_MODELS.search(endpoint.name)
    return _alternating(messages) if alternates else messages


def _alternating(messages: list[Json]) -> list[Json]:
    """Join the user's texts that follow one another. Fill any other gap with an assistant turn."""
    turns = messages[:1]
    for message in messages[1:]:
        last = turns[-1]
        if all(m["role"] == "user" and isinstance(m["content"], str) for m in (last, message)):
            turns[-1] = last | {"content": f"{last['content']}\n\n{message['content']}"}
            continue
        if (last["role"], message["role"]) in NEEDS_A_TURN_BETWEEN:
            turns.append({"role": "assistant", "content": prompts.INTERRUPTED})
        turns.append(message)
    return turns


def _with_letter_first(body: Json) -> Json:
    """The fields that have names, with "fn_2fa" for "2fa". The reply reader takes it off again."""

    def renamed(item: Json) -> Json:
        function = item.get("function")
        if not function or function["name"][:1].isalpha():
            return item
        return item | {"function": function | {"name": LETTER_FIRST + function["name"]}}

    fields: Json = {}
    if body.get("tools"):
        fields["tools"] = [renamed(tool) for tool in body["tools"]]
        names = Counter(tool["function"]["name"] for tool in fields["tools"] if "function" in tool)
        if twice := [name for name, count in names.items() if count > 1]:
            raise ModelError(f"Two skills would be sent as {twice[0]!r}. Rename one of them.")
    if isinstance(body.get("tool_choice"), dict):
        fields["tool_choice"] = renamed(body["tool_choice"])
    if "messages" in body:
        fields["messages"] = [
            m | {"tool_calls": list(map(renamed, m["tool_calls"]))} if "tool_calls" in m else m
            for m in body["messages"]
        ]
    return fields


def _with_chat_fields(body: Json, provider: Provider) -> Json:
    """Add the fields that a model insists on, unless the user has set them."""
    needed: Json = {}
    if "max_tokens" in body and _is_one_of(provider.completion_tokens_models, body):
        needed["max_completion_tokens"] = body.pop("max_tokens")
    has_tools = body.get("tools") or body.get("functions")
    if has_tools and _is_one_of(provider.effort_none_models, body):
        needed["reasoning_effort"] = "none"
    if not body.get("stream") and _is_one_of(provider.stream_to_think_models, body):
        needed |= provider.thinking_off
    return needed | body


def api_for(body: Json, provider: Provider) -> str:
    """Chat Completions, unless only the Responses API can do what the request asks."""
    if _is_one_of(provider.responses_models, body):
        return "responses"
    reasons_with_tools = body.get("tools") and body.get("reasoning_effort") not in (None, "none")
    wants_it = reasons_with_tools or "reasoning" in body  # a field that only that API has
    return "responses" if wants_it and _is_one_of(provider.reason_or_call_models, body) else "chat"


def takes_schema(endpoint: Endpoint, mode: str | None) -> bool:
    """Whether the server can hold an answer to a schema, and still allow calls in this mode."""
    if endpoint.built_in:
        return mode != "prompt"  # where a call is text, which the schema would forbid
    provider = endpoint.provider
    allows_calls = mode is None or (mode == "native" and provider.schema_with_tools)
    return allows_calls and _is_one_of(provider.schema_models, {"model": endpoint.name})


def _is_one_of(models: str, body: Json) -> bool:
    return bool(models and re.match(models, str(body.get("model")).removeprefix("ft:")))
