"""Run a model that `skillkit train` made. It reads one question and writes calls, nothing else.

The skills are in its weights, so its prompt doesn't list them. It writes a line for each call,
such as `freeze member_id="M452" weeks=3`, with null for a value that the question lacks, or `none`.
"""

import json
import math
import re
import struct
from functools import cache
from pathlib import Path

from skillkit.download import say
from skillkit.errors import ModelError
from skillkit.local.catalog import CARD
from skillkit.local.generate import LIKELY, load
from skillkit.local.grammar import shape_of
from skillkit.local.prompt import one_line
from skillkit.local.request import Request
from skillkit.record import Json
from skillkit.serialize import compact, digest

FORMAT = 1  # of the card, the prompt and the output
START, END = "<|im_start|>", "\n"  # around the question
TEMPLATE = f"{{{{- {START!r} + messages[-1].content + {END!r} -}}}}"
NO_CALL = "none"
LONGEST = 400  # characters of a question
SEARCH = "search_skills"  # a router offers it beside the user's own skills
# A copied value starts and ends with a whole word. In Chinese, each character may be one.
PIECE = re.compile(r"[0-9A-Za-zÀ-ɏ]+|.")


class Unsure(Exception):
    """Why the request is left to another model."""


def read_card(path: Path) -> Json | None:
    """What a tuned model learned, or None for any other. gguf's own reader takes seconds."""
    with path.open("rb") as file:
        if (at := file.read(4096).find(CARD.encode())) < 0:
            return None
        file.seek(at + len(CARD))
        try:
            _, length = struct.unpack("<II4x", file.read(12))
            card: Json = json.loads(file.read(length))
        except struct.error, ValueError:
            raise ModelError(f"{path} is damaged. Copy it or train it again.") from None
    if card["format"] > FORMAT:
        raise ModelError(f"{path} was trained by a newer skillkit. Upgrade to run it.")
    return card


def reply(path: Path, card: Json, request: Request) -> Json:
    """One chunk: the calls, or else a refusal that has `Model` ask the partner."""
    chunk: Json = {"usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}}
    try:
        question = question_of(request)
        check_skills(path, card, request.functions)
        chunk = write(path, card, question)
        calls = sure_calls(chunk["inside"], request)
    except Unsure as why:
        refusal = f"The tuned model makes no call: {why}."
        choice = {"index": 0, "delta": {"refusal": refusal}, "finish_reason": "stop"}
        return chunk | {"choices": [choice], "hand_over": str(why)}
    start = digest(request.messages, 8)
    listed = [
        {"index": n, "id": f"call_{start}{n}", "type": "function"}
        | {"function": {"name": call["name"], "arguments": compact(call["arguments"])}}
        for n, call in enumerate(calls)
    ]
    choice = {"index": 0, "delta": {"tool_calls": listed}, "finish_reason": "tool_calls"}
    return chunk | {"choices": [choice]}


def question_of(request: Request) -> str:
    if not request.functions or request.messages[-1]["role"] != "user":
        raise Unsure("it only picks the first calls for a plain question, in native mode")
    if not 0 < len(question := one_line(request.messages[-1]["content"])) <= LONGEST:
        raise Unsure(f"it reads questions of 1 to {LONGEST} characters")
    return question


def check_skills(path: Path, card: Json, functions: list[Json]) -> None:
    """A new skill may be the right one for a question that it learned to give to another."""
    changed = [f["name"] for f in functions if card["skills"].get(f["name"]) != f]
    if names := ", ".join(name for name in changed if name != SEARCH):
        why = f"these skills are new or have changed since it was trained: {names}"
        say_once(f"{path.name} makes no calls, because {why}. Run `skillkit train` again.")
        raise Unsure(why)


say_once = cache(say)


def write(path: Path, card: Json, question: str) -> Json:
    """Have the model write. Its confidence is the chance that it gave to this very text."""
    longest = 40 + len(question.encode())  # tokens; a model that goes on is lost
    options = {"temperature": 0, "n_predict": longest, "grammar": grammar_for(card, question)}
    asked = [{"role": "user", "content": question}]
    *_, chunk = load(path).reply(Request(asked, "", False, options, LIKELY))
    [choice] = chunk["choices"]
    steps = choice["logprobs"]["content"]
    no_call = [each["logprob"] for each in steps[0]["top_logprobs"] if each["token"] == NO_CALL]
    inside = chunk["inside"] | {
        "call_chance": round(1 - sum(map(math.exp, no_call)), 4),
        "confidence": round(math.exp(sum(step["logprob"] for step in steps)), 4),
        "cut_off": choice["finish_reason"] != "stop",
    }
    return {"usage": chunk["usage"], "inside": inside}


def sure_calls(inside: Json, request: Request) -> list[Json]:
    if inside["cut_off"]:
        raise Unsure("its reply was cut off")
    if not (calls := from_text(inside["output"])):
        raise Unsure("it sees no skill for this")
    for call in calls:
        if call["name"] not in (function["name"] for function in request.functions):
            raise Unsure("the skill that it picked is not on offer")
        if missing := [key for key, value in call["arguments"].items() if value is None]:
            raise Unsure(f"it finds no {missing[0]} for {call['name']}")
    if len(calls) > 1 and not request.parallel:
        raise Unsure("it sees several calls, and only one is allowed")
    if inside["confidence"] < request.min_confidence:
        raise Unsure(f"it is only {inside['confidence']:.0%} sure")
    return calls


# The short form of a call: to write it, to read it, and to hold the model to it.


def as_text(calls: list[Json]) -> str:
    lines = [
        " ".join([call["name"], *(f"{k}={compact(v)}" for k, v in call["arguments"].items())])
        for call in calls
    ]
    return "\n".join(lines) or NO_CALL


def from_text(text: str) -> list[Json]:
    calls = []
    for line in text.split("\n") if text != NO_CALL else ():
        (name, _, rest), arguments = line.partition(" "), {}
        while rest:
            key, _, rest = rest.partition("=")
            arguments[key], end = json.JSONDecoder().raw_decode(rest)
            rest = rest[end + 1 :]
        calls.append({"name": name, "arguments": arguments})
    return calls


def grammar_for(card: Json, question: str) -> str:
    """A text that was always copied in training can only be a part of this question."""
    calls, values = [], list[str]()
    for name, function in card["skills"].items():
        parts, schema = [compact(name)], function["parameters"]
        for key, about in schema["properties"].items():
            shape = shape_of(about) | {"x-guidance": {"whitespace_flexible": False}}
            values.append("COPY" if [name, key] in card["copied"] else f"%json {compact(shape)}")
            part = f'({compact(f" {key}=")} (value{len(values) - 1} | "null"))'
            parts.append(part if key in schema["required"] else f"{part}?")
        calls.append(" ".join(parts))
    pieces = [compact(piece)[1:-1] for piece in PIECE.findall(question)]
    rules = [
        "%llguidance {}",
        f'start: "{NO_CALL}" | call ("\\n" call)*',
        f"call: {' | '.join(calls)}",
        r'COPY: "\"" (PART & /[^ ](.*[^ ])?/) "\""',  # with no space at either end
        f"PART: %regex {compact({'substring_chunks': pieces})}",
        *(f"value{number}: {value}" for number, value in enumerate(values)),
    ]
    return "\n".join(rules)
