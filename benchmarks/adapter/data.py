"""Read the training conversations. They are model-written and model-labelled.

`=== DATE` starts a skill set: its listing as the model reads it, and `! instructions` if it has
any. Conversations follow, with a blank line before each. A line starts with its kind:

    U  the user        C  a call            Y, N  the write guard's question on a call,
    A  the answer      X  a wrong call,           and whether the answer is yes or no
    R  a result           not learned
"""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from skillkit.check.grounding import with_question
from skillkit.local.prompt import as_plain_chat
from skillkit.record import Call, Json

Chat = list[Json]  # each message has the "kind" of its line


def skill_sets(path: Path) -> Iterator[list[Chat]]:
    """For each skill set, its conversations as the model reads them."""
    for block in f"\n{path.read_text(encoding='utf-8')}".split("\n===")[1:]:
        head, *conversations = block.rstrip().split("\n\n")
        day, *lines = head.split("\n")
        listing = "".join(f"{line}\n" for line in lines if not line.startswith("!"))
        system = [{"role": "system", "content": line[2:]} for line in lines if line[0] == "!"]
        today = date.fromisoformat(day.strip()) if listing else date.min
        yield [
            with_kinds(as_plain_chat(system + messages, listing, today), messages)
            for conversation in conversations
            for messages in branches(conversation)
        ]


def branches(conversation: str) -> Iterator[list[Json]]:
    """Each question of the guard, and then the conversation itself."""
    messages: list[Json] = []
    for line in conversation.split("\n"):
        kind, text = line[0], line[2:]
        name, _, arguments = text.partition(" ")
        if kind in "YN":
            asked = with_question(messages, Call(name, json.loads(arguments)))
            yield [*asked, reply("yes" if kind == "Y" else "no", kind)]
        elif kind in "CX":
            if "tool_calls" not in messages[-1]:
                messages.append(reply("", kind) | {"tool_calls": []})
            messages[-1]["tool_calls"].append({"function": {"name": name, "arguments": arguments}})
        elif kind == "A":
            messages.append(reply(text, kind))
        else:
            messages.append({"role": {"U": "user", "R": "tool"}[kind], "content": text})
    yield messages


def reply(text: str, kind: str) -> Json:
    return {"role": "assistant", "content": text, "kind": kind}


def with_kinds(chat: Chat, messages: list[Json]) -> Chat:
    kinds = iter(m.get("kind") for m in messages if m["role"] == "assistant")
    return [m | {"kind": next(kinds) if m["role"] == "assistant" else None} for m in chat]
