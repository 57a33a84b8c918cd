"""Read one call that is written as text, with its arguments in JSON, in tags or in Python."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from skillkit.read import formats
from skillkit.read.calls import bare_name, make_call, refuse
from skillkit.read.formats import ARGUMENT_KEYS, CLOSER, NAME_KEYS
from skillkit.read.values import MAX_DEPTH, Cursor, CutOff, Unreadable, read_values, unique
from skillkit.record import Call

TAGS = [(re.compile(opens), re.compile(closes)) for opens, closes in formats.ARGUMENT_TAGS.values()]
KEYWORD = re.compile(r"(\w+)\s*[=:]")
SELF_CLOSED = re.compile("/>")  # <invoke name="clock"/>
CDATA = re.compile(r"<!\[CDATA\[((?:(?!\]\]>).)*+)\]\]>", re.S)
PRINT = re.compile(r"print\(")  # Gemma's tool_code prints its call
# One more key after the call's last brace: a brace came too early.
SPILLED = re.compile(r"""[\s}]*+[,，]\s*["'“][^"'”\n]{1,128}["'”]\s*[:：]""")
# JSON that can only be a call, so that a wrong name in it gets an error and is not the answer.
NO_MERE_DATA = re.compile(
    r'\{\s*(?:"function_name"\s*:\s*"|"name"\s*:\s*"[a-z]+_\w+"\s*,\s*"arguments"\s*:\s*\{)'
)
# The start of a call in JSON, which gives its name even when the rest can't be read.
NAMED = re.compile(
    rf"""\{{\s*["'“]?(?P<key>{"|".join(NAME_KEYS)})["'”]?\s*[:：]\s*"""
    rf"""["'“](?P<name>{formats.NAME})["'”]"""
    rf"""(?P<arguments>\s*[,，]\s*["'“]?(?:{"|".join(ARGUMENT_KEYS)}))?"""
)


def read_call(cursor: Cursor, names: Collection[str], family: str | None) -> list[Call]:
    """The call at the cursor. With no opener before it (no `family`), it may be just data: []."""
    text, start, cursor.mended = cursor.text, cursor.at, []
    named = NAMED.match(text, start)
    name, source = named["name"] if named else "", family or "unmarked"
    try:
        if cursor.peek() in ("{", "｛"):
            found = list(calls_in_json(cursor.value(), family))
        else:
            printed = family and cursor.take(PRINT)
            if not (head := cursor.take(formats.HEAD)):
                raise cursor.expected("a call")
            name = head["name"]
            if not family and (bare_name(name, names) not in names or not cursor.peek()):
                return []
            found = [(name, read_body(cursor, in_element=head[0].rstrip().endswith('">')))]
            if printed and cursor.peek() == ")":
                cursor.at += 1
        if SPILLED.match(text, cursor.at):
            raise Unreadable("an argument stands outside its braces")
    except Unreadable as reason:
        call = Call(bare_name(name, names), source=source, raw=text[start : cursor.at])
        begun = isinstance(reason, CutOff) or begins_like_a_call(named, text, start)
        is_call = family or (call.name in names and begun)
        return [refuse(call, str(reason))] if is_call else []

    calls = [make_call(name, arguments, names, source) for name, arguments in found]
    for call in calls:
        call.mended += [] if call.error else cursor.mended
    if len(calls) == 1:
        calls[0].raw = text[start : cursor.at]
    says_so = family or NO_MERE_DATA.match(text, start)
    return calls if says_so or any(call.name in names for call in calls) else []


def begins_like_a_call(named: re.Match[str] | None, text: str, start: int) -> bool:
    """`{"tool": "book"`, `{"name": "book", "arguments"` and `[book(` are not how data begins."""
    if named:
        return bool(named["arguments"]) or named["key"] in formats.TOOL_KEYS
    return text.endswith("[", 0, start)


def calls_in_json(value: Any, family: str | None) -> Iterator[tuple[str, Any]]:
    """The name and arguments of each call in a JSON value, which must hold nothing else."""
    keys = [key for key in value if key not in formats.IDLE_KEYS] if isinstance(value, dict) else []
    match sorted(keys, key=lambda key: key not in NAME_KEYS):
        case [key] if key in formats.WRAPPER_KEYS and isinstance(value[key], dict | list):
            for inner in value[key] if isinstance(value[key], list) else [value[key]]:
                yield from calls_in_json(inner, family)
        case [name, arguments] if name in NAME_KEYS and arguments in ARGUMENT_KEYS:
            yield str(value[name]), value[arguments]
        case [name] if name in NAME_KEYS and (family or name == "function_name"):
            yield str(value[name]), None
        case [name] if family == "apertus":  # {"book": {"seats": 2}}
            yield name, value[name]
        case _:
            raise Unreadable('a call is an object with just the keys "name" and "arguments"')


def read_body(cursor: Cursor, in_element: bool) -> Any:
    """The arguments that follow a name."""
    if cursor.peek() in ("{", "｛"):
        return cursor.value()
    if cursor.peek() == "(":
        return unique(pair for _ in cursor.items(")") for pair in read_keywords(cursor))
    if cursor.take(SELF_CLOSED):
        return {}
    pairs = read_tags(cursor) or (read_elements(cursor) if in_element else [])
    # Only a closer shows that no further argument was to come.
    if not CLOSER.match(cursor.text, cursor.at):
        raise cursor.expected("arguments or a closing tag")
    return unique(pairs)


def read_keywords(cursor: Cursor) -> list[tuple[str, Any]]:
    if cursor.peek() == "{":  # name({...})
        return list(cursor.value().items())
    if not (keyword := cursor.take(KEYWORD)):
        raise cursor.expected("name=value")
    return [(keyword[1], cursor.value(depth=1))]


def read_tags(cursor: Cursor) -> list[tuple[str, Any]]:
    """Arguments in tags. Untyped ones stay strings, until the skill's schema gives their types."""
    pairs = []
    for opening, closing in TAGS:
        while cursor.peek() and (tag := cursor.take(opening)):
            text = read_tag_value(cursor, opening, closing)
            text = quoted[1] if (quoted := CDATA.fullmatch(text)) else text
            typed = read_values(Cursor(text)) if tag.groupdict().get("json") else []
            pairs.append((tag["key"], typed[0] if len(typed) == 1 else text))
    return pairs


def read_elements(cursor: Cursor, depth: int = 0) -> list[tuple[str, Any]]:
    """Arguments as `<city>Oslo</city>`, with `<item>` around each value of a list."""
    if depth > MAX_DEPTH:
        raise Unreadable(f"it is nested more than {MAX_DEPTH} levels deep")
    pairs: list[tuple[str, Any]] = []
    while cursor.peek() and (tag := cursor.take(formats.ELEMENT)):
        closing, start = f"{tag['mark']}</{tag['key']}>", cursor.at
        inner = formats.ELEMENT.match(cursor.text, cursor.at) if cursor.peek() else None
        value: Any
        if inner and inner["mark"] == tag["mark"]:
            parts = read_elements(cursor, depth + 1)
            is_list = all(key == "item" for key, _ in parts)
            value = [part for _, part in parts] if is_list else unique(parts)
        else:
            end = cursor.text.find(tag["mark"] or closing, start)
            cursor.at = len(cursor.text) if end < 0 else end
            value = cursor.text[start : cursor.at]
        if not cursor.text.startswith(closing, cursor.at):
            raise cursor.expected(f"</{tag['key']}>")
        cursor.at += len(closing)
        pairs.append((tag["key"], value))
    return pairs


def read_tag_value(cursor: Cursor, opening: re.Pattern[str], closing: re.Pattern[str]) -> str:
    text, start = cursor.text, cursor.at
    following = opening.search(text, start)
    limit = following.start() if following else len(text)
    if closed := closing.search(text, start, limit):
        cursor.at = closed.end()
        return text[start : closed.start()]
    # With its closing tag left out, a value ends with its line, if a tag begins the next.
    closer = CLOSER.search(text, start, limit)
    cursor.at = closer.start() if closer else limit
    if text[cursor.at - 1] != "\n":
        raise cursor.expected("the end of the value")
    cursor.note("closed an argument's tag")
    return text[start : cursor.at - 1].removesuffix("\r")
