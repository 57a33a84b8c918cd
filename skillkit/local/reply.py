"""The built-in model's reply to a request that involves functions, as a stream of chunks."""

import math
from collections.abc import Generator
from contextlib import closing

from skillkit.local import prompt
from skillkit.local.calls import as_json
from skillkit.local.decide import MOST_CALLS, Decider, Move
from skillkit.local.engine import Engine
from skillkit.local.pen import OutOfTokens, Token
from skillkit.record import Json

SAMPLING = ("temperature", "top_p", "seed", "stop", "frequency_penalty", "presence_penalty")
NEWLINE = 198  # the token's id


def reply(engine: Engine, request: Json, as_text: bool = False) -> Generator[Json, None, None]:
    def predict(text: str, ids: tuple[int, ...]) -> list[Token]:
        # The server reports no chances if it samples half a character, so it samples a newline.
        body = {"n_predict": 1, "n_probs": 40, "temperature": 0, "logit_bias": [[NEWLINE, 100]]}
        answer = engine.post("/completion", body | {"prompt": [text, *ids]})
        if not answer.get("completion_probabilities"):
            raise OutOfTokens
        return [
            Token(top["id"], bytes(top["bytes"]), math.exp(top["logprob"]))
            for top in answer["completion_probabilities"][0]["top_logprobs"]
        ]

    def count(text: str) -> int:
        return len(engine.post("/tokenize", {"content": text})["tokens"])

    limit, choice = request["max_tokens"], request.get("tool_choice")
    functions = [tool["function"] for tool in request.get("tools", ())]
    decider = Decider(predict, request["messages"], functions, limit)
    most = 1 if request.get("parallel_tool_calls") is False else MOST_CALLS
    try:
        with engine.turn:
            is_free = functions and choice != "none"
            move = decider.decide(choice == "required", most) if is_free else Move()
    except OutOfTokens:  # half a call is no call
        yield chunk({"content": ""}, "length", count(decider.opening()), limit)
        return
    if move.calls:
        calls = [
            {"index": index, "function": {"name": name, "arguments": as_json(arguments)}}
            for index, (name, arguments) in enumerate(move.calls)
        ]
        written = count(prompt.written_calls({"tool_calls": calls}))
        delta: Json = {"tool_calls": calls}
        if as_text:
            delta = {"content": prompt.written_calls(delta)}
        yield chunk(delta, "stop" if as_text else "tool_calls", count(decider.opening()), written)
        return

    context, start = answer_prompt(decider, move)
    body = {key: request[key] for key in SAMPLING if key in request}
    body |= {"prompt": context + start, "n_predict": limit}
    if start:
        body["grammar"] = 'root ::= [^?.\\n<]{0,80} "?"'
    else:
        body["grammar"] = r'root ::= [^<\[{ \n] ([^<] | "<" [^t])*'
    with closing(engine.stream("/completion", body)) as events:
        for event in events:
            if text := start + event["content"]:
                yield chunk({"content": text})
            start = ""
            if event["stop"]:
                finish = "length" if event["stop_type"] == "limit" else "stop"
                yield chunk({}, finish, event["tokens_evaluated"], event["tokens_predicted"])


def answer_prompt(decider: Decider, move: Move) -> tuple[str, str]:
    """The prompt for a reply in words, and the words that the reply starts with."""
    context = decider.opening(prompt.CONFESS if decider.errors else prompt.REPORT)
    if move.missing:
        wanted = " and the ".join(key.replace("_", " ") for key in move.missing)
        return context, f"Could you tell me the {wanted}"
    if decider.messages[-1]["role"] == "user":  # or it writes a page, at 15 tokens a second
        head, end, tail = context.rpartition("<|im_end|>")
        return f"{head}\n{prompt.BRIEFLY}{end}{tail}", ""
    return context, ""


def chunk(delta: Json, finish: str | None = None, read: int = 0, written: int = 0) -> Json:
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    return {"choices": choices, "usage": usage if finish else None}
