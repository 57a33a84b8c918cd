"""Work out where a model's requests go, and which key may go with them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from skillkit.ask import settings
from skillkit.ask.providers import PROVIDERS, Provider, preset_named
from skillkit.errors import DefinitionError

NOWHERE = "http://in-process.invalid/v1"  # for requests that never reach a network
MODEL, BASE_URL, API_KEY = "SKILLKIT_MODEL", "SKILLKIT_BASE_URL", "SKILLKIT_API_KEY"
PLAIN, BUILT_IN = Provider(), Provider(stream_usage=True)


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str = field(default=NOWHERE, repr=False)
    preset: str = ""
    built_in: bool = False
    key: str = field(default="", repr=False)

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
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def hosted(self) -> bool:
        return bool(_owner(self.url))


def hide_key(text: str, key: str) -> str:
    placeholder = len(key) < 6 or (key.isalpha() and len(key) < 12)  # may be a word of the text
    return text if placeholder else text.replace(key, "[key]")


def read_settings() -> dict[str, str]:
    """The environment wins over .env, and a key in .env stays with the endpoint named there."""
    file, environment = settings.from_file(), settings.from_environment()
    theirs, ours = _named_url(file), _named_url(environment)
    if theirs and ours and theirs != ours and file.get(MODEL) != environment.get(MODEL, ""):
        file.pop(BASE_URL, None)
    if theirs and theirs != _named_url(file | environment):
        file.pop(API_KEY, None)
    return file | environment


def resolve(
    name: str | None, url: str | None, key: str | None, preset: str, values: Mapping[str, str]
) -> Endpoint:
    """Combine what Model() was given with the settings in `values`."""
    name = (name or values.get(MODEL, "")).strip()
    if not name.isprintable() or "\ufffd" in name:
        raise DefinitionError(f"Can't read the model {name!r}. Write .env in UTF-8, and / for \\.")
    if not url and _is_built_in(name or ("" if BASE_URL in values else "local")):
        return Endpoint(name or "local", built_in=True)
    prefix, _, rest = name.partition(":")
    if not url and (name == values.get(MODEL) or not preset_named(prefix)):
        url = values.get(BASE_URL)
    if not url and not preset and (preset := preset_named(prefix)):
        name = rest.strip()
    if not url and not preset:
        raise DefinitionError(_how_to_spell(name))
    url = _clean_url(url or PROVIDERS[preset].urls[0])
    if _owner(url) and _owner(url) == preset_named(prefix):  # a preset in another of its regions
        name = rest.strip()
    endpoint = Endpoint(name, url, preset or _owner(url))
    if not (name := name or endpoint.provider.model):
        example = f"{preset}:NAME" if preset else "NAME"
        raise DefinitionError(f'Name the model too: Model("{example}") or {MODEL}={example}.')
    return replace(endpoint, name=name, key=_clean_key(key or _key_for(url, values)))


def from_identity(identity: str, values: Mapping[str, str]) -> Endpoint:
    """The model that a recording names."""
    kind, _, name = identity.partition(":")
    if kind == "server":
        return resolve(name, values.get(BASE_URL, NOWHERE), None, "", values)
    configured = resolve(None, None, None, "", values) if MODEL in values else None
    if configured and configured.identity == identity:
        return configured
    return resolve(identity, None, None, "", values)


def _key_for(url: str, values: Mapping[str, str]) -> str:
    """SKILLKIT_API_KEY is for the endpoint in the settings; a provider's key is for its own."""
    names = [API_KEY] if url == _named_url(values) else []
    names += PROVIDERS.get(_owner(url), PLAIN).keys
    return next((values[name] for name in names if name in values), "")


def _named_url(values: Mapping[str, str]) -> str:
    name = values.get(MODEL, "")
    if _is_built_in(name):
        return NOWHERE
    preset = preset_named(name.partition(":")[0])
    return _trim(values.get(BASE_URL) or (PROVIDERS[preset].urls[0] if preset else ""))


def _owner(url: str) -> str:
    """The hosted provider that this URL belongs to, or ""."""
    return _HOSTS.get("/".join(url.lower().split("/")[:3]), "")


_HOSTS = {
    "/".join(url.split("/")[:3]): preset
    for preset, provider in PROVIDERS.items()
    for url in provider.urls
    if provider.keys
}


def _is_built_in(name: str) -> bool:
    return name.partition(":")[0] == "local"


def _trim(url: str) -> str:
    return url.strip().rstrip("/").removesuffix("/chat/completions")


def _clean_url(url: str) -> str:
    try:
        parts = urlsplit(url := _trim(url))
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # The URL is not quoted back, as it may hold a password or be a key in the wrong place.
    if not usable or " " in url or not url.isprintable():
        raise DefinitionError("The base URL must look like http://localhost:8080/v1.")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise DefinitionError("The base URL can't hold a password, ? or #. Give the key by itself.")
    return url


def _clean_key(key: str) -> str:
    key = key.strip()
    if not key.isascii() or not key.isprintable():
        raise DefinitionError(
            "The key has a character that no key has, such as a curly quote. Paste it again."
        )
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
