"""Read a request in skillkit's prompt mode back into tools, calls and results.

Left to write JSON unaided, the built-in model copies a schema's keys in among the arguments. So
the same decoder serves this mode too, and the calls go back as text. Any other prompt, such as
one written by hand, reaches the model as it is.
"""

import json
import re

from skillkit.ask import prompts
from skillkit.local.schema import as_json
from skillkit.record import Json


def pattern(template: str, **groups: str) -> re.Pattern[str]:
    """A regular expression for one of the prompt mode's templates."""
    text = re.escape(template.format_map({name: f"\0{name}\0" for name in groups}))
    for name, group in groups.items():
        text = text.replace(f"\0{name}\0", group)
    return re.compile(text, re.DOTALL)


OFFER = pattern(prompts.OFFER, skills=r"(\[[^\n]*\])")
MUST_CALL = pattern("\n" + prompts.MUST_CALL, skill=r"([^\n]+?)")
CALLS = pattern(prompts.CALLS, calls=r"(\[[^\n]*\])")
RESULT = pattern(prompts.RESULT, name=r"[^(]+", arguments=r"\{.*?\}", content="(.*?)")


def as_native(request: Json) -> Json | None:
    """The same request with the API's own fields, or None if it isn't in prompt mode."""
    messages, fields = list(request["messages"]), Json()
    system = messages[0]["content"] if messages[0]["role"] == "system" else ""
    offer = OFFER.search(system)
    if request.get("tools") or not (offer or holds_results(messages[-1])):
        return None
    if offer:
        functions, rest = json.loads(offer[1]), system[offer.end() :]
        if must := MUST_CALL.match(rest):
            functions = [f for f in functions if f["name"] == must[1]] or functions
            fields["tool_choice"], rest = "required", rest[must.end() :]
        fields["tools"] = [{"type": "function", "function": f} for f in functions]
        instructions = (system[: offer.start()] + rest).strip()
        messages[:1] = [{"role": "system", "content": instructions}] if instructions else []

    native: list[Json] = []
    for message in messages:
        if holds_results(message) and native and (found := CALLS.search(native[-1]["content"])):
            native[-1:] = exchange(found, RESULT.findall(message["content"]), f"call_{len(native)}")
        else:
            native.append(message)
    return request | fields | {"messages": native}


def holds_results(message: Json) -> bool:
    return message["role"] == "user" and str(message["content"]).endswith(prompts.AFTER_RESULTS)


def exchange(found: re.Match[str], results: list[str], prefix: str) -> list[Json]:
    """An assistant message with the calls that were found, and a tool message for each result."""
    asking: Json = {"role": "assistant", "content": found.string[: found.start()], "tool_calls": []}
    answers = []
    for index, (call, result) in enumerate(zip(json.loads(found[1]), results, strict=False)):
        function = {"name": call["name"], "arguments": as_json(call["arguments"])}
        asking["tool_calls"].append({"id": f"{prefix}_{index}", "function": function})
        answers.append({"role": "tool", "tool_call_id": f"{prefix}_{index}", "content": result})
    return [asking, *answers]
