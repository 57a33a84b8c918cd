"""A model: an OpenAI-compatible endpoint that takes a request and returns JSON."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from skillkit.ask import adapt, failures, images, responses
from skillkit.ask.context_window import ContextWindow
from skillkit.ask.endpoint import Endpoint, Resolver
from skillkit.errors import DefinitionError
from skillkit.providers import PROVIDERS, preset_named
from skillkit.read.http_reply import as_chunk, events, is_stream
from skillkit.read.reply import NOTE
from skillkit.record import Json

if TYPE_CHECKING:
    import httpx2
    import openai


class Model:
    """A language model. With no name: SKILLKIT_MODEL, or else the built-in one.

    Requests and responses have the form of Chat Completions, whichever API carries them.

    Args:
        name: "local", "PROVIDER" or "PROVIDER:MODEL". With a base URL it is sent as it is.
        base_url: The address of any OpenAI-compatible server.
        api_key: The key, if it isn't in the settings.
        provider: The preset whose rules the server at `base_url` follows.
        api: "chat" or "responses". By default the preset chooses.
        strict: Ask the server to hold the model to each skill's schema.
        context_window: How many tokens the server holds, if it would cut a longer request.
        timeout: Seconds to wait for a server that says nothing.
        transport: Answers in place of a server, as in a test.
        **options: Fields for every request, such as temperature=0.
    """

    def __init__(
        self,
        name: str | None = None,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        provider: str = "",
        api: Literal["chat", "responses"] | None = None,
        strict: bool = False,
        context_window: int | None = None,
        timeout: float | None = None,
        transport: "httpx2.BaseTransport | None" = None,
        **options: Any,
    ) -> None:
        if provider and not preset_named(provider):
            raise DefinitionError(f"No provider {provider!r}. Choose from {', '.join(PROVIDERS)}.")
        if api not in (None, "chat", "responses"):
            raise DefinitionError(f'api is "chat" or "responses", not {api!r}.')
        self.options: Json = options.pop("extra_body", {}) | options
        self.api, self.strict, self.timeout, self.transport = api, strict, timeout, transport
        self._window = ContextWindow(context_window)
        self._resolver = Resolver(
            name, base_url or "", api_key or "", preset_named(provider), offline=bool(transport)
        )

    @property
    def endpoint(self) -> Endpoint:
        return self._resolver()

    @property
    def name(self) -> str:
        """The name as it is sent to the server."""
        return self.endpoint.name

    @property
    def label(self) -> str:
        return self.endpoint.label

    @cached_property
    def client(self) -> "openai.OpenAI":
        """The SDK's own client, for working by hand."""
        from skillkit.ask.client import make_client  # openai is slow to import

        return make_client(self._resolver, self.timeout, self.transport)

    def prepare(self, request: Json) -> Json:
        """Add the model's name and options to a request, and adapt it to the provider's rules."""
        body = {"model": self.name, **self.options, **request}
        return adapt.adapt_request(body, self.endpoint, self._api_for(body), self.strict)

    def complete(self, body: Json) -> Json:
        """Send a prepared request, and return the response."""
        (response,) = self._ask({key: value for key, value in body.items() if key != "stream"})
        return response

    def stream(self, body: Json) -> Generator[Json, None, None]:
        """Send a prepared request, and yield the chunks of the response as they come."""
        return self._ask(body | {"stream": True})

    def room_for_messages(self, request: Json) -> int | None:
        """If the server would cut this request silently: how many tokens its messages may take."""
        return self._window.room_for_messages(request, self)

    def _api_for(self, body: Json) -> str:
        return self.api or self.endpoint.api or adapt.api_for(body, self.endpoint.provider)

    def _ask(self, body: Json) -> Generator[Json, None, None]:
        """Few servers say whether a model takes images, so try with them, and then without."""
        self._window.refuse_overflow(body, self)
        if not images.any_in(body):
            yield from self._send(body)
            return
        try:
            if self.endpoint.provider.images_in != "none":
                yield from self._send(body)
                return
        except failures.RequestRefused as refusal:
            note = f"The request was sent again without its images. {refusal}"
        else:
            note = f"{self.label} takes text only, so it did not see the images."
        with closing(self._send(images.left_out(body))) as replies:
            yield from (reply | {NOTE: note} for reply in replies)

    def _send(self, body: Json) -> Generator[Json, None, None]:
        """Yield the response, or its chunks if the request asks for a stream."""
        from skillkit.ask.client import post

        endpoint, api = self.endpoint, self._api_for(body)
        if api == "responses":
            route, sent = "responses", responses.request_from_chat(body, endpoint.identity)
        else:
            route, sent = "chat/completions", images.placed(body, endpoint.provider)
        with post(self.client, endpoint, route, sent) as response:
            try:
                yield from _replies(response, endpoint, api, bool(body.get("stream")))
            except failures.MalformedCall as malformed:
                reply = malformed.as_response(body)
                yield as_chunk(reply, start=1000) if body.get("stream") else reply

    def __getstate__(self) -> Json:
        return {key: value for key, value in vars(self).items() if key != "client"}

    def __repr__(self) -> str:
        return f"Model({self.label!r})"


def _replies(
    response: "httpx2.Response", endpoint: Endpoint, api: str, streamed: bool
) -> Iterator[Json]:
    status = response.status_code
    if streamed and response.is_success and is_stream(response):
        chunks = (failures.checked(data, status, endpoint) for data in events(response))
        yield from responses.chunks(chunks, endpoint.identity) if api == "responses" else chunks
        return
    needs = "output" if api == "responses" else "choices"
    reply = failures.checked(response.read(), status, endpoint, needs)
    if api == "responses":
        reply = responses.response_to_chat(reply, endpoint.identity)
    yield as_chunk(reply) if streamed else reply  # some servers can't stream
