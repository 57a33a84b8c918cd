"""The built-in model's reply to a request that involves functions, as a stream of chunks."""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial

from skillkit.local import prompt, report
from skillkit.local.decide import MOST_CALLS, Decider, Move
from skillkit.local.engine import Engine
from skillkit.local.pen import OutOfTokens, Token
from skillkit.local.schema import as_json
from skillkit.record import Json

Chunks = Generator[Json, None, None]

SAMPLING = ("temperature", "top_p", "seed", "stop", "frequency_penalty", "presence_penalty")
NEWLINE = 198  # the token's id
# Grammars, in llama.cpp's notation: the end of a question, and text with no call among them.
QUESTION = r'root ::= [^?.\n<]{0,80} "?"'
REST = r'root ::= ([^<] | "<" [^t])*'
WORDS = r'root ::= [^<\[{" \n] ([^<] | "<" [^t])*'


def reply(engine: Engine, request: Json, as_text: bool = False) -> Chunks:
    def count(text: str) -> int:
        return len(engine.post("/tokenize", {"content": text})["tokens"])

    limit, choice = request["max_tokens"], request.get("tool_choice")
    functions = [tool["function"] for tool in request.get("tools", ())]
    decider = Decider(partial(predict, engine), request["messages"], functions, limit)
    most = 1 if request.get("parallel_tool_calls") is False else MOST_CALLS
    try:
        with engine.turn:
            engine.prime(prompt.PRIMER)
            may_call = functions and choice != "none"
            move = decider.decide(choice == "required", most) if may_call else Move()
    except OutOfTokens:  # half a call is no call
        yield chunk({"content": ""}, "length", count(decider.opening()), limit)
        return
    if not move.calls:
        yield from answer(engine, request, decider, move.missing)
        return
    calls = [
        {"index": index, "function": {"name": name, "arguments": as_json(arguments)}}
        for index, (name, arguments) in enumerate(move.calls)
    ]
    text = prompt.written_calls({"tool_calls": calls})
    delta, finish = (
        ({"content": text}, "stop") if as_text else ({"tool_calls": calls}, "tool_calls")
    )
    yield chunk(delta, finish, count(decider.opening()), count(text))


def predict(engine: Engine, text: str, ids: tuple[int, ...]) -> list[Token]:
    # The server reports no chances if it samples half a character, so it samples a newline.
    body = {"n_predict": 1, "n_probs": 40, "temperature": 0, "logit_bias": [[NEWLINE, 100]]}
    chances = engine.post("/completion", body | {"prompt": [text, *ids]})
    if not chances.get("completion_probabilities"):
        raise OutOfTokens
    return [
        Token(top["id"], bytes(top["bytes"]), math.exp(top["logprob"]))
        for top in chances["completion_probabilities"][0]["top_logprobs"]
    ]


def answer(engine: Engine, request: Json, decider: Decider, missing: list[str]) -> Chunks:
    """A reply in words: a question to the user, a report of the results, or small talk."""
    say = partial(generate, engine, request)
    results = [result for _, result in decider.ledger.results]
    context = decider.opening(prompt.CONFESS if decider.errors else prompt.REPORT)
    if missing:
        wanted = " and the ".join(key.replace("_", " ") for key in missing)
        yield from say(context, f"{prompt.ASK_FOR} {wanted}", QUESTION)
    elif not results:
        head, end, tail = context.rpartition("<|im_end|>")
        yield from say(f"{head}\n{prompt.BRIEFLY}{end}{tail}")
    elif all(map(prompt.is_error, results)):
        yield from say(context, prompt.FAILED, REST)  # or it would go on to make up an answer
    else:
        yield from summary(say, decider, context)


def summary(say: Callable[..., Chunks], decider: Decider, context: str) -> Chunks:
    """The answer, and after it any result that it left out."""
    results, grammar, text = decider.ledger.results, WORDS, ""
    if all(report.is_plain(result) for _, result in results):
        grammar = report.known_digits(context.removeprefix(prompt.PRIMER))
    with closing(say(context, grammar=grammar)) as parts:
        for part in parts:
            choice = part["choices"][0]
            text += choice["delta"].get("content", "")
            if choice["finish_reason"] == "stop":
                latest = len(prompt.latest_results(decider.messages))
                if rest := report.left_out(text, decider.ledger.wording, results, latest):
                    yield chunk({"content": rest})
            yield part


def generate(
    engine: Engine, request: Json, context: str, start: str = "", grammar: str = WORDS
) -> Chunks:
    body = {key: request[key] for key in SAMPLING if key in request}
    body |= {"prompt": context + start, "n_predict": request["max_tokens"], "grammar": grammar}
    with closing(engine.stream("/completion", body)) as events:
        for event in events:
            if text := start + event["content"]:
                yield chunk({"content": text})
            start = ""
            if event["stop"]:
                finish = "length" if event["stop_type"] == "limit" else "stop"
                yield chunk({}, finish, event["tokens_evaluated"], event["tokens_predicted"])


def chunk(delta: Json, finish: str | None = None, read: int = 0, written: int = 0) -> Json:
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    return {"choices": choices, "usage": usage if finish else None}
