"""Write a conversation in few tokens, in the form that SmolLM2 was trained on."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from skillkit.local.schema import as_json
from skillkit.record import Json
from skillkit.respond.messages import ERROR

ASSISTANT = "<|im_start|>assistant\n"
ASK_FOR = "Could you tell me the"
FAILED = "That did not work. The error says that"
NEXT_STEP = "Make the next call if my question needs one. If not, answer it."
MEND = "Make the call again, with the arguments changed as the error says."
BRIEFLY = "(Reply in one short sentence.)"
CONFESS = "Now tell me in a plain sentence what the results say, and what went wrong."
REPORT = "Now answer my question in a plain sentence, with every result."
OFFER = "You have access to the following tools:\n<tools>\n{listing}\n</tools>"

# This comes first and never changes, so the engine reads it once. Without the example, the model
# calls a function whatever it is told, even "Hello".
PRIMER = f"""\
<|im_start|>system
You are an expert in composing functions. You are given a question and a set of possible functions.
Make one function call for each thing that the question asks for, all in one list. If none of the \
functions can be used, or a required parameter is missing, point it out.

You have access to the following tools:
<tools>
{{"name": "find_line", "description": "Find the bus line that serves a stop."}}
- stop (str)
{{"name": "get_fare", "description": "Get the fare of a bus line."}}
- line (int)
</tools><|im_end|>
<|im_start|>user
When does the last bus of line 7 leave?<|im_end|>
<|im_start|>assistant
None of my tools gives timetables.<|im_end|>
<|im_start|>user
Hi!<|im_end|>
<|im_start|>assistant
Hello! How can I help?<|im_end|>
<|im_start|>user
What does it cost on line 3, and from the zoo?<|im_end|>
<|im_start|>assistant
<tool_call>[{{"name": "get_fare", "arguments": {{"line": 3}}}}, \
{{"name": "find_line", "arguments": {{"stop": "zoo"}}}}]</tool_call><|im_end|>
<|im_start|>user
Results:
get_fare(3) = 1.8
find_line("zoo") = 12
{NEXT_STEP}<|im_end|>
<|im_start|>assistant
<tool_call>[{{"name": "get_fare", "arguments": {{"line": 12}}}}]</tool_call><|im_end|>
<|im_start|>user
Results:
get_fare(12) = 2.5
{NEXT_STEP}<|im_end|>
<|im_start|>assistant
It costs 1.8 on line 3, and 2.5 from the zoo.<|im_end|>
"""


def turn(role: str, text: str) -> str:
    # The engine reads markers such as <|im_end|> as control tokens, wherever they stand.
    text = re.sub(r"<(?=\|\w+\|>|(?:repo|file|gh_|issue_|jupyter_|empty_)\w+>)", "< ", text)
    return f"<|im_start|>{role}\n{text}<|im_end|>\n"


def render(messages: list[Json], listing: str, details: str, ask: str) -> str:
    """The prompt up to the assistant's turn. `ask` follows the results, if they come last.

    `details` change from one question to the next, so they come late, and the rest stays cached.
    """
    instructions = [m["content"] for m in messages if m["role"] == "system"]
    system = turn("system", "\n\n".join([OFFER.format(listing=listing), *instructions]))
    asked = last_question(messages)
    past, present = turns(messages[:asked], ""), turns(messages[asked:], ask, messages)
    chosen = turn("system", f"<tools>\n{details}\n</tools>") if details else ""
    return "".join([PRIMER, system, *past, chosen, *present, ASSISTANT])


def last_question(messages: list[Json]) -> int:
    return max((at for at, m in enumerate(messages) if m["role"] == "user"), default=0)


def has_asked(messages: list[Json]) -> bool:
    """Whether the latest question is the user's reply to a request for a value."""
    return any(m["content"].startswith(ASK_FOR) for m in messages[: last_question(messages)][-1:])


def wording(messages: list[Json]) -> str:
    """The latest question, with the one that it completes."""
    said = [messages[asked := last_question(messages)]["content"]]
    while has_asked(messages):
        asked = last_question(messages := messages[:asked])
        said.append(messages[asked]["content"])
    return "\n".join(reversed(said))


def turns(messages: list[Json], ask: str, whole: Sequence[Json] = ()) -> Iterator[str]:
    calls = {c["id"]: c["function"] for m in whole or messages for c in m.get("tool_calls") or ()}
    spoken = [message for message in messages if message["role"] != "system"]
    for role, group in groupby(spoken, key=lambda message: message["role"]):
        if role == "tool":  # given a turn each, the model reports only the last result
            results = list(group)
            lines = [result_line(calls[m["tool_call_id"]], m["content"]) for m in results]
            closing = [ask] if ask and results[-1] is spoken[-1] else []
            yield turn("user", "\n".join(["Results:", *lines, *closing]))
        else:
            yield from (turn(role, m["content"] + written_calls(m)) for m in group)


def written_calls(message: Json) -> str:
    calls = [
        f'{{"name": "{c["function"]["name"]}", "arguments": {c["function"]["arguments"]}}}'
        for c in message.get("tool_calls") or ()
    ]
    return f"<tool_call>[{', '.join(calls)}]</tool_call>" if calls else ""


def latest_results(messages: list[Json]) -> list[str]:
    results = takewhile(lambda message: message["role"] == "tool", reversed(messages))
    return [message["content"] for message in results][::-1]


def latest_errors(messages: list[Json]) -> str:
    return "\n".join(filter(is_error, latest_results(messages)))


def is_error(result: str) -> bool:
    return bool(ERROR.match(result) or re.match(r"\w*error\b", result, re.IGNORECASE))


def arguments_of(function: Json) -> Json:
    try:
        return dict(json.loads(function["arguments"]))
    except (ValueError, TypeError):
        return {}


def result_line(function: Json, result: str) -> str:
    values = ", ".join(as_json(value) for value in arguments_of(function).values())
    return f"{function['name']}({values}) = {result}"
