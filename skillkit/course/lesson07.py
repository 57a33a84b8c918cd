"""The exercises of lesson 7."""

import copy
import json
from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_type,
    result_of,
)
from skillkit.record import Json


@exercise(
    hint="Loop over the ids, not over the results. results.get(id, ...) supplies an error for a "
    "missing one, and json.dumps makes text of either.",
    solution="""
        def tool_messages(ids, results):
            messages = []
            for call_id in ids:
                result = results.get(call_id, {"error": "The call timed out."})
                content = json.dumps(result, ensure_ascii=False)
                messages.append({"role": "tool", "tool_call_id": call_id, "content": content})
            return messages
    """,
)
def every_call_answered(tool_messages: Any) -> None:
    results = {"c": {"stock": 120, "on_sale": True}, "a": 0}
    for ids in (["a", "c"], ["a", "b", "c"], ["c", "a"]):
        got = result_of(tool_messages, list(ids), copy.deepcopy(results))
        messages = expect_type(got, list, dict)
        answered = [message.get("tool_call_id") for message in messages]
        expect(
            answered == ids,
            "The calls are {ids}, and results came for {came}. Each call needs one message, "
            "in the calls' order, but yours answer {answered}.",
            ids=ids,
            came=list(results),
            answered=answered,
        )
        for call_id, message in zip(ids, messages, strict=True):
            expect(message.get("role") == "tool", 'A result\'s message has the role "tool".')
            content = message.get("content")
            told = _parsed(content)
            if call_id in results:
                expect(
                    told == results[call_id],
                    "The result of {id} is {right} in JSON, but its message says {got}.",
                    id=call_id,
                    right=json.dumps(results[call_id]),
                    got=content,
                )
            else:
                expect(
                    isinstance(told, dict) and told.get("error"),
                    'For the missing result, the message says {got} and not {{"error": "..."}}.',
                    got=content,
                )


def _parsed(content: Any) -> Any:
    expect(isinstance(content, str), "The content must be text, not {got!r}.", got=content)
    try:
        return json.loads(content)
    except ValueError:
        expect(False, "The content {got} is not JSON.", got=content)


@exercise(
    hint="Keep a dict from each index to its call. Only a call's first fragment has the id and the "
    "name, and += joins the pieces of its arguments.",
    solution="""
        def assemble(fragments):
            calls = {}
            for fragment in fragments:
                index = fragment["index"]
                if index not in calls:
                    calls[index] = {"id": fragment["id"], "name": fragment["name"], "arguments": ""}
                calls[index]["arguments"] += fragment["arguments"]
            return list(calls.values())
    """,
)
def joined_fragments(assemble: Any) -> None:
    first: list[Json] = [
        {"index": 0, "id": "a", "name": "get_inventory", "arguments": ""},
        {"index": 0, "arguments": '{"product_id": "A0'},
        {"index": 0, "arguments": '045"}'},
    ]
    second: list[Json] = [
        {"index": 1, "id": "b", "name": "get_inventory", "arguments": '{"product'},
        {"index": 1, "arguments": '_id": "B0012"}'},
    ]
    whole = [
        {"id": "a", "name": "get_inventory", "arguments": '{"product_id": "A0045"}'},
        {"id": "b", "name": "get_inventory", "arguments": '{"product_id": "B0012"}'},
    ]

    def assembled(*fragments: Json) -> list[Json]:
        calls = expect_type(result_of(assemble, [dict(each) for each in fragments]), list, dict)
        return [{key: call.get(key) for key in whole[0]} for call in calls]

    got = assembled(*first)
    expect(
        got == whole[:1],
        "Three fragments of one call should give {right}, but they give {got}.",
        right=whole[:1],
        got=got,
    )
    got = assembled(*first[:2], second[0], first[2], second[1])
    expect(
        got == whole,
        "The mixed fragments of two calls should give {right}, but they give {got}.",
        right=whole,
        got=got,
    )
