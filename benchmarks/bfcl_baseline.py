"""The baseline: the same weights and engine, asked the way that the model's card says."""

import json
import re
import time
from pathlib import Path

from benchmarks.bfcl_data import Entry
from skillkit import Model
from skillkit.errors import DefinitionError
from skillkit.evaluation.attempts import Attempt
from skillkit.local.weights import COMMIT, REPOSITORY
from skillkit.record import Json, Round

SLOT = "{{ tools }}"


def download_prompt() -> str:
    from huggingface_hub import hf_hub_download

    card = hf_hub_download(REPOSITORY, "README.md", revision=COMMIT)
    return prompt_in(Path(card).read_text(encoding="utf-8"))


def prompt_in(card: str) -> str:
    """The system prompt in the card's example, taken as text: the card's code is never run."""
    found = re.search(r'system_prompt = Template\("""(.*?)"""\)', card, re.DOTALL)
    if not found or SLOT not in found[1]:
        raise DefinitionError(f"The card of {REPOSITORY} shows no function-calling prompt.")
    return found[1]


def ask(model: Model, prompt: str, entry: Entry) -> Attempt:
    """Greedy, unconstrained and at most 512 tokens, as on the card."""
    tools = [{"type": "function", "function": definition} for definition in entry.definitions]
    system = [prompt.replace(SLOT, json.dumps(tools))]
    system += [message["content"] for message in entry.messages if message["role"] == "system"]
    messages = [{"role": "system", "content": "\n\n".join(system)}]
    messages += [message for message in entry.messages if message["role"] != "system"]
    body = model.prepare({"messages": messages}) | {"temperature": 0, "max_tokens": 512}
    started = time.perf_counter()
    round_ = Round(body, model.complete(body))
    text = round_.response["choices"][0]["message"].get("content") or ""
    return Attempt(
        calls=calls_in(text),
        text=text,
        prompt_tokens=round_.tokens("prompt"),
        completion_tokens=round_.tokens("completion"),
        seconds=time.perf_counter() - started,
    )


def calls_in(text: str) -> list[Json]:
    """The list in the first pair of tags. To BFCL, a reply that can't be read makes no call."""
    found = re.search(r"<tool_call>(.*?)</tool_call>", text, re.DOTALL)
    try:
        listed = json.loads(found[1]) if found else []
        calls = [{"name": call["name"], "arguments": call["arguments"]} for call in listed]
    except (ValueError, TypeError, KeyError):
        return []
    return calls if all(isinstance(call["arguments"], dict) for call in calls) else []
