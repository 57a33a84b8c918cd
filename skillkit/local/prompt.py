"""Write a conversation and its functions in few tokens, in the form that SmolLM2 was trained on."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import groupby, takewhile
from typing import Any

from skillkit.local.schema import as_json, fields, variants
from skillkit.record import Json

ASSISTANT = "<|im_start|>assistant\n"
ASK_FOR = "Could you tell me the"
NEXT_STEP = "Make the next call if my question needs one. If not, answer it."
MEND = "Make the call again, with the arguments changed as the error says."
BRIEFLY = "(Reply in one short sentence.)"
CONFESS = "Now tell me in a plain sentence what the results say, and what went wrong."
REPORT = "Now answer my question in a plain sentence, with every result"
OFFER = "You have access to the following tools:\n<tools>\n{listing}\n</tools>"

# This comes first and never changes, so the engine reads it once. Without the example, the model
# calls a function whatever it is told, even "Hello".
PRIMER = f"""\
<|im_start|>system
You are an expert in composing functions. You are given a question and a set of possible functions.
Make one function call for each thing that the question asks for, all in one list. If none of the \
functions can be used, or a required parameter is missing, point it out.

You have access to the following tools:
<tools>
{{"name": "find_line", "description": "Find the bus line that serves a stop."}}
- stop (str)
{{"name": "get_fare", "description": "Get the fare of a bus line."}}
- line (int)
</tools><|im_end|>
<|im_start|>user
When does the last bus of line 7 leave?<|im_end|>
<|im_start|>assistant
None of my tools gives timetables.<|im_end|>
<|im_start|>user
Hi!<|im_end|>
<|im_start|>assistant
Hello! How can I help?<|im_end|>
<|im_start|>user
What does it cost on line 3, and from the zoo?<|im_end|>
<|im_start|>assistant
<tool_call>[{{"name": "get_fare", "arguments": {{"line": 3}}}}, \
{{"name": "find_line", "arguments": {{"stop": "zoo"}}}}]</tool_call><|im_end|>
<|im_start|>user
Results:
get_fare(3) = 1.8
find_line("zoo") = 12
{NEXT_STEP}<|im_end|>
<|im_start|>assistant
<tool_call>[{{"name": "get_fare", "arguments": {{"line": 12}}}}]</tool_call><|im_end|>
<|im_start|>user
Results:
get_fare(12) = 2.5
{NEXT_STEP}<|im_end|>
<|im_start|>assistant
It costs 1.8 on line 3, and 2.5 from the zoo.<|im_end|>
"""
SHORT_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}


def turn(role: str, text: str) -> str:
    # The engine reads markers such as <|im_end|> as control tokens, wherever they stand.
    text = re.sub(r"<(?=\|\w+\|>|(?:repo|file|gh_|issue_|jupyter_|empty_)\w+>)", "< ", text)
    return f"<|im_start|>{role}\n{text}<|im_end|>\n"


def render(messages: list[Json], functions: list[Json], detailed: Collection[str], ask: str) -> str:
    """The prompt up to the assistant's turn. `ask` follows the results, if they come last."""
    listing = "\n".join(describe(f, f["name"] in detailed) for f in functions)
    instructions = [m["content"] for m in messages if m["role"] == "system"]
    system = "\n\n".join([OFFER.format(listing=listing), *instructions])
    return PRIMER + turn("system", system) + "".join(turns(messages, ask)) + ASSISTANT


def turns(messages: list[Json], ask: str) -> Iterator[str]:
    calls = {c["id"]: c["function"] for m in messages for c in m.get("tool_calls") or ()}
    spoken = [message for message in messages if message["role"] != "system"]
    for role, group in groupby(spoken, key=lambda message: message["role"]):
        if role == "tool":  # given a turn each, the model reports only the last result
            results = list(group)
            lines = [result_line(calls[m["tool_call_id"]], m["content"]) for m in results]
            closing = [ask] if results[-1] is spoken[-1] else []
            yield turn("user", "\n".join(["Results:", *lines, *closing]))
        else:
            yield from (turn(role, m["content"] + written_calls(m)) for m in group)


def written_calls(message: Json) -> str:
    calls = [
        f'{{"name": "{c["function"]["name"]}", "arguments": {c["function"]["arguments"]}}}'
        for c in message.get("tool_calls") or ()
    ]
    return f"<tool_call>[{', '.join(calls)}]</tool_call>" if calls else ""


def latest_results(messages: list[Json]) -> list[str]:
    results = takewhile(lambda message: message["role"] == "tool", reversed(messages))
    return [message["content"] for message in results][::-1]


def latest_errors(messages: list[Json]) -> str:
    return "\n".join(text for text in latest_results(messages) if "error" in text[:20].lower())


def arguments_of(function: Json) -> Json:
    try:
        return dict(json.loads(function["arguments"]))
    except (ValueError, TypeError):
        return {}


def result_line(function: Json, result: str) -> str:
    values = ", ".join(as_json(value) for value in arguments_of(function).values())
    return f"{function['name']}({values}) = {result}"


def describe(function: Json, detailed: bool) -> str:
    """A function as a few lines, in under half the tokens of its JSON."""
    root = function.get("parameters") or {}
    about = " ".join((function.get("description") or "").split())
    heading = as_json({"name": function["name"], "description": about})  # as a call will spell it
    return "\n".join([heading, *(parameter_lines(root, root, "") if detailed else ())])


def parameter_lines(schema: Json, root: Json, indent: str) -> Iterator[str]:
    required, optional = fields(schema)
    for key, field in (required | optional).items():
        forms = variants(field, root)
        kind = type_name(field, root) + (", optional" if key in optional else "")
        about = " ".join(str(forms[0].get("description", "")).split())
        about = re.sub(r"^(The|A|An) ", "", about).removesuffix(".")
        yield f"{indent}- {key} ({kind}){': ' if about else ''}{about}"
        for form in forms if len(indent) < 4 else ():
            inner = variants(form["items"], root)[0] if "items" in form else form
            yield from parameter_lines(inner, root, indent + "  ")


def type_name(schema: Any, root: Json, depth: int = 0) -> str:
    forms = [form for form in variants(schema, root) if form.get("type") != "null"]
    if len(forms) > 4 or depth > 3:
        return "any"
    names = []
    for form in forms:
        if form.get("enum"):
            names.append("|".join(str(member) for member in form["enum"]))
        elif form["type"] == "array":
            names.append(f"list of {type_name(form.get('items'), root, depth + 1)}")
        else:
            names.append(form.get("format") or SHORT_TYPES.get(form["type"], "dict"))
    return " or ".join(names)
