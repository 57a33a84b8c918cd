"""Work out where a model's requests go, and which key may go with them."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from skillkit.env import MODEL_SETTING, origin_of, read_env_file
from skillkit.errors import DefinitionError
from skillkit.providers import PROVIDERS, Provider, preset_named
from skillkit.recording import file as recording
from skillkit.redact import add_secret

Settings = Mapping[str, str]
NOWHERE = "http://in-process.invalid/v1"  # for requests that never reach a network
MODEL, BASE_URL, API_KEY = "SKILLKIT_MODEL", "SKILLKIT_BASE_URL", "SKILLKIT_API_KEY"
PLAIN, BUILT_IN = Provider(), Provider(stream_usage=True, images_in="none")
SECRET_IN_QUERY = re.compile(r"(^|&)[^=&]*(key|token|secret|password|sig|auth|code)", re.I)


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str = field(default=NOWHERE, repr=False)
    preset: str = ""
    built_in: bool = False
    key: str = field(default="", repr=False)
    query: str = field(default="", repr=False)  # such as Azure's api-version=...
    api: str = ""  # "responses" if the URL was given with that route
    recording_first: bool = False  # another model's recorded reply may answer in its place

    @property
    def provider(self) -> Provider:
        return BUILT_IN if self.built_in else PROVIDERS.get(self.preset, PLAIN)

    @property
    def label(self) -> str:
        return f"{self.preset}:{self.name}" if self.preset else self.name

    @property
    def identity(self) -> str:
        """What a recording calls this model. It has no URL, which may change or hold a secret."""
        return self.label if self.preset or self.built_in else f"server:{self.name}"

    @property
    def revision(self) -> str:
        """The version of the built-in model. That of any other is unknown."""
        if not self.built_in:
            return ""
        from skillkit import local  # an optional extra

        return local.REVISION

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def hosted(self) -> bool:
        return bool(_owner(self.url))

    def hide_keys(self, text: str) -> str:
        """The text without this endpoint's key, or any other in the settings."""
        others = [value for name, value in read_settings().items() if name.endswith("_API_KEY")]
        for key in self.key, *others:
            is_placeholder = len(key) < 6 or (key.isalpha() and len(key) < 12)  # such as "none"
            text = text if is_placeholder else text.replace(key, "[key]")
        return text


def from_file() -> dict[str, str]:
    return {name: value for name, value in read_env_file().items() if MODEL_SETTING.fullmatch(name)}


def from_environment() -> dict[str, str]:
    names = filter(MODEL_SETTING.fullmatch, os.environ)
    return {name: value for name in names if (value := os.environ[name].strip())}


def read_settings() -> dict[str, str]:
    """The environment wins over .env, and a key in .env stays with the endpoint named there."""
    file, environment = from_file(), from_environment()
    file_url, other_url = _named_url(file), _named_url(environment)
    is_another_model = file.get(MODEL) != environment.get(MODEL, "")
    if file_url and other_url and file_url != other_url and is_another_model:
        file.pop(BASE_URL, None)
    if file_url and file_url != _named_url(file | environment):
        file.pop(API_KEY, None)
    return file | environment


def resolve(
    name: str | None, settings: Settings, url: str = "", key: str = "", preset: str = ""
) -> Endpoint:
    """Combine what Model() was given with the settings."""
    name = (name or settings.get(MODEL, "")).strip()
    if not name.isprintable() or "\ufffd" in name:
        raise DefinitionError(f"Can't read the model {name!r}. Write .env in UTF-8, and / for \\.")
    if not url and _is_built_in(name or ("" if BASE_URL in settings else "local")):
        return Endpoint(name or "local", built_in=True)
    prefix, _, rest = name.partition(":")
    if not url and (name == settings.get(MODEL) or not preset_named(prefix)):
        url = settings.get(BASE_URL, "")
    if not url and not preset and (preset := preset_named(prefix)):
        name = rest.strip()
    if not url and not preset:
        raise DefinitionError(_how_to_spell(name))
    api = "responses" if url.partition("?")[0].rstrip("/ ").endswith("/responses") else ""
    url, query = _checked_url(url or PROVIDERS[preset].urls[0])
    if _owner(url) and _owner(url) == preset_named(prefix):  # a preset in another of its regions
        name = rest.strip()
    endpoint = Endpoint(name, url, preset or _owner(url), query=query, api=api)
    if not (name := name or endpoint.provider.model):
        example = f"{preset}:NAME" if preset else "NAME"
        raise DefinitionError(f'Name the model too: Model("{example}") or {MODEL}={example}.')
    return replace(endpoint, name=name, key=_checked_key(key or _key_for(url, settings)))


class Resolver:
    """Gives a model's endpoint. While a notebook is recorded or checked, the recording decides.

    That is why a notebook passes its check on a machine with other settings, or with none.
    """

    def __init__(self, name: str | None, url: str, key: str, preset: str, offline: bool) -> None:
        self.mode = mode = "off" if offline else recording.mode()
        checking = mode == "only"
        self.is_default = mode in ("only", "record") and not (name or url)
        self.settings = {} if offline or checking else read_settings()
        if offline and not url and not preset_named(preset or str(name).split(":")[0]):
            name, url = name or "scripted", NOWHERE
        if checking and name and (not recording.current or recording.model_called(name)):
            self.settings[BASE_URL] = NOWHERE  # the URL may be in .env, and won't be needed
        self.configured = resolve(name, self.settings, url, key, preset)
        if mode == "first" and not (name or url):
            self.configured = replace(self.configured, recording_first=True)

    @property
    def label(self) -> str:
        """The model's name for people, which also says if another model's replies stand in."""
        endpoint, current = self(), recording.current
        if endpoint.recording_first and current and current.model not in ("", endpoint.identity):
            return f"{endpoint.label} (recorded replies: {current.model})"
        return endpoint.label

    def __call__(self) -> Endpoint:
        endpoint, identity = self.configured, ""
        if self.is_default:
            identity = recording.default_model(endpoint.identity)
        elif self.mode == "only" and endpoint.url == NOWHERE and not endpoint.built_in:
            identity = recording.model_called(endpoint.name)
        if identity in ("", endpoint.identity):
            return endpoint
        if identity.startswith("server:"):
            url = self.settings.get(BASE_URL, NOWHERE)
            return resolve(identity.removeprefix("server:"), self.settings, url)
        return resolve(identity, self.settings)


def _key_for(url: str, settings: Settings) -> str:
    """SKILLKIT_API_KEY is for the endpoint in the settings; a provider's key is for its own."""
    names = [API_KEY] if url == _named_url(settings) else []
    names += PROVIDERS.get(_owner(url), PLAIN).keys
    return next((settings[name] for name in names if name in settings), "")


def _named_url(settings: Settings) -> str:
    name = settings.get(MODEL, "")
    if _is_built_in(name):
        return NOWHERE
    preset = preset_named(name.partition(":")[0])
    return _trim(settings.get(BASE_URL) or (PROVIDERS[preset].urls[0] if preset else ""))


_OWNERS = {
    origin_of(url): name for name, each in PROVIDERS.items() if each.keys for url in each.urls
}


def _owner(url: str) -> str:
    """The hosted provider that this URL belongs to, or ""."""
    return _OWNERS.get(origin_of(url).lower(), "")


def _is_built_in(name: str) -> bool:
    return name.partition(":")[0] == "local"


def _trim(url: str) -> str:
    """People often paste the whole URL of a request."""
    url = url.strip().partition("?")[0].rstrip("/")
    return url.removesuffix("/chat/completions").removesuffix("/responses")


def _checked_url(url: str) -> tuple[str, str]:
    """(base URL, query). An error never quotes the URL, which may hold a password or be a key."""
    try:
        parts = urlsplit(url := url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or " " in url or not url.isprintable():
        raise DefinitionError("The base URL must look like http://localhost:8080/v1.")
    if parts.username or parts.password or "#" in url or SECRET_IN_QUERY.search(parts.query):
        raise DefinitionError(
            "The base URL can't hold a password, key or #. Give the key by itself."
        )
    return _trim(url), parts.query


def _checked_key(key: str) -> str:
    key = key.strip()
    if not key.isascii() or not key.isprintable():
        raise DefinitionError(
            "The key has a character that no key has, such as a curly quote. Paste it again."
        )
    add_secret(key)
    return key


def _how_to_spell(name: str) -> str:
    for preset, provider in PROVIDERS.items():
        if name.lower().startswith(provider.families) and ":" not in name:
            return (
                f'{name!r} names no provider. Write "{preset}:{name}", or "{preset}" for its '
                f"current model ({provider.model}), or give a base URL."
            )
    return (
        f'{name!r} names no provider. Write "local", or "PROVIDER:{name}" with one of '
        f"{', '.join(PROVIDERS)}, or give base_url= ({BASE_URL} in .env)."
    )
