"""Keep a request within the context window of a server that would cut it silently.

Most servers refuse a request that is too long. Ollama drops its oldest messages, the user's
question among them, and answers anyway. Its OpenAI route has no field that changes this.
"""

import json
import math
from typing import TYPE_CHECKING

from skillkit.ask import images
from skillkit.ask.endpoint import Endpoint
from skillkit.choose.tokens import count_tokens
from skillkit.errors import ModelError
from skillkit.read.reply import first, objects
from skillkit.record import Json

if TYPE_CHECKING:
    from openai import OpenAI

OLLAMA_DEFAULT = 4096
ALWAYS_FITS = 1000  # tokens; for so short a request, the server is not asked about its window
FOR_THE_REQUEST = 0.75  # of the window; the rest is for the reply, and for errors in the estimate


def room_for_messages(request: Json, window: float) -> int | None:
    """How many tokens the request's messages may take, or None if they fit as they are."""
    excess = _estimate(_as_text(request)) - window * FOR_THE_REQUEST
    if excess <= 0:
        return None
    # The instructions and the tools can't be shortened, so the other messages must be.
    steps = _as_text({"messages": [m for m in request["messages"] if m["role"] != "system"]})
    return max(int(count_tokens(steps) * (1 - excess / _estimate(steps))), 1)


def refuse_overflow(request: Json, window: float, endpoint: Endpoint, given: bool) -> None:
    if (needed := _estimate(_as_text(request))) > window * 0.95:
        how = "Raise context_window if the server holds more"
        if not given:
            how = "Start Ollama with a larger window, such as OLLAMA_CONTEXT_LENGTH=16384"
        raise ModelError(
            f"The request has about {needed:,} tokens, and the context window of {endpoint.label} "
            f"holds {window:,}, so the server would cut it. {how}, or shorten the request."
        )


def _as_text(request: Json) -> str:
    messages = images.left_out({"messages": request.get("messages", [])})["messages"]
    tools = request.get("tools") or request.get("functions")
    return json.dumps([messages, tools], ensure_ascii=False, default=str)


def _estimate(text: str) -> int:
    """On the safe side: many models spend a whole token on each digit."""
    return count_tokens(text) + sum(map(text.count, "0123456789")) * 3 // 4


def ollama_may_cut(request: Json, endpoint: Endpoint) -> bool:
    is_ollama = endpoint.preset == "ollama" or endpoint.host.endswith(":11434")
    is_hosted = endpoint.name.endswith((":cloud", "-cloud"))  # those have their full window
    return is_ollama and not is_hosted and _estimate(_as_text(request)) > ALWAYS_FITS


def ask_ollama(client: OpenAI, endpoint: Endpoint) -> float:
    """Ollama tells only the window of a model that is loaded. A request with no prompt loads it."""
    import openai  # it is slow to import

    name, api = endpoint.name, endpoint.url.removesuffix("/v1") + "/api"
    client = client.with_options(max_retries=0)
    try:
        client.post(f"{api}/generate", body={"model": name, "stream": False}, cast_to=object)
        loaded = objects(first(client.get(f"{api}/ps", cast_to=object)).get("models"))
    except openai.OpenAIError, ValueError:
        return OLLAMA_DEFAULT
    except ModelError:  # the transport will not send the request to the server, so nothing is cut
        return math.inf
    spellings = (name.lower(), f"{name.lower()}:latest")
    model = first([model for model in loaded if str(model.get("name")).lower() in spellings])
    window = model.get("context_length")
    return window if isinstance(window, int) and window > 0 else OLLAMA_DEFAULT
