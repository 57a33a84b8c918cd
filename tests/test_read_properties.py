"""Any call survives every format and every split; no cut call runs with other arguments."""

import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillkit.errors import ModelError
from skillkit.read.reply import as_message, read_reply
from tests.reply_tools import NAMES, entry, read, response, runnable, stream

quick = settings(derandomize=True, max_examples=25, deadline=None, database=None)

AWKWARD = [*"\"'\\{}[](),:，：“”`\n <>0a汉", "```", "True", "</think>", "<think>", "<tool_call>"]
strings = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)
keys = st.sampled_from(["to", "name", "arguments", "n_2"])
scalars = st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | strings
values = st.recursive(scalars, lambda v: st.lists(v) | st.dictionaries(keys, v), max_leaves=4)
arguments = st.dictionaries(keys, values, max_size=3)
cuts = st.lists(st.integers(0, 400), max_size=30)


def dump(value):
    return json.dumps(value, ensure_ascii=False)


def whole(a, name="name", key="arguments"):
    return dump({name: "book", key: a})


def python(a):
    return "book(" + ", ".join(f"{key}={value!r}" for key, value in a.items()) + ")"


def gemma(value, quote):
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{gemma(item, quote)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(gemma(item, quote) for item in value) + "]"
    return quote + value + quote if isinstance(value, str) else dump(value)


def untyped(a):
    return {key: value if isinstance(value, str) else dump(value) for key, value in a.items()}


def tags(a, template, string="", other=""):
    kinds = {key: string if isinstance(value, str) else other for key, value in a.items()}
    return "".join(template.format(key, text, kinds[key]) for key, text in untyped(a).items())


TYPED = {
    "articles": lambda a: whole(a, "function_name", "parameters"),
    "fenced": lambda a: f"```json\n{whole(a)}\n```",
    "hermes": lambda a: f"<tool_call>\n{whole(a)}\n</tool_call>",
    "hermes list": lambda a: f"<tool_call>[{whole(a)}]</tool_call>",
    "llama": lambda a: f"<|python_tag|>{whole(a, key='parameters')}<|eom_id|>",
    "llama tag": lambda a: f"<function=book>{dump(a)}</function>",
    "mistral list": lambda a: f"[TOOL_CALLS][{whole(a)}]",
    "mistral": lambda a: f"[TOOL_CALLS]book[ARGS]{dump(a)}",
    "deepseek 3": lambda a: (
        "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>book\n"
        f"```json\n{dump(a)}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
    ),
    "deepseek 3.1": lambda a: (
        f"<｜tool▁call▁begin｜>book<｜tool▁sep｜>{dump(a)}<｜tool▁call▁end｜>"
    ),
    "deepseek 3.2": lambda a: (
        '<｜DSML｜function_calls>\n<｜DSML｜invoke name="book">\n'
        + tags(
            a,
            '<｜DSML｜parameter name="{0}" string="{2}">{1}</｜DSML｜parameter>\n',
            "true",
            "false",
        )
        + "</｜DSML｜invoke>\n</｜DSML｜function_calls>"
    ),
    "kimi 2": lambda a: (
        f"<|tool_call_begin|>functions.book:0<|tool_call_argument_begin|>{dump(a)}<|tool_call_end|>"
    ),
    "kimi 3": lambda a: (
        '<|open|>tools<|sep|><|open|>call tool="book" index="1"<|sep|>'
        + tags(
            a,
            '<|open|>argument key="{0}" type="{2}"<|sep|>{1}<|close|>argument<|sep|>',
            "string",
            "object",
        )
        + "<|close|>call<|sep|><|close|>tools<|sep|><|close|>message<|sep|>"
    ),
    "hunyuan a13b": lambda a: f"<tool_calls>[{whole(a)}]</tool_calls>",
    "gemma 4": lambda a: "<|tool_call>call:book" + gemma(a, '<|"|>') + "<tool_call|>",
    "functiongemma": lambda a: (
        f"<start_function_call>call:book{gemma(a, '<escape>')}<end_function_call>"
    ),
    "tool_code": lambda a: f"```tool_code\nprint(default_api.{python(a)})\n```",
    "pythonic": lambda a: f"<|tool_call_start|>[{python(a)}]<|tool_call_end|>",
    "bare pythonic": lambda a: f"[{python(a)}]",
    "harmony": lambda a: (
        f"<|channel|>commentary to=functions.book <|constrain|>json<|message|>{dump(a)}<|call|>"
    ),
    "bare harmony": lambda a: f"assistantcommentary to=functions.book json{dump(a)}",
    "cohere": lambda a: (
        '<|START_ACTION|>[{"tool_call_id": "0", '
        + whole(a, "tool_name", "parameters")[1:]
        + "]<|END_ACTION|>"
    ),
    "phi": lambda a: f"functools[{whole(a)}]",
    "phi tokens": lambda a: f"<|tool_calls|>[{whole(a)}]<|/tool_calls|>",
    "internlm": lambda a: f"<|action_start|><|plugin|>\n{whole(a, key='parameters')}<|action_end|>",
    "apertus": lambda a: f"<|tools_prefix|>[{dump({'book': a})}]<|tools_suffix|>",
    "solar": lambda a: (
        "<|tool_calls|><|tool_call:begin|>a1<|tool_call:name|>book"
        f"<|tool_call:args|>{dump(a)}<|tool_call:end|>"
    ),
    "longcat": lambda a: f"<longcat_tool_call>{whole(a)}</longcat_tool_call>",
    "react": lambda a: f"Action: book\nAction Input: {dump(a)}",
}
UNTYPED = {
    "minimax 3": lambda a: (
        '@<tool_call>\n@<invoke name="book">'
        + tags(a, "@<{0}>{1}@</{0}>")
        + "@</invoke>\n@</tool_call>"
    ).replace("@", "]<]minimax[>["),
    "step": lambda a: (
        '<｜tool_calls_begin｜><｜tool_call_begin｜>function<｜tool_sep｜><ns:invoke name="book">'
        + tags(a, '<ns:parameter name="{0}">{1}</ns:parameter>')
        + "</ns:invoke><｜tool_call_end｜><｜tool_calls_end｜>"
    ),
    "qwen": lambda a: (
        "<tool_call>\n<function=book>\n"
        + tags(a, "<parameter={0}>\n{1}\n</parameter>\n")
        + "</function>\n</tool_call>"
    ),
    "glm": lambda a: (
        f"<tool_call>book{tags(a, '<arg_key>{0}</arg_key><arg_value>{1}</arg_value>')}</tool_call>"
    ),
    "hunyuan 3": lambda a: (
        "<tool_calls:os>\n<tool_call:os>book<tool_sep:os>\n"
        + tags(a, "<arg_key:os>{0}</arg_key:os>\n<arg_value:os>{1}</arg_value:os>\n")
        + "</tool_call:os>\n</tool_calls:os>"
    ).replace(":os>", ":opensource>"),
}
FORMATS = TYPED | UNTYPED


def split(text, places):
    edges = sorted({0, len(text), *(place % (len(text) + 1) for place in places)})
    return [text[start:end] for start, end in pairwise(edges)]


@pytest.mark.parametrize("family", FORMATS)
@quick
@given(arguments, cuts)
def test_a_call_survives_its_format_and_any_split(family, sent, places):
    text = "On it.\n" + FORMATS[family](sent)
    reply, shown = stream([{"content": piece} for piece in split(text, places)])
    assert dump(runnable(reply)) == dump([("book", sent if family in TYPED else untyped(sent))])
    assert reply == read(text)
    assert reply.text == shown == "On it."


@pytest.mark.parametrize("family", FORMATS)
@settings(quick, max_examples=10)
@given(arguments)
def test_no_cut_text_runs_with_other_arguments(family, sent):
    text = FORMATS[family](sent)
    meant = runnable(read(text))
    for end in range(1, len(text)):
        with suppress(ModelError):
            assert runnable(read(text[:end], "stop")) in ([], meant)


@quick
@given(arguments, cuts, st.sampled_from(["", "{}"]), st.sampled_from([None, "length"]))
def test_a_native_stream_survives_any_split_and_no_cut_runs(sent, places, opening, cut):
    pieces = [entry("book", opening), *(entry(None, piece) for piece in split(dump(sent), places))]
    deltas = [{"tool_calls": [piece | {"index": 0}]} for piece in pieces]
    assert runnable(stream(deltas)[0]) == [("book", sent)]
    for end in range(1, len(deltas)):
        assert runnable(stream(deltas[:end], cut)[0]) == []


FIELDS = "content tool_calls function function_call name arguments id index reasoning_details text"
fields = st.sampled_from(FIELDS.split())
leaves = st.sampled_from([None, True, 0, 1.5, "", "book", "{", [], {}])
inner = leaves | st.dictionaries(fields, leaves, max_size=4)
outer = st.dictionaries(fields, inner, max_size=4)


@settings(quick, max_examples=150)
@given(st.dictionaries(fields, inner | outer | st.lists(inner | outer, max_size=2), max_size=5))
def test_fields_of_any_type_give_a_reply_or_a_clear_error(message):
    with suppress(ModelError):
        assert as_message(read_reply(response(**message), NAMES))["role"] == "assistant"
    with suppress(ModelError):
        assert as_message(stream([message, message])[0])["role"] == "assistant"
