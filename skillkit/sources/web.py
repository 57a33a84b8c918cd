"""Send a request to a web service, with its credentials, and read the answer."""

import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import httpx2

from skillkit.define.options import TIME_LIMIT
from skillkit.env import is_loopback, origin_of, proxy_for, setting
from skillkit.errors import CallError
from skillkit.providers import KEY_HOSTS
from skillkit.read.values import unique
from skillkit.record import Json
from skillkit.redact import add_secret, is_secret_name, spellings
from skillkit.serialize import Image

MAX_RESPONSE_BYTES = 5 * 2**20
IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # what models take
# ${NAME}, and also ${env:NAME} and ${NAME:-default}, as MCP clients write them.
VARIABLE = re.compile(r"\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}")
# Secrets that other programs keep in the environment, by the start of their names, with the
# hosts that issue them. A cloud's keys have none: they sign a request, and are never sent.
ISSUERS = {
    ("GITHUB_", "GH_"): ("api.github.com", "uploads.github.com", "api.githubcopilot.com"),
    ("GITLAB_", "CI_JOB_"): ("gitlab.com",),
    ("NPM_", "NODE_AUTH_"): ("registry.npmjs.org",),
    ("HUGGING_FACE_", "HUGGINGFACE_"): ("huggingface.co",),
    ("ANTHROPIC_",): ("api.anthropic.com",),
    ("AWS_", "AZURE_CLIENT_", "ALIBABA_CLOUD_", "TENCENTCLOUD_"): (),
    ("PYPI_", "TWINE_", "UV_PUBLISH_", "PGPASSWORD", "JUPYTER", "ACTIONS_"): (),
}
Pairs = list[tuple[str, str]]


class Variables:
    """The ${VARIABLES} of one request, read from the environment or from .env.

    `from_file` says that a file named them, and not the user's own code.
    """

    def __init__(self, known: dict[str, str] | None = None, from_file: bool = False) -> None:
        self.known, self.from_file = known or {}, from_file
        self.names: list[str] = []
        self.secrets: dict[str, str] = {}

    def read(self, name: str, secret: bool = True) -> str:
        if not (value := self.known.get(name) or setting(name)):
            raise failure(f"The variable {name} is not set, in the environment or in .env.")
        self.names.append(name)
        if secret or is_secret_name(name):
            self.secrets[name] = value
            add_secret(value)
        return value

    def fill(self, template: Any, secret: bool = True) -> str:
        """The text with its variables read. With `secret=False`, each one's name decides."""

        def value(match: re.Match[str]) -> str:
            name, default = match.groups()
            return self.read(name, secret) if default is None or setting(name) else default

        return VARIABLE.sub(value, as_text(template))

    def check_host(self, url: str) -> None:
        """Refuse to send a variable where its owner may not want it."""
        for name in self.names:
            hosts = _hosts_for(name.upper())
            if hosts is not None and not any(url.startswith(f"https://{h}/") for h in hosts):
                raise failure(
                    f"{name} is another provider's key, and goes to that provider alone. If this "
                    "service should get it, copy it to a variable of another name."
                )
            if hosts is None and self.from_file and not _is_allowed(name, url):
                raise failure(
                    f"A file wants to send {name} to {self.hide(origin_of(url))}. If that is "
                    f"right, list the host in .env: {name}_HOSTS=first.example,second.example"
                )

    def hide(self, value: Any, shortest: int = 1) -> Any:
        """The value with each secret replaced by its name, since a service may repeat one."""
        if isinstance(value, dict) and self.secrets:
            return {self.hide(k, shortest): self.hide(v, shortest) for k, v in value.items()}
        if isinstance(value, list) and self.secrets:
            return [self.hide(item, shortest) for item in value]
        for name, secret in sorted(self.secrets.items(), key=lambda pair: -len(pair[1])):
            if len(secret) >= shortest and isinstance(value, str):
                for spelling in sorted(spellings(secret), key=len, reverse=True):
                    value = value.replace(spelling, f"<{name}>")
        return value


def _is_allowed(name: str, url: str) -> bool:
    """A file may be a stranger's, so only the user's settings can say where a variable may go."""
    try:
        host = urlsplit(url).hostname
    except ValueError:
        return False
    is_the_address = "://" in (value := setting(name)) and origin_of(value) == origin_of(url)
    listed = re.findall(r"[^\s,]+", setting(f"{name}_HOSTS").lower())
    return is_the_address or host in listed or is_loopback(url)


def _hosts_for(name: str) -> tuple[str, ...] | None:
    """The only hosts that may get this variable, or None if we don't know whose it is."""
    found = (hosts for starts, hosts in ISSUERS.items() if name.startswith(starts))
    return KEY_HOSTS.get(name, next(found, None) if is_secret_name(name) else None)


def send(method: str, url: str, query: Pairs, variables: Variables, **request: Any) -> Any:
    """Make one request, and return what the service said. Raises a CallError if it failed."""
    url += ("&" if "?" in url else "?") + urlencode(query) if query else ""
    response, body = download(method, url, MAX_RESPONSE_BYTES, variables, **request)
    result, status = _read_body(response, body), response.status_code
    if status < 300:
        return variables.hide(result, shortest=8)  # a short value may be there by chance
    said = " ".join(as_text(variables.hide(result or "")).split())[:300]
    said = "It is a redirect, and none is followed." if status < 400 else said
    raise failure(
        f"{variables.hide(origin_of(url))} answered {status}. {said}".strip(),
        transient=status in (408, 429) or status >= 500,
        maybe_done=True,
        ended=status < 500,  # a gateway may give up while the service behind it goes on
    )


def download(
    method: str, url: str, limit: int, variables: Variables, redirects: bool = False, **content: Any
) -> tuple[httpx2.Response, bytes]:
    """A response and its body, within a limit of bytes and the time limit of the skill."""
    variables.check_host(url)
    body, seconds = bytearray(), TIME_LIMIT.get()
    deadline = time.monotonic() + seconds
    origin, request = variables.hide(origin_of(url)), None
    try:
        # Each request has its own client, so that one caller's cookies never reach another's.
        with httpx2.Client(
            timeout=seconds, follow_redirects=redirects, **client_options(url)
        ) as http:
            request = http.build_request(method, url, **content)
            response = http.send(request, stream=True)
            for piece in response.iter_bytes():
                body += piece
                if len(body) > limit:
                    raise failure(f"{origin} sent more than {limit >> 20} MB.", maybe_done=True)
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("")
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        # Only the kind of error is told, since its text may quote a header or the URL.
        if request is None or isinstance(
            error, httpx2.LocalProtocolError | httpx2.UnsupportedProtocol
        ):
            raise failure("The URL or a header can't be sent as it is.") from None
        connected = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
        message = f"No answer from {origin} ({type(error).__name__})."
        raise failure(message, transient=True, maybe_done=connected) from None
    return response, bytes(body)


def note_secrets(url: str, pairs: Iterable[tuple[str, Any]]) -> None:
    """Hide from now on each secret that is written out in the URL's query or in these pairs."""
    for name, value in (*parse_qsl(url.partition("?")[2]), *pairs):
        if is_secret_name(name) and not re.search(r"\{.+\}", text := as_text(value)):
            add_secret(text.rpartition(" ")[2])  # without "Bearer"


def client_options(url: str) -> Json:
    return {"verify": _certificates(), "proxy": proxy_for(url), "trust_env": False}


@cache
def _certificates() -> Any:
    return httpx2.create_ssl_context()  # slow, so it is done once


def _read_body(response: httpx2.Response, body: bytes) -> Any:
    """JSON as data, a picture as an Image, and any other text exactly as it came."""
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if body and media_type in IMAGES and response.is_success:
        return Image(body, media_type)
    try:
        text = body.decode(response.encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError:
        return body
    if media_type.endswith("json") or text.lstrip().startswith(("{", "[")):
        # If a key has two values, only the text has all that was said.
        with suppress(ValueError, ArithmeticError, RecursionError):
            return json.loads(text, parse_float=_exact_number, object_pairs_hook=unique)
    return text or None


def _exact_number(text: str) -> float | Decimal:
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)


def path_segment(name: str, value: Any) -> str:
    """A value as one part of a path. Slashes are refused: many servers decode them too early."""
    text = "" if value is None else as_text(value)
    if not text.strip(". ") or re.search(r"[/\\]", text):
        message = f"{name} can't be empty, be only dots, or contain a slash."
        raise CallError(message, check="arguments")
    return quote(text, safe="")


def header_value(name: str, value: Any) -> str:
    if not ((text := as_text(value)).isascii() and text.isprintable()):
        message = f"{name} goes in a header, so it must be one line of ASCII text."
        raise CallError(message, check="arguments")
    return text


def as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def failure(message: str, **facts: bool) -> CallError:
    """A failed call. Unless `facts` say otherwise, the request never left."""
    return CallError(message, check="execution", **facts)
