"""Streams, however a server numbers, splits or repeats their pieces."""

import pytest

from skillkit.read.stream import StreamReader
from tests.reply_tools import NAMES, entry, runnable, stream

ONE, TWO = '{"n": 1}', '{"n": 2}'


def fragment(index, id_, name, arguments, **fields):
    return {"tool_calls": [entry(name, arguments, index=index, id=id_, **fields)]}


@pytest.mark.parametrize(
    "fragments",
    [
        [(0, "a", "book", ""), (0, "", "", '{"n"'), (0, "", "", ": 1}")],
        [(0, "a", "bo", None), (0, None, "ok", None), (0, None, None, ONE)],
        [(0, "a", "book", '{"n"'), (0, "b", "book", ": 1}")],
        [(0, "a", "book", "{}"), (0, None, None, '{"n"'), (0, None, None, ": 1}")],
        [(0, "a", "book", {}), (0, "a", "book", {"n": 1})],
        [(0, None, None, '{"n"'), (0, "a", "book", ": 1}")],
        [(0, "a", "book", '{"n"'), (1, None, None, ": 1"), (2, None, None, "}")],
        [(0, "a", "book", '{"n"'), (None, None, None, ": 1}")],
        [(0, "a", "book", "{"), (0, None, None, '{"n"'), (0, None, None, ONE)],
        [(0, "a", "book", '{"n"'), (0, None, None, ": 1}"), (0, "a", "book", ONE)],
        [(0, "a", "book", ONE), (1, "a", "book", '{"n":1}')],
        [(0, None, "book", ONE), (0, None, "book", "")],
    ],
)
def test_one_call(fragments):
    reply, _ = stream([fragment(*parts) for parts in fragments])
    assert (runnable(reply), len(reply.calls)) == ([("book", {"n": 1})], 1)


@pytest.mark.parametrize(
    "fragments",
    [
        [(0, "a", "book", ONE), (0, "b", "book", TWO)],
        [(0, "a", "book", ""), (0, "", "", ONE), (0, "b", "book", ""), (0, "", "", TWO)],
        [(None, "", "book", ONE), (None, "", "book", TWO)],
        [(0, "a", "book", ONE), (1, "a", "book", TWO)],
        [(1, "a", "book", ""), (2, "b", "book", ""), (2, None, None, TWO), (1, None, None, ONE)],
    ],
)
def test_two_calls(fragments):
    reply, _ = stream([fragment(*parts) for parts in fragments])
    assert runnable(reply) == [("book", {"n": 1}), ("book", {"n": 2})]
    assert len({call.id for call in reply.calls}) == 2


@pytest.mark.parametrize("ids", [("a", "b"), ("", ""), ("a", "a")])
def test_a_call_without_arguments_is_not_joined_to_the_next(ids):
    reply, _ = stream([fragment(0, ids[0], "clock", ""), fragment(0, ids[1], "book", ONE)])
    assert runnable(reply) == [("clock", {}), ("book", {"n": 1})]


def test_legacy_fragments():
    pieces = [{"name": "book"}, {"arguments": '{"n"'}, {"arguments": ": 1}"}]
    reply, _ = stream([{"function_call": piece} for piece in pieces], "function_call")
    assert runnable(reply) == [("book", {"n": 1})]


@pytest.mark.parametrize(("index", "id_"), [(0, None), (None, None), (None, "a"), (1, None)])
def test_a_signature_in_its_own_delta(index, id_):
    signature = fragment(index, id_, None, None, extra_content={"sig": "s"})
    reply, _ = stream([fragment(0, "a", "clock", "{}"), signature])
    assert [call.echo for call in reply.calls] == [{"extra_content": {"sig": "s"}}]


def test_reasoning_is_joined_and_not_shown():
    details = [{"index": 0, "text": "a"}, {"index": 0, "text": "b", "signature": "s"}]
    deltas = [{"reasoning": d["text"], "reasoning_details": [d]} for d in details]
    reply, shown = stream([*deltas, {"content": [{"type": "text", "text": "Yes, now."}]}])
    assert reply.echo == {"reasoning": "ab", "reasoning_details": [details[1] | {"text": "ab"}]}
    assert shown == "Yes, now."


def test_words_are_shown_as_they_come():
    reader = StreamReader(NAMES)
    pieces = ["<think>a", "</think>\n", "It is", " late", "，好。", " <tool", "_call>{", '"name"']
    shown = [reader.feed({"choices": [{"delta": {"content": piece}}]}) for piece in pieces]
    assert shown == ["", "", "It is", " late", "，好。", "", "", ""]


def test_code_does_not_stop_the_flow():
    text = "```python\nprint(a[0] < 2)\n```\n" + "More words. " * 20
    _, shown = stream([{"content": character} for character in text])
    assert shown == text.strip()


def test_the_response_keeps_what_came_beside_the_choices():
    reader = StreamReader(NAMES)
    reader.feed({"model": "m", "recorded": True, "choices": [{"delta": {"content": "Hi"}}]})
    reader.feed({"model": "", "choices": [], "usage": {"prompt_tokens": 3}})
    whole = reader.response()
    assert (whole["model"], whole["recorded"], whole["usage"]) == ("m", True, {"prompt_tokens": 3})
    assert whole["choices"][0]["finish_reason"] == "interrupted"


def test_two_whole_calls_under_one_id_are_two_unless_one_extends_the_other():
    first = fragment(0, "a", "book", ONE)
    reply, _ = stream([first, fragment(0, "a", "book", TWO)])
    assert runnable(reply) == [("book", {"n": 1}), ("book", {"n": 2})]
    assert runnable(stream([first, fragment(0, "a", "book", '{"n": 1, "m": 2}')])[0]) == []


def test_a_last_fragment_that_sums_up_a_call_under_a_new_id_is_no_second_call():
    pieces = [fragment(0, "a", "book", ONE[:4]), fragment(0, None, None, ONE[4:])]
    assert runnable(stream([*pieces, fragment(0, "b", "book", ONE)])[0]) == [("book", {"n": 1})]


def test_an_emoji_may_be_split_between_pieces():
    deltas = [{"content": "\ud83d"}, {"content": "\ude00"}]
    deltas += [fragment(0, "a", "book", '{"n": "\ud83d'), fragment(0, None, None, '\ude00"}')]
    reply, _ = stream(deltas)
    assert (reply.text, runnable(reply)) == ("😀", [("book", {"n": "😀"})])


def test_thinking_blocks_go_back_whole():
    pieces = [{"thinking": "H"}, {"thinking": "m"}, {"thinking": "", "signature": "s"}]
    reply, _ = stream([*({"thinking_blocks": [piece]} for piece in pieces), {"content": "Yes."}])
    assert reply.echo == {"thinking_blocks": [{"thinking": "Hm", "signature": "s"}]}


def test_a_whole_message_in_place_of_deltas():
    reader = StreamReader(NAMES)
    reader.feed({"choices": [{"message": {"content": "Yes."}, "finish_reason": "stop"}]})
    assert reader.response()["choices"][0]["message"]["content"] == "Yes."
