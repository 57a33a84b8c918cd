"""The exercises of lesson 7."""

import json
from collections.abc import Callable
from typing import Any

from skillkit.course.exercise import exercise, expect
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
    wrong=[
        """
        def tool_messages(ids, results):
            return [
                {"role": "tool", "tool_call_id": call_id, "content": json.dumps(results[call_id])}
                for call_id in ids
                if call_id in results
            ]
        """,
        """
        def tool_messages(ids, results):
            found = {id_: results.get(id_) or {"error": "Timed out."} for id_ in ids}
            return [
                {"role": "tool", "tool_call_id": call_id, "content": json.dumps(result)}
                for call_id, result in found.items()
            ]
        """,
    ],
)
def every_call_answered(tool_messages: Callable[[list[str], Json], list[Json]]) -> None:
    results = {"c": {"stock": 120, "on_sale": True}, "a": 0}
    for ids in (["a", "c"], ["a", "b", "c"]):
        try:
            messages = tool_messages(list(ids), dict(results))
        except KeyError:
            messages = []
        expect(isinstance(messages, list), "Return a list of messages.")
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
            content = message.get("content")
            expect(message.get("role") == "tool", 'A result\'s message has the role "tool".')
            expect(isinstance(content, str), "The content must be text, not {got!r}.", got=content)
            if call_id in results:
                expect(
                    _parsed(content) == results[call_id],
                    "The result of {id} is {right} in JSON, but its message says {got}.",
                    id=call_id,
                    right=json.dumps(results[call_id]),
                    got=content,
                )
            else:
                says_so = "error" in str(content).lower()
                expect(says_so, 'Tell the model of the missing result: {"error": "..."}.')


def _parsed(text: Any) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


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
    wrong=[
        """
        def assemble(fragments):
            calls = []
            for fragment in fragments:
                if "id" in fragment:
                    calls.append({"id": fragment["id"], "name": fragment["name"], "arguments": ""})
                calls[-1]["arguments"] += fragment["arguments"]
            return calls
        """
    ],
)
def joined_fragments(assemble: Callable[[list[Json]], list[Json]]) -> None:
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
        calls = assemble([dict(fragment) for fragment in fragments]) or []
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
        "The fragments of two calls can be mixed. Sort them out by their index. You got {got}.",
        got=got,
    )
