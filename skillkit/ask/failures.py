"""Turn each way in which a server can fail into one short message that says what to do."""

import json
import re
from typing import TYPE_CHECKING, Any

from skillkit.ask.endpoint import Endpoint
from skillkit.errors import ModelError
from skillkit.providers import preset_named
from skillkit.read.http_reply import is_reply
from skillkit.read.reply import first, objects
from skillkit.record import Json

if TYPE_CHECKING:
    import httpx2

CHECK_URL = "Check the base URL: it usually ends in /v1."
# Where servers put an error, and its words.
ERROR_KEYS = ("error", "errors", "base_resp", "response", "Response", "Error", "header")
MESSAGE_KEYS = ("message", "Message", "msg", "status_msg", "error_msg", "detail")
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
        r"\b(use|only)\b.{0,30}(v1/responses|responses api)",
        'This needs the Responses API. Give Model(api="responses").',
    ),
    (r"^40[45].*/responses", 'The server has no Responses API. Give Model(api="chat").'),
    (
        r"only supports? stream|non-streaming",
        "This model has to be streamed. Use agent.stream(), or turn its thinking off.",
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


class MalformedCall(ModelError):
    """Groq fails the whole request when the model writes a call that it can't accept."""

    def __init__(self, error: Json) -> None:
        super().__init__("The server refused the model's call as malformed.")
        self.error = error

    def as_response(self, request: Json) -> Json:
        """One unreadable call: nothing runs, the model is told, and it can try again."""
        written = str(self.error.get("failed_generation"))
        offered = {tool.get("function", tool).get("name") for tool in request.get("tools", ())}
        names = [word for word in re.findall(r"[\w-]+", written) if word in offered]
        if not offered:  # as in the last round
            names = re.findall(r'"name":\s*"([\w-]+)"', written)
        arguments = "(the server refused this call as malformed)"
        function = {"name": names[0] if names else "unknown", "arguments": arguments}
        message = {"role": "assistant", "tool_calls": [{"type": "function", "function": function}]}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
        return {"choices": [choice], "server_error": self.error}


def checked(text: bytes | str, status: int, endpoint: Endpoint, needs: str = "") -> Json:
    """The JSON of a response, which `needs` a certain field, or of a chunk. A failure is raised."""
    try:
        data = json.loads(text)
    except ValueError, RecursionError:
        raise _unreadable(endpoint, status, text) from None
    if status < 300 and is_reply(data, whole=needs == "choices") and (not needs or needs in data):
        return dict(data)
    raise _refused(endpoint, status, data)


def _refused(endpoint: Endpoint, status: int, data: Any) -> ModelError:
    error = _error_in(data)
    code = str(error.get("code") or "")
    if code == "tool_use_failed":
        return MalformedCall(error)
    words = next((error[key] for key in MESSAGE_KEYS if error.get(key)), None)
    said = words if isinstance(words, str) else json.dumps(words or error, ensure_ascii=False)
    if upstream := first(error.get("metadata")).get("raw"):  # OpenRouter's own words say little
        said = f"{said}: {upstream}"
    shown = int(code) if status == 200 and re.fullmatch(r"[45]\d\d", code) else status
    advice = _advice(endpoint, f"{shown} {code} {error.get('type', '')} {said[:2000]}")
    if not advice and status == 200 and not (words and isinstance(data, dict)):
        advice = f"That is no chat completion. {CHECK_URL}"
    return _failure(endpoint, shown, said, advice)


def blames_request(response: httpx2.Response) -> bool:
    """Whether the server refused something in the request, so that another form may pass."""
    status = response.status_code
    if status == 500:  # which llama.cpp and Ollama answer to an image that the model can't take
        return b"image" in response.read()
    return status in (400, 404, 413, 415, 422) and b"tool_use_failed" not in response.read()


def blames_reasoning(response: httpx2.Response) -> bool:
    return response.status_code == 400 and b"invalid_encrypted_content" in response.read()


def _unreadable(endpoint: Endpoint, status: int, content: bytes | str) -> ModelError:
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


def _error_in(data: Any) -> Json:
    """The innermost object that describes the error."""
    if not objects(data):
        return {"message": data}
    error = first(data)  # Gemini wraps its error in a list
    choice = first(error.get("choices"))
    if choice.get("finish_reason") == "error" and not error.get("error"):
        error = {"error": choice.get("error") or "the model failed while answering. Try again"}
    while inner := next((error[key] for key in ERROR_KEYS if error.get(key)), None):
        if not objects(inner):  # words, such as "Bad Request", perhaps beside a fuller message
            return error | {
                "message": ": ".join(map(str, filter(None, [inner, error.get("message")])))
            }
        error = first(inner)
    return error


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
    words = endpoint.hide_keys(text)[:2000].split()
    line = "".join(filter(str.isprintable, " ".join(words)))
    return line if len(line) <= 200 else line[:200] + "…"
