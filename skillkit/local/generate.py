"""Have the model write one reply. Nothing in it is changed, held back or added."""

import json
import math
import re
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from datetime import date
from functools import lru_cache
from pathlib import Path

from skillkit.local import weights
from skillkit.local.cache import Cache
from skillkit.local.catalog import ADAPTER, BUILT_IN
from skillkit.local.engine import CONTEXT, ApiError, Engine
from skillkit.local.grammar import with_end
from skillkit.local.prompt import CLOSE, OPEN, as_plain_chat
from skillkit.local.request import Request
from skillkit.record import Json
from skillkit.serialize import digest

Chunks = Generator[Json]
CALL_START = re.compile(rf'\s*{OPEN}\s*\{{"name": ?("(?:[^"\\]|\\.)*"), ?"arguments":\s*')
CALL_END = re.compile(rf"\s*\}}\s*{CLOSE}")
LIKELY = 10  # tokens whose chances the engine reports at each step
UNSURE = math.log(0.5)  # below this, the model more likely wanted some other token
LONGEST_TOKEN = 128  # characters


class LocalModel:
    """One GGUF file, loaded."""

    def __init__(self, path: Path) -> None:
        states = weights.cache_folder() / "states"
        states.mkdir(mode=0o700, exist_ok=True)
        template, adapter = (
            (BUILT_IN.template, ADAPTER) if weights.is_built_in(path) else ("", None)
        )
        self.engine = Engine(path, states, template, adapter)
        # A state on disk is only right for the very weights that made it.
        self.version = [version_of(file) for file in (path, adapter) if file]
        self.cache = Cache(self.engine, states)
        self.tokenize = lru_cache(maxsize=512)(self.engine.tokenize)
        self.lock = threading.Lock()  # replies take turns, so that each has the whole context

    def reply(self, request: Request) -> Chunks:
        """Progress, then the words as they come, then one chunk with the calls and the inside."""
        chat = as_plain_chat(request.messages, request.listing, date.today())
        text, tokens, start = self.encode(chat)
        system = request.messages[0]["content"] if request.messages[0]["role"] == "system" else ""
        name = digest([self.version, request.listing, system], 24)  # without the date
        body: Json = {"prompt": tokens, "return_progress": True, "n_probs": LIKELY}
        body |= request.options
        if "grammar" in body:
            body["grammar"] = with_end(body["grammar"], self.engine.end_token)
        with self.lock:
            slot = yield from self.cache.slot_for(tokens, start, name)
            with closing(self.engine.stream(body | {"id_slot": slot})) as events:
                yield from as_chunks(events, request, text)

    def encode(self, chat: list[Json]) -> tuple[str, list[int], int]:
        """The chat in the model's template: its text, its tokens, and how many are the system's.

        The template gets numbers in place of the messages, and the two are tokenized apart.
        So a message that spells a control token, such as the end of a turn, stays text.
        """
        if sum(len(message["content"]) for message in chat) > CONTEXT * LONGEST_TOKEN:
            raise too_long("far more")
        numbered = [message | {"content": f"⟦{n}⟧"} for n, message in enumerate(chat)]
        text, tokens, start = "", list[int](), 0
        for index, piece in enumerate(re.split(r"⟦(\d+)⟧", self.engine.apply_template(numbered))):
            message = chat[int(piece)] if index % 2 else None
            piece = message["content"] if message else piece
            text += piece
            tokens += self.tokenize(piece, is_template=not message, is_first=index == 0)
            if message is chat[0] and message["role"] == "system":
                start = len(tokens)
        if len(tokens) >= CONTEXT:
            raise too_long(f"{len(tokens)}")
        return text, tokens, start


def version_of(file: Path) -> tuple[str, int, float]:
    return str(file), file.stat().st_size, file.stat().st_mtime


def as_chunks(events: Iterator[Json], request: Request, prompt: str) -> Chunks:
    written, shown, steps, unsure = "", 0, list[Json](), list[list[int]]()
    for event in events:
        if "prompt_progress" in event:
            yield event
            continue
        start, new = len(written), event.get("completion_probabilities", [])
        written += event["content"]
        steps += new
        if any(step["logprob"] < UNSURE for step in new):
            unsure.append([start, len(written)])
        if event["stop"]:
            inside = {"prompt": prompt, "output": written, "call_chance": call_chance(steps)}
            last = last_chunk(event, request, written, shown, steps)
            yield last | {"inside": inside | {"unsure": unsure}}
        elif (end := words_end(written) if request.may_call else len(written)) > shown:
            yield {"choices": [{"index": 0, "delta": {"content": written[shown:end]}}]}
            shown = end


def words_end(written: str) -> int:
    """Where the first call begins, or may be about to."""
    if OPEN in written:
        return written.index(OPEN)
    last = written.rfind("<")
    return last if last >= 0 and OPEN.startswith(written[last:]) else len(written)


def last_chunk(event: Json, request: Request, written: str, shown: int, steps: list[Json]) -> Json:
    end = words_end(written) if request.may_call else len(written)
    calls, rest = read_calls(written[end:], digest(request.messages, 8))
    delta = {"content": written[shown:end] + rest, "tool_calls": calls}
    finish = "length" if event["stop_type"] == "limit" else "tool_calls" if calls else "stop"
    choice = {"index": 0, "delta": {k: v for k, v in delta.items() if v}, "finish_reason": finish}
    if (count := request.logprobs) is not None:
        cut = [step | {"top_logprobs": step["top_logprobs"][:count]} for step in steps]
        choice["logprobs"] = {"content": cut}
    read, wrote = event["tokens_evaluated"], event["tokens_predicted"]
    return {
        "choices": [choice],
        "usage": {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote},
    }


def read_calls(text: str, id_start: str) -> tuple[list[Json], str]:
    """The whole calls, with their arguments as written; and the rest, if one was cut off."""
    calls, at = list[Json](), 0
    with suppress(ValueError, RecursionError):
        while start := CALL_START.match(text, at):
            _, stop = json.JSONDecoder().raw_decode(text, start.end())
            if not (end := CALL_END.match(text, stop)):
                break
            function = {"name": json.loads(start[1]), "arguments": text[start.end() : stop]}
            call = {"index": len(calls), "id": f"call_{id_start}{len(calls)}", "type": "function"}
            calls.append(call | {"function": function})
            at = end.end()
    return calls, text[at:]


def call_chance(steps: list[Json]) -> float:
    """How likely the reply was to open with a call, before the grammar had its say."""
    first = steps[0]["top_logprobs"] if steps else []
    opening = [each for each in first if each["token"] and OPEN.startswith(each["token"])]
    return round(sum(math.exp(each["logprob"]) for each in opening), 4)


def too_long(count: str) -> ApiError:
    return ApiError(
        f"This model's maximum context length is {CONTEXT} tokens. "
        f"However, your messages resulted in {count} tokens.",
        "context_length_exceeded",
    )


_loaded: dict[Path, LocalModel] = {}
_loading = threading.Lock()


def load(path: Path) -> LocalModel:
    """This process's one copy of that file."""
    with _loading:
        if path not in _loaded or version_of(path) not in _loaded[path].version:  # trained again
            _loaded[path] = LocalModel(path)
        return _loaded[path]


def unload() -> None:
    """Free the memory of every model. One that is needed again is loaded again."""
    with _loading:
        _loaded.clear()
