"""Keep a request within the context window of a server that would cut it without a word.

Most servers refuse a request that is too long. Ollama drops its oldest messages, the user's
question among them, and answers anyway. Its OpenAI route has no field that changes this.
"""

import json
from dataclasses import dataclass
from typing import Any, Protocol

from skillkit.ask import images
from skillkit.ask.endpoint import Endpoint
from skillkit.choose.tokens import count_tokens
from skillkit.errors import DefinitionError, ModelError
from skillkit.read.reply import first, objects
from skillkit.record import Json

OLLAMA_DEFAULT = 4096
ALWAYS_FITS = 1000  # tokens; for so short a request, the server is not asked about its window
FOR_THE_REQUEST = 0.75  # of the window; the rest is for the reply, and for errors in the estimate


class Server(Protocol):
    @property
    def endpoint(self) -> Endpoint: ...
    @property
    def client(self) -> Any: ...


@dataclass(frozen=True)
class ContextWindow:
    given: int | None = None

    def __post_init__(self) -> None:
        if self.given is not None and not (isinstance(self.given, int) and self.given > 0):
            raise DefinitionError(f"context_window is a number of tokens, not {self.given!r}.")

    def room_for_messages(self, request: Json, server: Server) -> int | None:
        needed, window = self._measure(request, server)
        if not window or needed <= window * FOR_THE_REQUEST:
            return None
        # The instructions and the tools can't be shortened, so the other messages share the rest.
        steps = _as_text({"messages": [m for m in request["messages"] if m["role"] != "system"]})
        room = window * FOR_THE_REQUEST - (needed - _estimate(steps))
        return max(int(room * count_tokens(steps) / _estimate(steps)), 1)

    def refuse_overflow(self, request: Json, server: Server) -> None:
        needed, window = self._measure(request, server)
        if window and needed > window * 0.95:
            how = "Raise context_window if the server holds more"
            if not self.given:
                how = "Start Ollama with a larger window, such as OLLAMA_CONTEXT_LENGTH=16384"
            raise ModelError(
                f"The request has about {needed:,} tokens, and the context window of "
                f"{server.endpoint.label} holds {window:,}, so the server would cut it. "
                f"{how}, or shorten the request."
            )

    def _measure(self, request: Json, server: Server) -> tuple[int, int | None]:
        """(the request's tokens, the window), with no window if the request is in no danger."""
        if not self.given and not _is_ollama(server.endpoint):
            return 0, None
        needed = _estimate(_as_text(request))
        return needed, self.given or (_ask_ollama(server) if needed > ALWAYS_FITS else None)


def _as_text(request: Json) -> str:
    messages = images.left_out({"messages": request.get("messages", [])})["messages"]
    tools = request.get("tools") or request.get("functions")
    return json.dumps([messages, tools], ensure_ascii=False, default=str)


def _estimate(text: str) -> int:
    """On the safe side: many models spend a whole token on each digit."""
    return count_tokens(text) + sum(map(text.count, "0123456789")) * 3 // 4


def _is_ollama(endpoint: Endpoint) -> bool:
    served = endpoint.preset == "ollama" or endpoint.host.endswith(":11434")
    return served and not endpoint.name.endswith((":cloud", "-cloud"))  # those have full windows


def _ask_ollama(server: Server) -> int | None:
    """Ollama tells the window of a model that is loaded, so load the model if need be."""
    import openai  # it is slow to import

    name, api = server.endpoint.name, server.endpoint.url.removesuffix("/v1") + "/api"
    client = server.client.with_options(max_retries=0)

    def loaded() -> Json:
        models = objects(first(client.get(f"{api}/ps", cast_to=object)).get("models"))
        spellings = (name.lower(), f"{name.lower()}:latest")
        return first([model for model in models if str(model.get("name")).lower() in spellings])

    try:
        if not (model := loaded()):
            client.post(f"{api}/generate", body={"model": name, "stream": False}, cast_to=object)
            model = loaded()
    except (openai.OpenAIError, ValueError):
        return OLLAMA_DEFAULT
    except ModelError:  # a recording that has no answer to this, though it may have the reply
        return None
    window = model.get("context_length")
    return window if isinstance(window, int) and window > 0 else OLLAMA_DEFAULT
