"""Read a server's response into an answer or calls, and write it back for the history."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from skillkit.errors import ModelError
from skillkit.read.calls import MAX_CALLS, make_call, refuse
from skillkit.record import Call, Json, safe_name
from skillkit.serialize import to_json

MAX_CHARACTERS = 1_000_000
# Any other reason, such as "length", means that the model had more to write.
FINISHED = ("", "stop", "tool_calls", "function_call", "tool_use", "end_turn", "eos", "eos_token")
# What a server may send with a message or a call, and then wants back.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_text")
REASONING_BLOCKS = ("reasoning_details", "thinking_blocks")
OUTPUT_ITEMS = "output_items"  # where a message keeps the Responses API's reasoning items
NOTE = "skillkit_note"  # where a response says what skillkit had to change in its request
ECHO_FIELDS = (
    OUTPUT_ITEMS,
    *REASONING_FIELDS,
    *REASONING_BLOCKS,
    *("reasoning_opaque", "encrypted_content", "extra_content", "thought_signature"),
)
# One argument's closing tag and the next one's opening tag, left by a server's failed parser.
RUN_TOGETHER = re.compile(r"</(?:arg_value|parameter)>(?:\\n|\s)*+<(?:arg_key>|parameter[= ])")
# A text with none of these is plain words.
MARKUP = re.compile(r"[<\[{(｛◁]|assistantfinal|Action Input:")


@dataclass
class Reply:
    """What the model said: an answer, or calls with perhaps a few words before them."""

    text: str = ""
    reasoning: str = ""
    calls: list[Call] = field(default_factory=list)
    echo: Json = field(default_factory=dict)
    finish_reason: str = ""
    notes: list[str] = field(default_factory=list)  # what the user should know about this reply


def read_reply(response: Json, names: Collection[str], *, used_ids: Collection[str] = ()) -> Reply:
    """Read a response. `names` are the skills on offer; with none, text is never a call."""
    choice = first(response.get("choices"))
    message = first(choice.get("message"))
    text, thinking = split_content(message.get("content"))
    reply = Reply(echo=echo_of(message), finish_reason=string(choice.get("finish_reason")))
    entries = objects(message.get("tool_calls")) or objects(message.get("function_call"))
    check_size(len(text), len(entries))
    reply.calls = [call for entry in entries for call in native_calls(entry, names)]
    check_size(0, len(reply.calls))
    if reply.finish_reason.lower() not in FINISHED:
        refuse_unstarted(reply.calls)

    reply.text = text.strip()
    if MARKUP.search(text):
        read_markup(reply, names)
    reply.text = reply.text or string(message.get("refusal"))
    reply.reasoning = reasoning_of(message) or thinking or reply.reasoning
    if not reply.text and not reply.calls:
        raise ModelError(why_empty(reply, response.get("error") or choice.get("error")))
    reply.calls = with_unique_ids(reply.calls, used_ids)
    reply.notes += [note for note in [response.get(NOTE)] if isinstance(note, str)]
    if reply.finish_reason.lower() not in FINISHED:
        what = "reply, which may have had more calls," if reply.calls else "answer"
        reply.notes.append(f"The {what} was cut off ({reply.finish_reason}).")
    return reply


def read_markup(reply: Reply, names: Collection[str]) -> None:
    """Move the thinking and the calls out of the reply's text."""
    from skillkit.read.text import TextReader  # a run with only native calls never loads it

    found = TextReader(reply.text, names)
    reply.text, reply.reasoning = found.words, found.thinking
    check_size(0, len(found.calls))
    if reply.finish_reason == "length" and found.words and not found.thinking:
        refuse_drafts(found.calls)
    reply.calls = reply.calls or found.calls  # a server that found calls may leave their text too
    if found.shown and not reply.calls:
        reply.notes.append(f"The answer shows a call to {found.shown[0]}, which was not run.")


def as_message(reply: Reply) -> Json:
    """The reply as an assistant message that a strict provider accepts."""
    message: Json = {"role": "assistant", "content": reply.text or None, **reply.echo}
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": safe_name(call.name),
                    "arguments": to_json(call.arguments),
                },
                **call.echo,
            }
            for call in reply.calls
        ]
    return message


def native_calls(entry: Json, names: Collection[str]) -> list[Call]:
    """The call in one entry of `tool_calls`. Rarely it holds none, or several."""
    function = first(entry.get("function")) or entry  # the legacy form has no wrapper
    name, sent = string(function.get("name")), function.get("arguments")
    if not name and not sent:
        return []  # some proxies put a blank call on every reply
    check_size(len(string(sent)))
    call = make_call(name, sent, names)
    if isinstance(sent, dict) and not call.error:
        call.mended.append("took an object in place of a JSON string")
    if (tags := RUN_TOGETHER.search(call.raw)) and call.raw.find("<") == tags.start():
        refuse(call, "one argument holds the markup of the next")
    calls = [call]
    if name == "multi_tool_use.parallel":  # GPT's own wrapper for parallel calls, left unopened
        calls = [
            make_call(string(use.get("recipient_name")), use.get("parameters"), names)
            for use in objects(call.arguments.get("tool_uses"))
        ] or calls
    calls[0].id, calls[0].echo = string(entry.get("id")), echo_of(entry)
    return calls


def refuse_unstarted(calls: list[Call]) -> None:
    """In a reply that was cut off, "no arguments" may only mean "none yet"."""
    for call in calls:
        if not call.arguments and not call.error and (call is calls[-1] or "{" not in call.raw):
            refuse(call, "it was cut off")


def refuse_drafts(calls: list[Call]) -> None:
    """A reply that ran out of tokens may be unfinished thinking, whose calls are only drafts."""
    if not any(call.error for call in calls):
        for call in calls:
            refuse(call, "the reply was cut off, so the call may have been a draft")


def with_unique_ids(calls: list[Call], used_ids: Collection[str]) -> list[Call]:
    """Drop a call that was sent twice under one id, and replace empty or repeated ids."""
    distinct: dict[object, Call] = {}
    for place, call in enumerate(calls):
        distinct.setdefault((call.id or place, call.name, call.error or repr(call.arguments)), call)
    taken, sent, fresh = set(used_ids), {call.id for call in calls}, made_up_ids()
    for call in distinct.values():
        if not call.id or call.id in taken:
            call.id = next(id_ for id_ in fresh if id_ not in taken and id_ not in sent)
        taken.add(call.id)
    return list(distinct.values())


def made_up_ids() -> Iterator[str]:
    return (f"call{number:05}" for number in count(1))  # Mistral takes just 9 letters or digits


def split_content(content: Any) -> tuple[str, str]:
    """(text, thinking) of a message's content, which may be a list of parts."""
    if isinstance(content, str):
        return content, ""
    text, thinking = [], []
    for part in content if isinstance(content, list) else [content]:
        fields = first(part)
        if fields.get("type") in ("thinking", "reasoning"):
            inner = fields.get("thinking") or fields.get("text")
            thinking += [string(inner), *(string(piece.get("text")) for piece in objects(inner))]
        else:
            text.append(string(fields.get("text") or fields.get("refusal") or part))
    return "".join(text), "".join(thinking)


def reasoning_of(message: Json) -> str:
    for name in REASONING_FIELDS:
        if reasoning := string(message.get(name)):
            return reasoning
    details = objects(message.get("reasoning_details"))
    for item in objects(first(message.get(OUTPUT_ITEMS)).get("items")):
        details += objects(item.get("content")) or objects(item.get("summary"))
    return "".join(string(detail.get("text") or detail.get("summary")) for detail in details)


def echo_of(fields: Json) -> Json:
    return {name: fields[name] for name in ECHO_FIELDS if fields.get(name) is not None}


def why_empty(reply: Reply, error: Any) -> str:
    what = "thinking but no answer" if reply.reasoning else "an empty reply"
    said = f" The server said: {str(first(error).get('message', error))[:300]}" if error else ""
    advice = "Allow it more tokens." if reply.finish_reason == "length" else "Try again."
    return f"The model sent {what} (finish reason: {reply.finish_reason or 'none'}). {advice}{said}"


def check_size(characters: int, calls: int = 0) -> None:
    if characters > MAX_CHARACTERS:
        raise ModelError(f"The reply is over the limit of {MAX_CHARACTERS:,} characters.")
    if calls > MAX_CALLS:
        raise ModelError(f"The reply is over the limit of {MAX_CALLS} calls.")


# A server's JSON is not validated, so a field of the wrong type counts as missing.


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def objects(value: Any) -> list[Json]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if item and isinstance(item, dict)]


def first(value: Any) -> Json:
    return value if isinstance(value, dict) else next(iter(objects(value)), {})


def without(fields: Json, *names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names}
