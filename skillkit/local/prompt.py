"""Write tools, calls and results as text, since text is all that a model reads.

The built-in model's adapter was trained on exactly this wording. Train it again after a change.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import groupby
from typing import Any

from skillkit.record import Json
from skillkit.serialize import compact

OPEN, CLOSE = "<tool_call>", "</tool_call>"
INTRODUCTION = f"""\
You are a helpful assistant with tools. Call one like this, once for each call:
{OPEN}{{"name":"tool_name","arguments":{{"key":"value"}}}}{CLOSE}
Results come back in <tool_response> tags. Use a tool whenever one can do what the user needs. \
Never make up a value or a result. Answer in the user's language.

Tools (? marks an optional parameter):
"""
TYPE_NAMES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
LIMITS = ("format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def as_plain_chat(messages: list[Json], listing: str, today: date) -> list[Json]:
    """The conversation with only the three roles that every chat template knows.

    With no tools listed, nothing is added: a prompt reaches the model as it was written.
    """
    chat = []
    for is_result, group in groupby(messages, key=lambda message: message["role"] == "tool"):
        if is_result:
            results = sorted(group, key=lambda result: result.get("place", 0))  # as the calls were
            chat.append({"role": "user", "content": "".join(map(result_text, results))})
        else:
            chat += [{"role": each["role"], "content": with_calls(each)} for each in group]
    if not listing:
        return chat
    # What changes least comes first, so that the cache keeps the most.
    system = f"{INTRODUCTION}{listing}\nToday is {today:%A %Y-%m-%d}."
    if chat[0]["role"] == "system":
        system += "\n" + chat.pop(0)["content"]
    return [{"role": "system", "content": system}, *chat]


def with_calls(message: Json) -> str:
    calls = (call_text(call["function"]) for call in message.get("tool_calls", ()))
    return str(message["content"]) + "".join(calls)


def call_text(function: Json) -> str:
    """Spaced as the model writes it, so that the engine needn't read it again."""
    arguments = function["arguments"]
    with suppress(ValueError):
        arguments = compact(json.loads(arguments))
    return f'{OPEN}{{"name":{compact(function["name"])},"arguments":{arguments}}}{CLOSE}'


def result_text(message: Json) -> str:
    # A result that could close its own tag could go on to speak as the user.
    content = message["content"].replace("</tool_response", "<\\/tool_response")
    return f"<tool_response>{content}</tool_response>"


def list_tools(functions: list[Json]) -> str:
    """A line for each tool and each parameter. It takes about half the tokens of their JSON."""
    lines = []
    for function in functions:
        lines.append(f"{function['name']}: {one_line(function.get('description'))}".rstrip())
        lines += parameter_lines(function["parameters"], " ")
    return "".join(f"{line}\n" for line in lines)


def parameter_lines(schema: Json, indent: str) -> Iterator[str]:
    for name, part in schema.get("properties", {}).items():
        optional = "" if name in schema.get("required", ()) else "?"
        default = f"={compact(part['default'])}" if "default" in part else ""
        limits = "".join(f" {key}={part[key]}" for key in LIMITS if key in part)
        about = one_line(part.get("description"))
        yield f"{indent}{name}{optional}:{type_name(part)}{default}{limits} {about}".rstrip()
        yield from parameter_lines(part, indent + " ")
    for inner in [schema.get("items"), *schema.get("anyOf", ())]:
        yield from parameter_lines(inner, indent) if inner else ()


def type_name(schema: Json) -> str:
    if "enum" in schema:
        return "|".join(map(compact, schema["enum"]))
    if "anyOf" in schema:
        return "|".join(type_name(part) for part in schema["anyOf"] if part.get("type") != "null")
    if schema.get("type") == "array":
        inner = type_name(schema.get("items", {}))
        return f"({inner})[]" if "|" in inner else f"{inner}[]"
    kind: str = schema.get("type", "any")
    return TYPE_NAMES.get(kind, kind)


def one_line(text: Any) -> str:
    return " ".join(str(text or "").split())
