"""A model: an OpenAI-compatible endpoint that takes a request and returns JSON."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from skillkit.ask import adapt, context_window, failures, images, responses
from skillkit.ask.endpoint import Endpoint, Resolver
from skillkit.errors import DefinitionError
from skillkit.providers import PROVIDERS, preset_named
from skillkit.read.http_reply import on_behalf_of
from skillkit.read.reply import NOTE, without
from skillkit.record import Json

if TYPE_CHECKING:
    import httpx2
    import openai


class Adapted(Json):
    """A request that was changed to suit a provider."""

    original: Json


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
        partner: For a model from `skillkit train`, which only picks calls: the model that does
            the rest. By default it is the built-in one, and with False there is none.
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
        partner: Model | str | Literal[False] | None = None,
        # In quotes, since httpx2 is loaded later, and editors read this signature.
        transport: "httpx2.BaseTransport | None" = None,  # noqa: UP037
        **options: Any,
    ) -> None:
        if provider and not preset_named(provider):
            raise DefinitionError(f"No provider {provider!r}. Choose from {', '.join(PROVIDERS)}.")
        if api not in (None, "chat", "responses"):
            raise DefinitionError(f'api is "chat" or "responses", not {api!r}.')
        if not (context_window is None or (isinstance(context_window, int) and context_window > 0)):
            raise DefinitionError(f"context_window is a number of tokens, not {context_window!r}.")
        self.options: Json = options.pop("extra_body", {}) | options
        self.api, self.strict, self.timeout, self.transport = api, strict, timeout, transport
        self.context_window = context_window
        self.partner = Model(partner) if isinstance(partner, str) else partner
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
        return self._resolver.label

    @cached_property
    def client(self) -> openai.OpenAI:
        """The SDK's own client, for working by hand."""
        from skillkit.ask.client import make_client  # openai is slow to import

        return make_client(self._resolver, self.timeout, self.transport)

    def prepare(self, request: Json) -> Json:
        """Add the model's name and options to a request, and adapt it to the provider's rules."""
        original = {"model": self.name, **self.options, **request}
        if (body := self._adapted(original)) != original:
            body = Adapted(body)
            body.original = original
        return body

    def complete(self, body: Json) -> Json:
        """Send a prepared request, and return the response."""
        (response,) = self._send_or_hand_over(body, stream=False)
        return response

    def stream(self, body: Json) -> Generator[Json]:
        """Send a prepared request, and yield the chunks of the response as they come."""
        return self._send_or_hand_over(body, stream=True)

    def room_for_messages(self, request: Json) -> int | None:
        """If the server would cut this request silently: how many tokens its messages may take."""
        if not self._may_be_cut(request):
            return None
        with on_behalf_of(lambda: self._earlier_forms(self.prepare(request))):
            return context_window.room_for_messages(request, self._window())

    def _adapted(self, original: Json) -> Json:
        body = adapt.apply_rules(original, self.endpoint.provider)
        return adapt.rewrite(body, self.endpoint, self._api_for(body), self.strict)

    def _api_for(self, body: Json) -> str:
        return self.api or self.endpoint.api or adapt.api_for(body, self.endpoint.provider)

    def _earlier_forms(self, body: Json, **fields: Any) -> list[Json]:
        """The request as it was given, and after the provider's rules if no option adds to them."""
        if isinstance(body, Adapted) and self._adapted(body.original) == body:  # not edited since
            body = body.original
        if self.api or self.endpoint.api or self.strict or self.context_window:
            return [body | fields]
        return [body | fields, adapt.apply_rules(body, self.endpoint.provider) | fields]

    def _may_be_cut(self, request: Json) -> bool:
        return bool(self.context_window) or context_window.ollama_may_cut(request, self.endpoint)

    def _window(self) -> float:
        return self.context_window or context_window.ask_ollama(self.client, self.endpoint)

    def _send_or_hand_over(self, body: Json, stream: bool) -> Generator[Json]:
        """A tuned model says when a request is beyond it. Then its partner gets the request."""
        with closing(self._send(body, stream)) as replies:
            for reply in replies:
                if "hand_over" in reply and self.partner is None and self.endpoint.built_in:
                    self.partner = Model("local")
                if "hand_over" not in reply or not (partner := self.partner):
                    yield reply
                    continue
                note = f"{self.label} left a step to {partner.label}: {reply['hand_over']}."
                request = without(body, "model", "stream", "stream_options", *self.options)
                request = partner.prepare(request | {"stream": True} if stream else request)
                with closing(partner._send_or_hand_over(request, stream)) as others:
                    for other in others:
                        yield other | {NOTE: f"{note} {other.get(NOTE, '')}".strip()}

    def _send(self, prepared: Json, stream: bool) -> Generator[Json]:
        """Yield the response, or its chunks."""
        from skillkit.ask.client import post, read_replies

        body = prepared | {"stream": True} if stream else without(prepared, "stream")
        endpoint, has_images = self.endpoint, images.any_in(body)
        if has_images and endpoint.provider.images_in == "none":
            yield from self._send_without("images", images.left_out(body), "takes text only")
            return
        if self._api_for(body) == "responses":
            route, sent = "responses", responses.request_from_chat(body, endpoint.identity)
        else:
            route, sent = "chat/completions", images.placed(body, endpoint.provider)
        with ExitStack() as stack:
            with on_behalf_of(partial(self._earlier_forms, prepared, stream=stream)):
                if self._may_be_cut(body):
                    given = bool(self.context_window)
                    context_window.refuse_overflow(body, self._window(), endpoint, given)
                response = stack.enter_context(post(self.client, endpoint, route, sent))
            why = f"refused the request (HTTP {response.status_code})"
            # Reasoning that was encrypted for another account can't be read by this one.
            if failures.blames_reasoning(response) and responses.without_reasoning(body) != body:
                yield from self._send_without("reasoning", responses.without_reasoning(body), why)
            # Few servers say whether a model takes images, so the only way to know is to try.
            elif has_images and failures.blames_request(response):
                yield from self._send_without("images", images.left_out(body), why)
            else:
                yield from read_replies(response, sent, endpoint)

    def _send_without(self, what: str, body: Json, why: str) -> Iterator[Json]:
        note = f"{self.label} {why}, so it was asked without the {what}."
        with closing(self._send(body, "stream" in body)) as replies:
            yield from (reply | {NOTE: note} for reply in replies)

    def __getstate__(self) -> Json:
        return {key: value for key, value in vars(self).items() if key != "client"}

    def __repr__(self) -> str:
        return f"Model({self.label!r})"
