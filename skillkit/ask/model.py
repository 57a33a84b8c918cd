"""A model: an OpenAI-compatible endpoint that takes a request and returns JSON."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skillkit.ask import failures, recordings, rules
from skillkit.ask.endpoint import BASE_URL, NOWHERE, Endpoint, from_identity, read_settings, resolve
from skillkit.ask.providers import PROVIDERS, preset_named
from skillkit.ask.settings import recordings_mode
from skillkit.errors import DefinitionError
from skillkit.record import Json

if TYPE_CHECKING:
    import httpx2
    import openai


class Model:
    """A language model. With no name: SKILLKIT_MODEL, or else the built-in one.

    Args:
        name: "local", "PROVIDER" or "PROVIDER:MODEL". With a base URL it is sent as it is.
        base_url: The address of any OpenAI-compatible server.
        api_key: The key, if it isn't in the settings.
        provider: The preset whose rules the server at `base_url` follows.
        timeout: Seconds to wait for a server that says nothing.
        transport: Answers in place of a server, as in a test. It is never recorded.
        **options: Fields for every request, such as temperature=0.
    """

    def __init__(
        self,
        name: str | None = None,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        provider: str = "",
        timeout: float | None = None,
        transport: "httpx2.BaseTransport | None" = None,
        **options: Any,
    ) -> None:
        if provider and not preset_named(provider):
            raise DefinitionError(f"No provider {provider!r}. Choose from {', '.join(PROVIDERS)}.")
        self.options: Json = options.pop("extra_body", {}) | options
        self.timeout, self.transport = timeout, transport
        self.recordings = "off" if transport else recordings_mode()
        self._settings = {} if transport or self.recordings == "only" else read_settings()
        self._follows_recording = self.recordings in ("only", "record") and not (name or base_url)
        if transport and not base_url and not preset_named(provider or str(name).split(":")[0]):
            name, base_url = name or "scripted", NOWHERE
        if (
            self.recordings == "only"
            and name
            and (not recordings.current or recordings.model_called(name))
        ):
            self._settings[BASE_URL] = NOWHERE  # the URL may be in .env, and won't be needed
        self._endpoint = resolve(name, base_url, api_key, preset_named(provider), self._settings)

    @property
    def endpoint(self) -> Endpoint:
        """When a notebook is checked or recorded, its recording says which model is meant."""
        identity = ""
        if self._follows_recording:
            identity = recordings.usual_model(self._endpoint)
        elif self.recordings == "only" and self._endpoint.url == NOWHERE:
            identity = (
                "" if self._endpoint.built_in else recordings.model_called(self._endpoint.name)
            )
        return from_identity(identity, self._settings) if identity else self._endpoint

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

        return make_client(lambda: self.endpoint, self.recordings, self.timeout, self.transport)

    def prepare(self, request: Json) -> Json:
        """Add the model's name and options to a request, and fit it to the provider's rules."""
        endpoint = self.endpoint
        body = {"model": endpoint.name, **self.options, **request}
        if not body.get("tools"):
            body.pop("parallel_tool_calls", None)  # an error when there are no tools
        return rules.fit(body, endpoint.provider) if endpoint.preset or endpoint.built_in else body

    def room_for_messages(self, request: Json) -> int | None:
        """If the server would cut this request silently: how many tokens its messages may take."""
        return None

    def complete(self, body: Json) -> Json:
        """Send a prepared request, and return the response."""
        with self._post(body, stream=False) as response:
            return self._read(response.content, response.status_code, body, "message")

    def stream(self, body: Json) -> Generator[Json, None, None]:
        """Send a prepared request, and yield the chunks of the response as they come."""
        from skillkit.ask.network import events, is_stream

        with self._post(body | {"stream": True}, stream=True) as response:
            if response.is_success and is_stream(response):
                for data in events(response):
                    yield self._read(data, response.status_code, body, "delta")
            else:  # a failure, or a server that can't stream
                whole = self._read(response.read(), response.status_code, body, "message")
                yield whole | {"choices": [_as_delta(choice) for choice in whole["choices"]]}

    @contextmanager
    def _post(self, body: Json, stream: bool) -> Iterator["httpx2.Response"]:
        from skillkit.ask.client import NETWORK_ERRORS, post

        try:
            with closing(post(self.client, body, stream)) as response:
                yield response
        except NETWORK_ERRORS as error:
            raise failures.unreachable(self.endpoint, error) from None

    def _read(self, text: bytes | str, status: int, body: Json, part: str) -> Json:
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            raise failures.unreadable(self.endpoint, status, text) from None
        if status < 300 and failures.is_reply(data, whole=part == "message"):
            return dict(data)
        if failed_call := failures.failed_call(data, body, part):
            return failed_call
        raise failures.refused(self.endpoint, status, data)

    def __getstate__(self) -> Json:
        return {key: value for key, value in vars(self).items() if key != "client"}

    def __repr__(self) -> str:
        return f"Model({self.label!r})"


def _as_delta(choice: Json) -> Json:
    delta = dict(choice.get("message") or {})
    if calls := delta.get("tool_calls"):
        delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(calls)]
    return {"index": 0, "delta": delta, "finish_reason": choice.get("finish_reason") or "stop"}
