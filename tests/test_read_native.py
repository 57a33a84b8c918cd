"""Native replies: untidy arguments, ids, echoed fields and limits."""

import json
import re

import pytest

from skillkit.errors import ModelError
from skillkit.read.reply import MAX_CHARACTERS, as_message, read_reply
from tests.reply_tools import NAMES, entry, response, runnable


def native(*entries, finish="tool_calls", used_ids=(), **message):
    return read_reply(
        response(finish, tool_calls=list(entries), **message), NAMES, used_ids=used_ids
    )


def test_a_tidy_call_needs_no_repair():
    (call,) = native(entry("book", '{"seat": "4A"}', id="x1")).calls
    assert (call.id, call.arguments, call.mended) == ("x1", {"seat": "4A"}, [])


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"seat": 4}, {"seat": 4}),
        *[(nothing, {}) for nothing in (None, "", " \n", "null", "None", [])],
        (json.dumps(json.dumps({"seat": '"4"'})), {"seat": '"4"'}),
        ('```\n{"note": "```"}\n```', {"note": "```"}),
        ('{"a": [1, ",}",],}', {"a": [1, ",}"]}),
        (
            "{'a': True, 'b': None, 'c': 'True', 'd': (1,)}",
            {"a": True, "b": None, "c": "True", "d": [1]},
        ),
        (r"""{'a': 'it\'s "here"', 'b': "o'clock"}""", {"a": 'it\'s "here"', "b": "o'clock"}),
        ("{“to”：“南京，南站”，“n”：2}", {"to": "南京，南站", "n": 2}),
        ('{"note": "a “quiet” seat",}', {"note": "a “quiet” seat"}),
        ("{“to“: [“a“, “b”]}", {"to": ["a", "b"]}),
        ("{seat: 4}", {"seat": 4}),
        ('{"note": "one\ntwo"}', {"note": "one\ntwo"}),
        *[('{"n": 1}' + extra, {"n": 1}) for extra in ('{"n":1}', "{}", "}", "<|call|>")],
        *[(before + '{"n": 1}', {"n": 1}) for before in ("{}", '""', "\ufeff")],
        *[
            (sent, {"n": 1})
            for sent in ('[{"n": 1}]', '{{"n": 1}}', r"{\"n\": 1}", r'{\n"n": 1\n}')
        ],
        ('{"url": "//a", // where\n "n": 1 /* one */}', {"url": "//a", "n": 1}),
        *[(sent, {}) for sent in ('{"": ""}', '{"": {}}')],
    ],
)
def test_untidy_arguments_are_mended_and_the_repair_is_noted(sent, meant):
    (call,) = native(entry("book", sent)).calls
    assert (call.error, call.arguments) == (None, meant)
    assert call.mended


@pytest.mark.parametrize(
    "sent",
    [
        *['{"n": 1', '{"n": 1,', '{"n": "a', '{"n": [1]', "{", "```json"],
        *['{"n": 1}{"n": 2}', '{"n": 1}{"n": 1', '{"n": 1}, "m": 2}', '{"n": 1} or 2'],
        *['{"n": 1, "n": true}', '{"a": {"n": 1, "n": 2}}'],
        *['{"n": NaN}', '{"n": -Infinity}', '{"n": 1e999}', {"n": float("nan")}, '{"n": 007}'],
        *['{"n": 2 * 3}', '{"to": Ghent}', '{"a": "say "hi" now"}', r'{"path": "C:\new\Users"}'],
        *['["Ghent"]', "Ghent", 5, r'{"a": "\ud800"}', "{'a': ('x')}", '{"n": ' + "9" * 5000 + "}"],
        *['[{"n": 1}, {"n": 2}]', '{"": 1, "": 2}', '{"n": 1 // }'],
        '{"to": "Ghent</arg_value><arg_key>n</arg_key><arg_value>2"}',
        r'{"to": "Ghent</parameter>\n<parameter=n>2"}',
        '{"a":' * 70 + "1" + "}" * 70,
        "[" * 100_000,
    ],
    ids=lambda sent: str(sent)[:30],
)
def test_a_guess_is_refused_and_the_history_stays_valid(sent):
    reply = native(entry("book", sent))
    assert reply.calls[0].check == "read"
    assert as_message(reply)["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize(
    "name",
    [
        "functions.book:3",
        " book\n",
        "book<|channel|>json",
        "book()",
        "<tool_call>book",
        "book</arg_value>",
    ],
)
def test_a_decorated_name_is_read(name):
    assert runnable(native(entry(name, "{}"))) == [("book", {})]


@pytest.mark.parametrize("name", ["Book", "books", "shop.book", "book<arg_key>n</arg_key>", ""])
def test_a_near_name_is_not_guessed_but_goes_back_in_a_valid_form(name):
    reply = native(entry(name, "{}"))
    assert reply.calls[0].name == name
    assert re.fullmatch(r"[\w-]+", as_message(reply)["tool_calls"][0]["function"]["name"])


def test_the_parallel_wrapper_is_opened():
    uses = [{"recipient_name": f"functions.{name}", "parameters": {}} for name in ("book", "clock")]
    reply = native(entry("multi_tool_use.parallel", json.dumps({"tool_uses": uses}), id="a"))
    assert runnable(reply) == [("book", {}), ("clock", {})]
    assert [call.id for call in reply.calls] == ["a", "call00001"]


def test_an_argument_may_be_about_argument_tags():
    sent = {"note": "<parameter=a>1</parameter><parameter=b>2</parameter>"}
    assert runnable(native(entry("book", json.dumps(sent)))) == [("book", sent)]


def test_ids_are_kept_unless_empty_repeated_or_used():
    sent = ["a", "a", "", None, "old", "call00002"]
    entries = [entry("book", {"n": n}, id=id_) for n, id_ in enumerate(sent)]
    ids = [call.id for call in native(*entries, used_ids={"old", "call00001"}).calls]
    assert ids == ["a", "call00003", "call00004", "call00005", "call00006", "call00002"]


def test_a_call_sent_twice_is_one_call_but_two_ids_are_two():
    assert len(native(entry("clock", id="a"), entry("clock", id="a")).calls) == 1
    assert len(native(entry("clock", id="a"), entry("clock", id="b")).calls) == 2


def test_a_call_that_is_also_in_the_text_runs_once():
    reply = native(entry("clock"), content='Wait.\n<tool_call>{"name": "clock"}</tool_call>')
    assert (reply.text, runnable(reply)) == ("Wait.", [("clock", {})])


@pytest.mark.parametrize("sent", ["", None, "{}"])
def test_no_arguments_in_a_cut_reply_may_mean_none_yet(sent):
    reply = native(entry("clock", "{}"), entry("book", sent), finish="length")
    assert runnable(reply) == [("clock", {})]


def test_only_fields_that_the_server_wants_back_are_echoed():
    signed = entry("clock", "", id="a", extra_content={"sig": "s"}, index=0)
    reply = native(signed, reasoning_content="", reasoning=None, refusal=None, annotations=[])
    function = {"name": "clock", "arguments": "{}"}
    call = {"id": "a", "type": "function", "function": function, "extra_content": {"sig": "s"}}
    expected = {"role": "assistant", "content": None, "reasoning_content": "", "tool_calls": [call]}
    assert as_message(reply) == expected


def test_the_legacy_field_is_a_call():
    reply = read_reply(response(function_call={"name": "clock", "arguments": "{}"}), NAMES)
    assert runnable(reply) == [("clock", {})]


@pytest.mark.parametrize(
    "message",
    [
        {"content": " No. ", "tool_calls": []},
        {"content": "No.", "tool_calls": [entry("", "")], "function_call": "none"},
        {"content": None, "refusal": "No."},
        {"content": [{"type": "thinking", "thinking": "Hm"}, {"text": "N"}, "o."]},
    ],
)
def test_an_answer_in_any_shape(message):
    reply = read_reply(response("length", **message), NAMES)
    assert as_message(reply) == {"role": "assistant", "content": "No."}


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"choices": None, "error": {"message": "overloaded"}}, "overloaded"),
        (response(content=" "), "empty reply"),
        (response("length", reasoning_content="Hm"), "more tokens"),
        (response(content="a" * (MAX_CHARACTERS + 1)), "1,000,000 characters"),
        (response(tool_calls=[entry("book", "a" * (MAX_CHARACTERS + 1))]), "characters"),
        (response(tool_calls=[entry("clock")] * 513), "512 calls"),
        (response(content="<function=clock></function>" * 600), "512 calls"),
    ],
)
def test_an_unusable_reply_says_why(body, said):
    with pytest.raises(ModelError, match=said):
        read_reply(body, NAMES)
