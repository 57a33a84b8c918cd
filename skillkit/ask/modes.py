"""Three ways to put one conversation on the wire.

They differ only in how skills are offered and how past calls and results are written.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from skillkit.ask import images, prompts
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.legacy import messages_to_legacy
from skillkit.read.reply import without
from skillkit.record import Json
from skillkit.serialize import to_json

ToolChoice = str | Json | None


def native(messages: list[Json], skills: Sequence[Skill], choice: ToolChoice) -> Json:
    """The API has fields for everything, and the conversation is already in its form."""
    request: Json = {"messages": messages}
    if skills:
        request["tools"] = [skill.definition for skill in skills]
        if name := chosen_name(choice):
            request["tool_choice"] = {"type": "function", "function": {"name": name}}
        elif choice:
            request["tool_choice"] = choice
    return request


def prompt(messages: list[Json], skills: Sequence[Skill], choice: ToolChoice) -> Json:
    """Everything is text: skills in the system message, results in a user message."""
    written = list(_as_text(messages))
    if skills and choice != "none":
        listing = to_json([without(skill.definition["function"], "strict") for skill in skills])
        offer = prompts.OFFER.format(skills=listing)
        if choice not in (None, "auto"):
            offer += "\n" + prompts.MUST_CALL.format(skill=chosen_name(choice) or "a skill")
        written = with_system(offer, written)
    return {"messages": written}


def legacy(messages: list[Json], skills: Sequence[Skill], choice: ToolChoice) -> Json:
    """The API before `tools`: one call to a message, no ids, and a `function` role."""
    request: Json = {"messages": list(messages_to_legacy(messages))}
    if skills:
        request["functions"] = [skill.definition["function"] for skill in skills]
        if name := chosen_name(choice):
            request["function_call"] = {"name": name}
        elif choice == "required":  # which that API can't say
            must_call = prompts.MUST_CALL.format(skill="a skill")
            request["messages"] = with_system(must_call, request["messages"])
        elif choice:
            request["function_call"] = choice
    return request


MODES: dict[str, Callable[[list[Json], Sequence[Skill], ToolChoice], Json]] = {
    "native": native,
    "prompt": prompt,
    "legacy": legacy,
}


def check_mode(mode: str) -> str:
    if mode not in MODES:
        raise DefinitionError(f"There is no mode {mode!r}. Choose from: {', '.join(MODES)}.")
    return mode


def chosen_name(choice: ToolChoice) -> str | None:
    """The skill that a `tool_choice` insists on, given by name or in the API's form."""
    if isinstance(choice, dict):
        return str(choice.get("function", choice).get("name"))
    return None if choice in (None, "auto", "none", "required") else choice


def with_system(text: str, messages: list[Json]) -> list[Json]:
    """Put `text` first. Many chat templates allow only one system message, so join them."""
    if not text:
        return list(messages)
    if messages and messages[0]["role"] == "system" and isinstance(messages[0]["content"], str):
        text, messages = f"{text}\n\n{messages[0]['content']}", messages[1:]
    return [{"role": "system", "content": text}, *messages]


def _as_text(messages: list[Json]) -> Iterator[Json]:
    functions = {c["id"]: c["function"] for m in messages for c in m.get("tool_calls") or ()}
    for is_result, group in groupby(messages, key=lambda message: message["role"] == "tool"):
        if is_result:
            yield _results_as_text(list(group), functions)
        else:
            yield from (_calls_as_text(m) if m.get("tool_calls") else m for m in group)


def _calls_as_text(message: Json) -> Json:
    calls = [
        {"name": call["function"]["name"], "arguments": json.loads(call["function"]["arguments"])}
        for call in message["tool_calls"]
    ]
    text = f"{message.get('content') or ''}\n{prompts.CALLS.format(calls=to_json(calls))}"
    return without(message, "tool_calls") | {"content": text.lstrip()}


def _results_as_text(results: list[Json], functions: dict[str, Json]) -> Json:
    """One turn for all results: given a turn each, a small model reports only the last."""
    lines, shown = [], []
    for result in results:
        content, parts = images.split(result["content"])
        lines.append(_result_line(functions[result["tool_call_id"]], content))
        shown += parts
    text = "\n".join([*lines, prompts.AFTER_RESULTS])
    with_images = [images.CAPTION, *shown, {"type": "text", "text": text}]
    return {"role": "user", "content": with_images if shown else text}


def _result_line(function: Json, content: str) -> str:
    # A result that could close its own tag could go on to speak as the user.
    content = content.replace("</tool_response", "<\\/tool_response")
    return prompts.RESULT.format(
        name=function["name"], arguments=function["arguments"], content=content
    )
