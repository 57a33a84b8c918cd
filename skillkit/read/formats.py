"""How each family of models writes a call as text.

A call is a marker, perhaps a name, and then one of three bodies: JSON, tags or Python.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from skillkit.read.calls import make_call, refuse
from skillkit.read.values import Cursor, Unreadable, unique
from skillkit.record import Call, Json

NAME = r"[\w.-]{1,128}+"
BAR = r"[|｜]{1,2}"
DSML = rf"(?:{BAR} ?DSML ?{BAR} ?)?"  # DeepSeek's prefix, from V3.2
SUFFIX = r"(?::\w{1,20})?"  # Hunyuan's released weights add ":opensource" to each tag

# Family -> the marker that opens a call, or a block of calls.
OPENERS = {
    "hermes": r"<(?:\w{1,20}:)?(?:tool_?call|function_?call|TOOL_?CALL)>",  # Qwen and GLM too
    "hunyuan": rf"<tool_calls?{SUFFIX}>",
    "function-tag": r"<function(?:=| name=)",  # Llama with JSON, Qwen with tags
    "llama": r"<\|python_(?:tag|start)\|>",
    "mistral": r"\[TOOL_CALLS\]",
    "deepseek": rf"<{BAR}tool▁calls?▁begin{BAR}>(?:function<{BAR}tool▁sep{BAR}>)?",
    "dsml": rf"<{DSML}(?:(?:function_|tool_)?calls>|invoke name=)",
    "kimi": r"<\|tool_call(?:s_section)?_begin\|>",
    "gemma": r"<\|tool_call>|<start_function_call>|```tool_(?:code|call)\b",
    "pythonic": r"<\|tool_call(?:_start)?\|>",
    "harmony": r"(?:<\|start\|>assistant ?)?(?:<\|channel\|>\w{1,20} )?to=(?=functions\.)",
}
OPENER = re.compile("|".join(OPENERS.values()))
CLOSER = re.compile(
    rf"</{DSML}(?:\w{{1,20}}:)?(?i:tool_?calls?|function(?:_?calls?)?|calls|invoke){SUFFIX}>"
    rf"|<{BAR}(?:tool[_▁]call[\w▁]{{0,12}}end|python_end|eo[mt](?:_id)?|im_end|call){BAR}>"
    r"|<tool_call\|>|<end_function_call>"
)
# What may stand between calls. A list of calls is read as calls with punctuation around them.
PUNCTUATION = re.compile(r"```(?:json|xml)?|[\s\[\]},，;]")
# A name, and all that the families put between it and the arguments.
HEAD = re.compile(
    rf"""(?:call:)?["']?(?P<name>{NAME})(?::\d+)?["']?[>=]?
    (?: \s | ```(?:json)? | \[ARGS\] | \[CALL_ID\]\w+ | <tool_sep{SUFFIX}> | <{BAR}tool▁sep{BAR}>
      | <\|(?:tool_call_argument_begin|channel|constrain|message)\|> | commentary | json )*+""",
    re.X,
)
# An argument in tags: (what opens it and holds its key, what closes it).
TAGS = [
    (re.compile(opening), re.compile(closing))
    for opening, closing in [
        (rf"<parameter=({NAME})>", r"</parameter>"),  # Qwen
        (rf'<{DSML}parameter name="([^"<]+)"(?: string="(\w+)")?>', rf"</{DSML}parameter>"),
        (  # GLM and Hunyuan
            rf"<arg_key{SUFFIX}>([^<]+)</arg_key{SUFFIX}>\s*<arg_value{SUFFIX}>",
            rf"</arg_value{SUFFIX}>",
        ),
    ]
]
KEYWORD = re.compile(r"(\w+)\s*=")
PRINT = re.compile(r"print\(")  # Gemma's tool_code prints its call
SPILLED = re.compile(r"""[\s}]*+[,，]\s*["'“][^"'”\n]*["'”]\s*[:：]""")

# The keys of a call written as one JSON object.
NAME_KEYS = ("name", "function_name", "tool_name", "tool", "function", "action")
ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "input", "action_input")
WRAPPER_KEYS = ("function", "function_call", "tool_call", "tool_calls")
IDLE_KEYS = ("id", "type", "index", "thought", "reason", "reasoning")
NAMED = re.compile(
    rf"""\{{\s*["'“]?(?:{"|".join(NAME_KEYS)})["'”]?\s*[:：]\s*["'“]({NAME})["'”]"""
    rf"""(\s*[,，]\s*["'“]?(?:{"|".join(ARGUMENT_KEYS)}))?"""
)


def family_of(opener: str) -> str:
    return next(name for name, pattern in OPENERS.items() if re.fullmatch(pattern, opener))


def read_call(cursor: Cursor, names: Collection[str], family: str | None) -> list[Call]:
    """The call at the cursor. With no marker before it (no `family`), it may be only data: []."""
    start, cursor.mended = cursor.at, []
    name, source = "", family or "json"
    try:
        if cursor.peek() in ("{", "｛"):
            found = list(calls_in_json(cursor.value(), marked=bool(family)))
        else:
            printed = cursor.take(PRINT)
            if not (head := cursor.take(HEAD)):
                raise cursor.expected("a call")
            name, source = head["name"], family or "bare"
            if not family and make_call(name, "", names).name not in names:
                return []
            found = [(name, read_body(cursor))]
            cursor.at += bool(printed and cursor.peek() == ")")
        if SPILLED.match(cursor.text, cursor.at):
            raise Unreadable("an argument stands outside its braces")
    except Unreadable as reason:
        named = NAMED.match(cursor.text, start)
        call = make_call(named[1] if named else name, "", names, source)
        call.raw = cursor.text[start : cursor.at]
        begun = named and (named[2] or not cursor.peek()) and call.name in names
        return [refuse(call, str(reason))] if family or begun else []
    calls = [make_call(name, arguments, names, source) for name, arguments in found]
    for call in calls:
        call.raw = cursor.text[start : cursor.at] if len(calls) == 1 else call.raw
        call.mended += [] if call.error else cursor.mended
    return calls if family or any(call.name in names for call in calls) else []


def calls_in_json(value: Any, marked: bool) -> Iterator[tuple[str, Any]]:
    """The name and arguments of each call in a JSON value, which must hold nothing else."""
    if isinstance(value, list):
        for item in value:
            yield from calls_in_json(item, marked)
        return
    keys = [key for key in value if key not in IDLE_KEYS] if isinstance(value, dict) else []
    if len(keys) == 1 and keys[0] in WRAPPER_KEYS and not isinstance(value[keys[0]], str):
        yield from calls_in_json(value[keys[0]], marked)
        return
    match sorted(keys, key=lambda key: key not in NAME_KEYS):
        case [name, arguments] if name in NAME_KEYS and arguments in ARGUMENT_KEYS:
            yield str(value[name]), value[arguments]
        case [name] if name in NAME_KEYS and (marked or name == "function_name"):
            yield str(value[name]), None
        case _:
            raise Unreadable('a call is an object with just the keys "name" and "arguments"')


def read_body(cursor: Cursor) -> Any:
    """The arguments that follow a name."""
    if cursor.peek() in ("{", "｛"):
        return cursor.value()
    if cursor.peek() == "(":
        return unique(read_keyword(cursor) for _ in cursor.items(")"))
    return read_tags(cursor)


def read_keyword(cursor: Cursor) -> tuple[str, Any]:
    if not (keyword := cursor.take(KEYWORD)):
        raise cursor.expected("name=value")
    return keyword[1], cursor.value(depth=1)


def read_tags(cursor: Cursor) -> Json:
    """Arguments in tags. They stay strings, until the skill's schema gives them their types."""
    pairs = []
    for opening, closing in TAGS:
        while cursor.peek() and (tag := cursor.take(opening)):
            value = read_tag_value(cursor, opening, closing)
            is_json = tag.groups()[1:] == ("false",)  # DeepSeek says string="false"
            pairs.append((tag[1], json_or_text(value) if is_json else value))
    # Only a closing marker shows that no further argument was to come.
    if not CLOSER.match(cursor.text, cursor.at):
        raise cursor.expected("arguments or a closing tag")
    return unique(pairs)


def read_tag_value(cursor: Cursor, opening: re.Pattern[str], closing: re.Pattern[str]) -> str:
    text, start = cursor.text, cursor.at
    following = opening.search(text, start)
    limit = following.start() if following else len(text)
    if closed := closing.search(text, start, limit):
        end, cursor.at = closed.span()
    else:
        end = cursor.at = closer.start() if (closer := CLOSER.search(text, start, limit)) else limit
        if text[end - 1] != "\n":
            raise cursor.expected("the end of the value")
        cursor.note("closed an argument's tag")
    value = text[start:end]
    # Qwen puts each value on lines of its own.
    is_qwen = opening is TAGS[0][0]
    return value.removeprefix("\n").removesuffix("\n") if is_qwen else value


def json_or_text(text: str) -> Any:
    cursor = Cursor(text)
    value = cursor.value(depth=1)
    return text if cursor.peek() else value
