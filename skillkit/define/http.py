"""A definition's `http` section. The model fills in values, and nothing else."""

import re
from typing import Any
from urllib.parse import parse_qsl

from skillkit.define.signature import has_default
from skillkit.errors import CallError, DefinitionError
from skillkit.record import Json
from skillkit.sources import web
from skillkit.sources.web import Pairs, Variables, as_text

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
PLACEHOLDER = re.compile(r'(?<!\$)\{([^{}"]+)\}')
EITHER = re.compile(f"{PLACEHOLDER.pattern}|{web.VARIABLE.pattern}")
# The start (a host, or a variable that holds a URL), the path and the query.
URL = re.compile(r"(https?://(?:\$\{\w+\}|[^/?#{}@\\\s])+|\$\{\w+\})((?:/[^?#]*)?)(?:\?([^#]*))?")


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
        self.start, self.path, self.from_file = url[1], url[2], False
        self.headers = [(str(key), as_text(value)) for key, value in headers.items()]
        self.query = [*parse_qsl(url[3] or "", keep_blank_values=True), *_pairs(query)]
        web.note_secrets("", self.query + self.headers)
        self.kind = "read" if self.method == "GET" else "write"
        parts = schema.get("properties", {})
        self.defaults = {k: p["default"] for k, p in parts.items() if has_default(p)}
        templates = [self.path, *(text for _, text in self.query + self.headers)]
        self.placed = {name for text in templates for name in PLACEHOLDER.findall(text)}
        always_there = {*schema.get("required", ()), *self.defaults}
        if unfilled := {*PLACEHOLDER.findall(self.path)} - always_there | self.placed - {*parts}:
            raise DefinitionError(
                f"{name}: http needs {min(unfilled)!r}, so make that a required parameter."
            )

    def __call__(self, /, **values: Any) -> Any:
        variables, known = Variables(from_file=self.from_file), self.defaults | values

        def fill(template: str, spell: Any) -> str:
            # In one pass, so that a value can't name a variable.
            return EITHER.sub(
                lambda m: spell(m[1], known.get(m[1])) if m[1] else variables.fill(m[0]), template
            )

        def filled(pairs: Pairs, spell: Any) -> Pairs:
            return [
                (key, fill(template, spell))
                for key, template in pairs
                if all(known.get(name) is not None for name in PLACEHOLDER.findall(template))
            ]

        # A whole URL, such as a webhook's, is a secret. The address of a service is not.
        url = variables.fill(self.start, secret=not self.path)
        url = url.rstrip("/") + fill(self.path, web.path_segment) if self.path else url
        query = filled(self.query, lambda _, value: as_text(value))
        headers = dict(filled(self.headers, web.header_value))
        rest = {key: value for key, value in values.items() if key not in self.placed}
        if fixed := rest.keys() & dict(self.query).keys():
            raise CallError(f"{min(fixed)} is fixed and can't be given.", check="arguments")
        if self.method in ("GET", "DELETE"):
            return web.send(self.method, url, query + _pairs(rest), variables, headers=headers)
        return web.send(self.method, url, query, variables, headers=headers, json=rest)


def mark_as_from_file(function: object) -> None:
    """From now on, an HTTP skill sends a variable only to the hosts that the user lists for it."""
    if isinstance(function, Service):
        function.from_file = True


def _pairs(values: Json) -> Pairs:
    lists = {key: value if isinstance(value, list) else [value] for key, value in values.items()}
    return [(key, as_text(v)) for key, items in lists.items() for v in items if v is not None]
