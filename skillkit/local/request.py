"""Check a Chat Completions request, and keep what the model needs of it."""

from dataclasses import dataclass, field
from typing import Any

from skillkit.legacy import request_from_legacy
from skillkit.local import grammar
from skillkit.local.engine import ApiError
from skillkit.local.prompt import list_tools
from skillkit.record import Json

LONGEST_REPLY = 1024  # tokens, unless the request says otherwise: a small model can loop for ever
MIN_CONFIDENCE = 0.9  # below it, a tuned model hands the question over
ROLES = ("system", "user", "assistant", "tool")
SAMPLING = {"temperature", "top_p", "top_k", "min_p", "seed", "stop", "logit_bias", "ignore_eos"}
SAMPLING |= {"presence_penalty", "frequency_penalty", "repeat_penalty"}


@dataclass
class Request:
    messages: list[Json]  # each with text for content
    listing: str  # the tools, as the model reads them
    may_call: bool
    options: Json  # for the engine: the grammar, the length and how to sample
    logprobs: int | None  # how many likely tokens to report for each one written
    # For a tuned model, which has a prompt and a grammar of its own:
    functions: list[Json] = field(default_factory=list)  # those that may be called now
    parallel: bool = True
    min_confidence: float = MIN_CONFIDENCE


def read_request(body: Json) -> Request:
    try:
        return parse({k: v for k, v in request_from_legacy(body).items() if v is not None})
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ApiError(f"This is not a valid chat completion request: {error!r}") from error


def parse(body: Json) -> Request:
    if body.get("n", 1) != 1:
        raise ApiError("The local model gives one choice: n must be 1.")
    functions = [function_of(tool) for tool in body.get("tools", ())]
    choice, callable_now = narrow(body.get("tool_choice", "auto"), functions)
    longest = body.get("max_completion_tokens") or body.get("max_tokens") or LONGEST_REPLY
    options: Json = {"temperature": 0, "n_predict": int(longest)}
    options |= {key: body[key] for key in SAMPLING if key in body}
    wanted = body.get("response_format", {"type": "text"})
    answer = wanted.get("json_schema", {}).get("schema", {"type": "object"})
    parallel = body.get("parallel_tool_calls", True)
    rules = grammar.for_reply(
        callable_now,
        must_call=choice == "required",
        parallel=parallel,
        answer=None if wanted["type"] == "text" else answer,
    )
    if functions or wanted["type"] != "text":
        options["grammar"] = rules
    logprobs = int(body.get("top_logprobs", 0)) if body.get("logprobs") else None
    messages = read_messages(body["messages"])
    listing, may_call = list_tools(functions), bool(callable_now)
    sure = float(body.get("min_confidence", MIN_CONFIDENCE))
    plain = callable_now if wanted["type"] == "text" else []  # or the question has a schema in it
    return Request(messages, listing, may_call, options, logprobs, plain, parallel, sure)


def function_of(tool: Json) -> Json:
    function = tool["function"]
    if not isinstance(function["name"], str):
        raise ApiError(f"A function's name must be a string, not {function['name']!r}.")
    schema = (function.get("parameters") or {"properties": {}}) | {"type": "object"}
    return dict(function, parameters=grammar.simplify(schema, schema))


def narrow(choice: Any, functions: list[Json]) -> tuple[str, list[Json]]:
    """`tool_choice` as a word, and the functions that it leaves open."""
    if isinstance(choice, dict):
        name = choice["function"]["name"]
        if named := [function for function in functions if function["name"] == name]:
            return "required", named
        raise ApiError(f"'tool_choice' names {name!r}, which is not among the tools.")
    if choice not in ("auto", "none", "required"):
        raise ApiError(f"'tool_choice' is auto, none, required or a function, not {choice!r}.")
    if choice == "required" and not functions:
        raise ApiError("'tool_choice' is 'required', but there are no tools.")
    return choice, [] if choice == "none" else functions


def read_messages(given: list[Json]) -> list[Json]:
    if not given:
        raise ApiError("'messages' must hold at least one message.")
    messages, order = list[Json](), dict[str, int]()
    for message in given:
        role = "system" if message["role"] == "developer" else message["role"]
        if role not in ROLES:
            raise ApiError(f"A message has the unknown role {role!r}.")
        calls = message.get("tool_calls") or []
        for place, call in enumerate(calls):
            if not all(isinstance(call["function"][key], str) for key in ("name", "arguments")):
                raise ApiError("A call's name and arguments must both be strings.")
            order[call["id"]] = place
        if role == "tool" and message.get("tool_call_id") not in order:
            raise ApiError("A 'tool' message must carry the tool_call_id of an earlier call.")
        place = order.get(message.get("tool_call_id", ""), 0)
        content = text_of(message.get("content"))
        messages.append({"role": role, "content": content, "tool_calls": calls, "place": place})
    return messages


def text_of(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and all(part["type"] == "text" for part in content):
        return "\n".join(part["text"] for part in content)
    raise ApiError("A message's content must be a string, or parts of the type 'text'.")
