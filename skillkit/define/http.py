"""A skill that is a request to a web service, described by a definition's `http` section."""

import json
import os
import re
import time
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, urlencode

from skillkit.errors import CallError, DefinitionError
from skillkit.record import Json

MAX_RESPONSE_BYTES = 5 * 2**20
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
URL = re.compile(r"(https?://[^/?#{}@\\\s]+)((?:/[^?#]*)?)(?:\?([^#]*))?")
PLACEHOLDER = re.compile(r"(?<!\$)\{([^{}]+)\}")
VARIABLE = re.compile(r"\$\{(\w+)\}")
EITHER = re.compile(f"{VARIABLE.pattern}|{PLACEHOLDER.pattern}")
LOOPBACK = re.compile(r"https?://(localhost|127(\.\d+){3}|\[::1\])(:\d+)?")


class Service:
    """The definition fixes the host, the path and the headers. The model only fills in values."""

    def __init__(self, name: str, http: Any, schema: Json) -> None:
        if not isinstance(http, dict) or http.keys() - {"method", "url", "headers", "query"}:
            raise DefinitionError(
                f"{name}: http has a url, and may have method, headers and query."
            )
        self.method = str(http.get("method", "GET")).upper()
        if self.method not in METHODS:
            raise DefinitionError(f"{name}: http.method must be one of {', '.join(METHODS)}.")
        if not (url := URL.fullmatch(str(http.get("url")).strip())) or "${" in url[2]:
            raise DefinitionError(
                f"{name}: http.url must look like https://host/path/{{parameter}}. The host is "
                "written out, and a password or ${VARIABLE} goes in headers or query."
            )
        headers, query = http.get("headers") or {}, http.get("query") or {}
        if not isinstance(headers, dict) or not isinstance(query, dict):
            raise DefinitionError(f"{name}: http.headers and http.query must be objects.")
        self.origin, self.path = url[1], url[2]
        self.headers = {key: _as_text(value) for key, value in headers.items()}
        self.query = [*parse_qsl(url[3] or "", keep_blank_values=True), *_pairs(query)]
        self.kind, self.timeout = "read" if self.method == "GET" else "write", 15.0
        properties = schema["properties"]
        self.defaults = {
            key: part["default"]
            for key, part in properties.items()
            if isinstance(part, dict) and "default" in part
        }
        self.placed = set(PLACEHOLDER.findall(" ".join([self.path, *(v for _, v in self.query)])))
        always_there = {*schema.get("required", ()), *self.defaults}
        unfilled = {*PLACEHOLDER.findall(self.path)} - always_there | self.placed - {*properties}
        if unfilled:
            raise DefinitionError(
                f"{name}: http.url needs {min(unfilled)!r}, so make that a required parameter."
            )

    def __call__(self, /, **values: Any) -> Any:
        secrets = self._secrets()
        request = self._request(values, secrets)
        status, text = self._send(request)
        with suppress(ValueError, RecursionError):  # one spelling, in which a secret can be found
            text = json.dumps(json.loads(text), ensure_ascii=False)
        if 300 <= status < 400:
            raise _failure(f"{self.origin} answered {status}, a redirect. None is followed.")
        if status >= 400:
            said = " ".join(_hide(text, secrets).split())[:300]
            transient = status in (408, 429) or status >= 500
            raise _failure(f"{self.origin} answered {status}. {said}".strip(), transient)
        # A short value, such as a region, may well belong in a result.
        text = _hide(text, {name: value for name, value in secrets.items() if len(value) >= 8})
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        return text or None

    def _secrets(self) -> dict[str, str]:
        templates = " ".join([*self.headers.values(), *(value for _, value in self.query)])
        secrets = {name: _setting(name) for name in VARIABLE.findall(templates)}
        for name, value in secrets.items():
            if not value:
                raise _failure(f"The variable {name} is not set, in the environment or in .env.")
        return secrets

    def _request(self, values: Json, secrets: dict[str, str]) -> Json:
        known = self.defaults | values

        def filling(match: re.Match[str]) -> str:
            return secrets[match[1]] if match[1] else _as_text(known[match[2]])

        path = PLACEHOLDER.sub(lambda match: _segment(match[1], known.get(match[1])), self.path)
        query = [
            (key, EITHER.sub(filling, template))  # one pass: a value can't name a variable
            for key, template in self.query
            if all(known.get(name) is not None for name in PLACEHOLDER.findall(template))
        ]
        rest = {key: value for key, value in values.items() if key not in self.placed}
        if fixed := rest.keys() & dict(self.query).keys():
            raise CallError(f"{min(fixed)} is fixed and can't be given.", check="arguments")
        has_body = self.method not in ("GET", "DELETE")
        query += [] if has_body else _pairs(rest)
        return {
            "url": self.origin + path + (f"?{urlencode(query)}" if query else ""),
            "headers": {key: VARIABLE.sub(filling, text) for key, text in self.headers.items()},
            "json": rest if has_body else None,
        }

    def _send(self, request: Json) -> tuple[int, str]:
        import httpx2

        body, deadline = bytearray(), time.monotonic() + self.timeout
        try:
            # A client of its own, so that one caller's cookies never reach another's request.
            with httpx2.stream(
                self.method,
                **request,
                timeout=self.timeout,
                verify=_certificates(),
                follow_redirects=False,
                trust_env=not LOOPBACK.fullmatch(self.origin),  # no proxy for this computer
            ) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > MAX_RESPONSE_BYTES:
                        limit = f"{MAX_RESPONSE_BYTES >> 20} MB"
                        check = "execution" if self.kind == "read" else "outcome unknown"
                        raise CallError(f"{self.origin} sent more than {limit}.", check=check)
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("")
                return response.status_code, body.decode(response.encoding or "utf-8", "replace")
        # Only the kind of error is told: its text may quote a header or the URL.
        except (httpx2.LocalProtocolError, httpx2.InvalidURL, UnicodeError) as error:
            kind = type(error).__name__
            raise _failure(f"The URL or a header can't be sent as it is ({kind}).") from None
        except httpx2.HTTPError as error:
            raise _failure(
                f"No answer from {self.origin} ({type(error).__name__}).", True
            ) from None


def _segment(name: str, value: Any) -> str:
    """A value as one part of a path. Slashes are refused: many servers decode them too early."""
    text = "" if value is None else _as_text(value)
    if not text.strip(". ") or re.search(r"[/\\]", text):
        message = f"{name} can't be empty, be only dots, or contain a slash."
        raise CallError(message, check="arguments")
    return quote(text, safe="")


def _pairs(values: Json) -> list[tuple[str, str]]:
    lists = {key: value if isinstance(value, list) else [value] for key, value in values.items()}
    return [(key, _as_text(v)) for key, items in lists.items() for v in items if v is not None]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _hide(text: str, secrets: dict[str, str]) -> str:
    for name, secret in sorted(secrets.items(), key=lambda pair: -len(pair[1])):
        for spelling in (secret, json.dumps(secret)[1:-1], quote(secret), quote_plus(secret)):
            text = text.replace(spelling, f"<{name}>")
    return text


def _failure(message: str, transient: bool = False) -> CallError:
    return CallError(message, check="execution", transient=transient)


def _setting(name: str) -> str:
    """A variable from the environment, or else from the nearest .env file."""
    if value := os.environ.get(name):
        return value.strip()
    from dotenv import dotenv_values, find_dotenv

    try:
        saved = dotenv_values(find_dotenv(usecwd=True), encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise _failure(".env is not UTF-8 text. Save it again as UTF-8.") from None
    return (saved.get(name) or "").strip()


@cache
def _certificates() -> Any:
    import httpx2

    return httpx2.create_ssl_context()
