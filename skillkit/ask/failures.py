"""Turn each way in which a server can fail into one short message that says what to do."""

import json
import re
from typing import Any

from skillkit.ask.endpoint import Endpoint, hide_key
from skillkit.ask.providers import preset_named
from skillkit.errors import ModelError
from skillkit.record import Json, new_id

CHECK_URL = "Check the base URL: it usually ends in /v1."
# The first row that matches the status and the server's words gives the advice.
ADVICE = [
    (
        r"^402|insufficient.(quota|balance)|credit balance|arrearage|余额|欠费",
        "The account is out of credit. Top it up, or use another model.",
    ),
    (r"^429|rate.?limit", "That is a rate limit. Wait a little, then try again."),
    (
        r"^401|(invalid|incorrect|valid).{0,12}api.?key|api.?key.{0,12}(invalid|not valid)",
        "The key was refused. Check {key}.",
    ),
    (
        r"^413|context.(length|size|window)|too (many tokens|long)|token limit|input length"
        r"|maximum number of tokens|超长",
        "The request is too long for the model's context. "
        "Shorten the history, or offer fewer skills.",
    ),
    (
        r"tool.choice.{0,60}(not support|unsupported|incompatible)|support.{0,30}tool.choice",
        "Leave tool_choice out for this model.",
    ),
    (
        r"(not|n't|no endpoints.{0,20}) support.{0,20}(tool|function)|--jinja|enable-auto-tool"
        r"|(tool|function)s?\b.{0,30}(not supported|unsupported|not enabled)"
        r"|(unsupported|unrecognized|unknown) .{0,30}\b(tools|functions)\b|不支持.{0,8}(工具|函数)",
        'The model or its server has no tool support of this kind. Use mode="prompt".',
    ),
    (
        r"model.{0,80}(not.found|not.exist|offline|decommissioned|deprecated|retired)"
        r"|(unknown|invalid|no such|unsupported|not a valid|not found the).model"
        r"|supported api model names|^404.*\bmodel\b|模型.{0,40}(不存在|下线)",
        "The server doesn't know the model {name!r}. {current}",
    ),
    (r"^403", "The key may not use this model, or not from this region. Check {key}."),
    (r"^(3|404|405)", CHECK_URL),
    (r"^5|overloaded", "The fault is on the server's side. Try again later."),
]


def is_reply(data: Any, whole: bool) -> bool:
    """Whether this is a reply, or a chunk of one. Some servers send errors with status 200."""
    if not isinstance(data, dict) or data.get("error") or data.get("object") == "error":
        return False
    choices = data.get("choices")
    if not choices:
        return not whole
    return isinstance(choices, list) and all(
        isinstance(choice, dict) and choice.get("finish_reason") != "error" for choice in choices
    )


def refused(endpoint: Endpoint, status: int, data: Any) -> ModelError:
    error = _error_in(data)
    said = error.get("message") or error.get("msg") or error.get("detail") or error
    said = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False)
    code = str(error.get("code") or "")
    if status == 200 and re.fullmatch(r"[45]\d\d", code):
        status = int(code)
    advice = _advice(endpoint, f"{status} {code} {error.get('type', '')} {said[:2000]}")
    if not advice and status == 200 and (error is data or not isinstance(data, dict)):
        advice = f"That is no chat completion. {CHECK_URL}"
    return _failure(endpoint, status, said, advice)


def unreadable(endpoint: Endpoint, status: int, content: bytes | str) -> ModelError:
    text = content if isinstance(content, str) else content.decode(errors="replace")
    if text.lstrip().startswith("<"):
        advice = _advice(endpoint, str(status)) if status == 429 or status >= 500 else CHECK_URL
        return _failure(endpoint, status, "an HTML page, not JSON", advice)
    advice = _advice(endpoint, f"{status} {text[:2000]}") if status >= 300 else ""
    advice = advice or f"That can't be read as JSON. Try again. {CHECK_URL}"
    return _failure(endpoint, status, text or "an empty reply", advice)


def unreachable(endpoint: Endpoint, error: Exception) -> ModelError:
    cause = error.__cause__ if hasattr(error, "body") and error.__cause__ else error
    detail = _short(endpoint, str(cause) or type(cause).__name__)
    if type(cause).__name__.startswith(("Connect", "Proxy")):
        check = "the network and any proxy" if endpoint.hosted else "that the server is running"
        return ModelError(f"Can't reach {endpoint.host} ({detail}). Check {check}, and the URL.")
    return ModelError(f"The reply of {endpoint.label} broke off ({detail}). Try again.")


def failed_call(data: Any, body: Json, part: str) -> Json | None:
    """Groq fails the request when the model writes a bad call. Make that one unreadable call,
    so that nothing runs, the model is told, and it can try again."""
    error = _error_in(data)
    if error.get("code") != "tool_use_failed" or not body.get("tools"):
        return None
    words = re.findall(r"[\w-]+", str(error.get("failed_generation")))
    offered = {tool["function"]["name"] for tool in body["tools"]}
    name = next((word for word in words if word in offered), "unknown")
    function = {"name": name, "arguments": "(the server refused this call as malformed)"}
    call = {"index": 1000, "id": new_id()[:9], "type": "function", "function": function}
    if part == "message":
        del call["index"]
    message = {"role": "assistant", "content": None, "tool_calls": [call]}
    choice = {"index": 0, part: message, "finish_reason": "tool_calls"}
    return {"choices": [choice], "server_error": error}


def _error_in(data: Any) -> Json:
    if isinstance(data, list) and data:  # Gemini wraps its error in a list
        data = data[0]
    if not isinstance(data, dict):
        return {"message": data}
    choices = data.get("choices")
    inner = choices[0] if isinstance(choices, list) and choices else None
    error = data.get("error") or data
    if error is data and isinstance(inner, dict):
        error = inner.get("error") or "the model failed while it was answering. Try again"
    return error if isinstance(error, dict) else {"message": error}


def _advice(endpoint: Endpoint, text: str) -> str:
    provider = endpoint.provider
    current = "Check its name against the server's list of models."
    if endpoint.preset == "ollama":
        current = f"Fetch it with `ollama pull {endpoint.name}`."
    elif not endpoint.preset and preset_named(endpoint.name.partition(":")[0]):
        current = "With a base URL the name is sent as it is, so leave the provider out of it."
    elif provider.keys and provider.model != endpoint.name:
        current = f'A current one is "{endpoint.preset}:{provider.model}".'
    key = " or ".join((*provider.keys[:1], "SKILLKIT_API_KEY"))
    key += " (`skillkit doctor` shows the one in use)"
    if endpoint.preset == "hunyuan":
        key += "; TokenHub takes no key of the old Hunyuan platform"
    for pattern, advice in ADVICE:
        if re.search(pattern, text, re.IGNORECASE | re.DOTALL):
            return advice.format(key=key, name=endpoint.name, current=current)
    return ""


def _failure(endpoint: Endpoint, status: int, said: str, advice: str) -> ModelError:
    said = _short(endpoint, said).rstrip(".。")
    return ModelError(f"{endpoint.label} failed (HTTP {status}: {said}). {advice}".strip())


def _short(endpoint: Endpoint, text: str) -> str:
    words = hide_key(text, endpoint.key)[:2000].split()
    line = "".join(filter(str.isprintable, " ".join(words)))
    return line if len(line) <= 200 else line[:200] + "…"
