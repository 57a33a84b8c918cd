"""Adapt a request to the rules in `providers.py`. The original is left as it was."""

import hashlib
import re
from collections.abc import Iterator

from skillkit.ask import prompts
from skillkit.ask.endpoint import Endpoint
from skillkit.ask.tool_schemas import adapt_function
from skillkit.errors import ModelError
from skillkit.providers import TOOL_CHOICES, Provider
from skillkit.read.calls import LETTER_FIRST
from skillkit.read.reply import OUTPUT_ITEMS
from skillkit.record import Json, safe_name

MESSAGE_FIELDS = ("role", "content", "name", "tool_calls", "tool_call_id", "function_call")
CALL_FIELDS = ("id", "type", "function")
# Mistral's chat template refuses a user's turn straight after a result, whoever serves the model.
MISTRAL_MODELS = re.compile(r"(mis|mix|minis|magis|devs|codes|pix)tral", re.I)


def api_for(body: Json, provider: Provider) -> str:
    """Chat Completions, unless only the Responses API can do what the request asks."""
    if _is_one_of(provider.responses_models, body):
        return "responses"
    reasons_with_tools = body.get("tools") and body.get("reasoning_effort") not in (None, "none")
    wants_it = reasons_with_tools or "reasoning" in body  # a field that only that API has
    return "responses" if wants_it and _is_one_of(provider.reason_or_call_models, body) else "chat"


def adapt_request(request: Json, endpoint: Endpoint, api: str, strict: bool) -> Json:
    provider = endpoint.provider
    body = {key: value for key, value in request.items() if key not in provider.refuses}
    if not body.get("tools"):
        body.pop("parallel_tool_calls", None)  # an error when there are no tools
    elif body.get("tool_choice"):
        body = _with_tool_choice(body, provider)
    if not endpoint.built_in:  # which reads any schema
        body = _with_tools(body, provider, strict)
    if "messages" in body:
        body["messages"] = list(_history(body, endpoint, api))
    return _with_chat_fields(body, provider) if api == "chat" else body


def _is_one_of(models: str, body: Json) -> bool:
    return bool(models and re.match(models, str(body.get("model")).removeprefix("ft:")))


def _with_chat_fields(body: Json, provider: Provider) -> Json:
    """Add the fields that a model insists on, unless the user has set them."""
    needed: Json = {}
    if provider.stream_usage and body.get("stream"):
        body.setdefault("stream_options", {"include_usage": True})
    if "max_tokens" in body and _is_one_of(provider.completion_tokens_models, body):
        needed["max_completion_tokens"] = body.pop("max_tokens")
    has_tools = body.get("tools") or body.get("functions")
    if has_tools and _is_one_of(provider.effort_none_models, body):
        needed["reasoning_effort"] = "none"
    if not body.get("stream") and _is_one_of(provider.stream_to_think_models, body):
        needed |= provider.thinking_off
    return needed | body


def _with_tool_choice(body: Json, provider: Provider) -> Json:
    """Say the same thing in a form that the provider takes."""
    choice = body["tool_choice"]
    form = choice if isinstance(choice, str) else "named"
    if form in ("required", "named"):
        body = provider.thinking_off | body  # these providers can't force a call while thinking
    if form in provider.tool_choices or form not in TOOL_CHOICES:
        return body
    if form == "auto":  # which is what saying nothing means
        return {key: value for key, value in body.items() if key != "tool_choice"}
    if form == "none":
        unwanted = ("tools", "tool_choice", "parallel_tool_calls")
        return {key: value for key, value in body.items() if key not in unwanted}
    if "required" in provider.tool_choices:
        name = choice["function"]["name"]
        tools = [tool for tool in body["tools"] if tool["function"]["name"] == name]
        return body | {"tools": tools, "tool_choice": "required"}
    raise ModelError(
        f"The provider of {body['model']} can't force a call. "
        "Leave tool_choice out, and ask for the call in the instructions."
    )


def _with_tools(body: Json, provider: Provider, strict: bool) -> Json:
    offered = len(body.get("tools") or body.get("functions") or ())
    if provider.max_tools and offered > provider.max_tools:
        raise ModelError(
            f"{body['model']} takes at most {provider.max_tools} skills in a request, not "
            f"{offered}. Leave the agent's router on, or give it fewer skills."
        )
    if body.get("functions"):
        body["functions"] = [adapt_function(each, provider, False) for each in body["functions"]]
    if body.get("tools"):
        body["tools"] = [_tool(tool, provider, strict) for tool in body["tools"]]
    if provider.names_start_with_letter and body.get("tools"):
        _refuse_name_clash(body["tools"])
        if isinstance(choice := body.get("tool_choice"), dict):
            body["tool_choice"] = choice | {"function": _renamed(choice["function"], provider)}
    return body


def _tool(tool: Json, provider: Provider, strict: bool) -> Json:
    if "function" not in tool:  # one of the provider's own tools
        return tool
    function = _renamed(adapt_function(tool["function"], provider, strict), provider)
    return tool if function is tool["function"] else tool | {"function": function}


def _renamed(function: Json, provider: Provider) -> Json:
    """The reader of replies takes the prefix off again."""
    if provider.names_start_with_letter and not function["name"][:1].isalpha():
        return function | {"name": LETTER_FIRST + function["name"]}
    return function


def _refuse_name_clash(tools: list[Json]) -> None:
    seen = set()
    for name in (tool["function"]["name"] for tool in tools if "function" in tool):
        if name in seen:
            raise ModelError(f"Two skills would be sent as {name!r}. Rename one of them.")
        seen.add(name)


def _history(body: Json, endpoint: Endpoint, api: str) -> Iterator[Json]:
    """A history may come from another provider, or from a run that was paused or failed."""
    provider, previous_role = endpoint.provider, ""
    alternates = endpoint.preset == "mistral" or MISTRAL_MODELS.search(endpoint.name)
    needs = provider.assistant_needs if body.get("tools") else {}
    for message in body["messages"]:
        role = message.get("role")
        if role == "assistant" and _is_blank(message) and not _has_calls(message):
            continue  # it says nothing, and several providers refuse it
        if alternates and previous_role == "tool" and role not in ("tool", "assistant"):
            yield needs | {"role": "assistant", "content": prompts.INTERRUPTED}
        message = _message(message, provider, api)
        yield needs | message if needs and role == "assistant" else message
        previous_role = role


def _is_blank(message: Json) -> bool:
    content = message.get("content")
    return not (content.strip() if isinstance(content, str) else content)


def _has_calls(message: Json) -> bool:
    return bool(message.get("tool_calls") or message.get("function_call"))


def _message(message: Json, provider: Provider, api: str) -> Json:
    if api == "chat" and OUTPUT_ITEMS in message:
        message = {key: value for key, value in message.items() if key != OUTPUT_ITEMS}
    if provider.echoes is None:
        return message
    adapted = _only(message, (*MESSAGE_FIELDS, OUTPUT_ITEMS, *provider.echoes))
    if provider.refuses_blank_text and _is_blank(adapted):
        adapted["content"] = None if _has_calls(adapted) else prompts.BLANK
    if "tool_call_id" in adapted:
        adapted["tool_call_id"] = _id(adapted["tool_call_id"], provider)
    if calls := adapted.pop("tool_calls", None):
        first, *others = (_call(call, provider) for call in calls)
        adapted["tool_calls"] = [provider.first_call_needs | first, *others]
        return provider.caller_needs | adapted
    return adapted


def _call(call: Json, provider: Provider) -> Json:
    function = _renamed(call["function"] | {"name": safe_name(call["function"]["name"])}, provider)
    known = _only(call, (*CALL_FIELDS, *(provider.echoes or ())))
    return known | {"id": _id(call["id"], provider), "function": function}


def _only(item: Json, known: tuple[str, ...]) -> Json:
    return {
        key: value
        for key, value in item.items()
        if key in known and (value is not None or key == "content")
    }


def _id(call_id: str, provider: Provider) -> str:
    if re.fullmatch(provider.call_id, call_id):
        return call_id
    return hashlib.sha256(ascii(call_id).encode()).hexdigest()[:9]  # every provider takes this
