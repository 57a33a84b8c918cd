"""A skill that is a request to a web service. The model fills in values, and nothing else."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, urlencode, urlsplit

import httpx2

from skillkit.define.options import TIME_LIMIT
from skillkit.env import proxy_for, setting
from skillkit.errors import CallError, DefinitionError
from skillkit.providers import KEY_HOSTS
from skillkit.record import Json
from skillkit.redact import add_secret, is_secret_name
from skillkit.serialize import Image

MAX_RESPONSE_BYTES = 5 * 2**20
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # what models take
VARIABLE = re.compile(r"\$\{(\w+)\}")
PLACEHOLDER = re.compile(r'(?<!\$)\{([^{}"]+)\}')
EITHER = re.compile(f"{VARIABLE.pattern}|{PLACEHOLDER.pattern}")
# The start (a host, or a variable that holds a URL), the path and the query.
URL = re.compile(r"(https?://(?:\$\{\w+\}|[^/?#{}@\\\s])+|\$\{\w+\})((?:/[^?#]*)?)(?:\?([^#]*))?")
Pairs = list[tuple[str, str]]


class Variables:
    """The ${VARIABLES} of one request, read from the environment or from .env."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.secrets: dict[str, str] = {}

    def read(self, name: str, secret: bool = True) -> str:
        if not (value := setting(name)):
            raise failure(f"The variable {name} is not set, in the environment or in .env.")
        self.names.append(name)
        if secret:
            self.secrets[name] = value
            add_secret(value)
        return value

    def fill(self, template: str, secret: bool = True) -> str:
        return VARIABLE.sub(lambda match: self.read(match[1], secret), template)

    def check_host(self, url: str) -> None:
        """A file may come from a stranger, so it can't send a model provider's key elsewhere."""
        for name in self.names:
            hosts = KEY_HOSTS.get(name.upper())
            if hosts is not None and not any(url.startswith(f"https://{h}/") for h in hosts):
                raise failure(
                    f"{name} is a model provider's key, and goes to that provider alone. If this "
                    "service should get it, copy it to a variable of another name."
                )

    def hide(self, value: Any, shortest: int = 1) -> Any:
        """The value with each secret replaced by its name, since a service may repeat one."""
        if isinstance(value, dict) and self.secrets:
            return {self.hide(k, shortest): self.hide(v, shortest) for k, v in value.items()}
        if isinstance(value, list) and self.secrets:
            return [self.hide(item, shortest) for item in value]
        for name, secret in sorted(self.secrets.items(), key=lambda pair: -len(pair[1])):
            if len(secret) >= shortest and isinstance(value, str):
                for spelling in (secret, json.dumps(secret)[1:-1], quote(secret, safe="")):
                    value = value.replace(spelling, f"<{name}>")
                value = value.replace(quote_plus(secret), f"<{name}>")
        return value


class Service:
    """The request that a definition's `http` section describes."""

    def __init__(self, name: str, http: Any, schema: Json) -> None:
        if not isinstance(http, dict) or http.keys() - {"method", "url", "headers", "query"}:
            raise DefinitionError(
                f"{name}: http has a url, and may have method, headers and query."
            )
        self.method = str(http.get("method", "GET")).upper()
        if self.method not in METHODS:
            raise DefinitionError(f"{name}: http.method must be one of {', '.join(METHODS)}.")
        if not (url := URL.fullmatch(str(http.get("url")).strip())):
            raise DefinitionError(
                f"{name}: http.url must look like https://host/path/{{parameter}} or "
                "${BASE_URL}/path. A parameter can't be in the host; a password goes in headers."
            )
        headers, query = http.get("headers") or {}, http.get("query") or {}
        if not isinstance(headers, dict) or not isinstance(query, dict):
            raise DefinitionError(f"{name}: http.headers and http.query must be objects.")
        self.start, self.path = url[1], url[2]
        self.headers = [(str(key), as_text(value)) for key, value in headers.items()]
        self.query = [*parse_qsl(url[3] or "", keep_blank_values=True), *_pairs(query)]
        note_secrets("", self.query + self.headers)
        self.kind = "read" if self.method == "GET" else "write"
        parts = schema.get("properties", {})
        self.defaults = {k: p["default"] for k, p in parts.items() if "default" in _as_dict(p)}
        templates = [self.path, *(text for _, text in self.query + self.headers)]
        self.placed = {name for text in templates for name in PLACEHOLDER.findall(text)}
        always_there = {*schema.get("required", ()), *self.defaults}
        if unfilled := {*PLACEHOLDER.findall(self.path)} - always_there | self.placed - {*parts}:
            raise DefinitionError(
                f"{name}: http needs {min(unfilled)!r}, so make that a required parameter."
            )

    def __call__(self, /, **values: Any) -> Any:
        variables, known = Variables(), self.defaults | values

        def fill(template: str, spell: Any) -> str:
            # In one pass, so that a value can't name a variable.
            return EITHER.sub(
                lambda m: variables.read(m[1]) if m[1] else spell(m[2], known.get(m[2])), template
            )

        def filled(pairs: Pairs, spell: Any) -> Pairs:
            return [
                (key, fill(template, spell))
                for key, template in pairs
                if all(known.get(name) is not None for name in PLACEHOLDER.findall(template))
            ]

        # A whole URL, such as a webhook's, is a secret. The address of a service is not.
        url = variables.fill(self.start, secret=not self.path)
        url = url.rstrip("/") + fill(self.path, path_segment) if self.path else url
        query = filled(self.query, lambda _, value: as_text(value))
        headers = dict(filled(self.headers, header_value))
        rest = {key: value for key, value in values.items() if key not in self.placed}
        if fixed := rest.keys() & dict(self.query).keys():
            raise CallError(f"{min(fixed)} is fixed and can't be given.", check="arguments")
        if self.method in ("GET", "DELETE"):
            return send(self.method, url, query + _pairs(rest), variables, headers=headers)
        return send(self.method, url, query, variables, headers=headers, json=rest)


def send(method: str, url: str, query: Pairs, variables: Variables, **request: Any) -> Any:
    """Make one request, and return what the service said. Raises a CallError if it failed."""
    url += ("&" if "?" in url else "?") + urlencode(query) if query else ""
    variables.check_host(url)
    response, body = download(method, url, MAX_RESPONSE_BYTES, variables, **request)
    result, status = _read_body(response, body), response.status_code
    if status < 300:
        return variables.hide(result, shortest=8)  # a short value, such as a region, may belong
    said = " ".join(as_text(variables.hide(result or "")).split())[:300]
    said = "It is a redirect, and none is followed." if status < 400 else said
    raise failure(
        f"{variables.hide(_origin(url))} answered {status}. {said}".strip(),
        transient=status in (408, 429) or status >= 500,
        maybe_done=True,
        ended=status < 500,  # a gateway may give up while the service behind it goes on
    )


def download(
    method: str, url: str, limit: int, variables: Variables, **request: Any
) -> tuple[httpx2.Response, bytes]:
    """A response and its body, within a limit of bytes and the time limit of the skill."""
    body, seconds = bytearray(), TIME_LIMIT.get()
    deadline = time.monotonic() + seconds
    # Each request has its own client, so that one caller's cookies never reach another's request.
    with (
        _network_errors(url, variables),
        httpx2.stream(method, url, timeout=seconds, **client_options(url), **request) as response,
    ):
        for piece in response.iter_bytes():
            body += piece
            if len(body) > limit:
                message = f"{_origin(url)} sent more than {limit >> 20} MB."
                raise failure(variables.hide(message), maybe_done=True)
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("")
    return response, bytes(body)


def note_secrets(url: str, pairs: Iterable[tuple[str, Any]]) -> None:
    """Hide from now on each secret that is written out in the URL's query or in these pairs."""
    for name, value in (*parse_qsl(url.partition("?")[2]), *pairs):
        if is_secret_name(name) and not EITHER.search(text := as_text(value)):
            add_secret(text.rpartition(" ")[2])  # without "Bearer"


def client_options(url: str) -> Json:
    return {"verify": _certificates(), "proxy": proxy_for(url), "trust_env": False}


@cache
def _certificates() -> Any:
    return httpx2.create_ssl_context()  # slow, so it is done once


@contextmanager
def _network_errors(url: str, variables: Variables) -> Iterator[None]:
    """Only the kind of error is told, since its text may quote a header or the URL."""
    try:
        yield
    except (httpx2.LocalProtocolError, httpx2.UnsupportedProtocol, httpx2.InvalidURL, ValueError):
        raise failure("The URL or a header can't be sent as it is.") from None
    except httpx2.HTTPError as error:
        message = f"No answer from {variables.hide(_origin(url))} ({type(error).__name__})."
        connected = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
        raise failure(message, transient=True, maybe_done=connected) from None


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
        with suppress(ValueError, ArithmeticError, RecursionError):
            return json.loads(text, parse_float=_exact_number, object_pairs_hook=_whole_object)
    return text or None


def _exact_number(text: str) -> float | Decimal:
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)


def _whole_object(pairs: list[tuple[str, Any]]) -> Json:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError  # a key is there twice, so only the text has all that was said
    return found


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


def _pairs(values: Json) -> Pairs:
    lists = {key: value if isinstance(value, list) else [value] for key, value in values.items()}
    return [(key, as_text(v)) for key, items in lists.items() for v in items if v is not None]


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def _as_dict(schema: Any) -> Json:
    return schema if isinstance(schema, dict) else {}
