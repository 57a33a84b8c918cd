"""Turn the operations of an OpenAPI 3 document into skills."""

import base64
import json
import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from skillkit.check.validation import Validator
from skillkit.define.collection import MALFORMED, Skills, portable_name, with_name
from skillkit.define.dialects import normalize
from skillkit.define.documents import MAX_SIZE, parse_json, parse_yaml
from skillkit.define.schema import Excerpt, flatten, inline_refs, map_children, resolve, subschemas
from skillkit.define.skill import Skill, skill
from skillkit.env import origin_of
from skillkit.errors import CallError, DefinitionError
from skillkit.record import Json
from skillkit.redact import add_secret
from skillkit.serialize import digest
from skillkit.sources import web
from skillkit.sources.web import Pairs, Variables, as_text, header_value, path_segment

log = logging.getLogger("skillkit")
OPTIONS = ("base_url", "headers", "credentials")
READS = ("get", "head", "options")
METHODS = (*READS, "post", "put", "patch", "delete")
FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
MEDIA_TYPES = (r"application/json|\*/\*", ".*[/+]json", FORM, MULTIPART, "text/.*")  # best first
DELIMITERS = {"form": ",", "simple": ",", "spaceDelimited": " ", "pipeDelimited": "|"}
NOT_FOR_THE_MODEL = re.compile(r"x-.*|\$id|\$schema|title|examples?|xml|externalDocs|discriminator")
PLACES = ("path", "query", "header", "cookie")
ABOUT_FIELDS = ("additionalProperties", "anyOf", "oneOf", "dependentRequired", "if", "then", "else")
MAX_SHOWN = 40_000  # characters of shared schemas that a model sees: about 10,000 tokens


def is_document(data: Any) -> bool:
    return isinstance(data, dict) and bool(data.keys() & {"openapi", "swagger"})


def add_operations(skills: Skills, source: Json | str, options: Json) -> None:
    """Add the operations of a document, or of the one at a URL."""
    access = {key: value for key in OPTIONS if (value := options.pop(key, None))}
    if isinstance(source, str):
        access["url"] = source
        source = _download(source, access.get("base_url", source), access.get("headers", {}))
    Document(source, **access).load(skills, options)


def _download(url: str, base_url: str, headers: Json) -> Json:
    web.note_secrets(url, headers.items())
    variables = Variables()
    try:
        # The headers are for the service, so the document's host gets them only if it is the same.
        is_same = origin_of(variables.fill(base_url, secret=False)) == origin_of(url)
        headers = {key: variables.fill(text) for key, text in headers.items() if is_same}
        response, body = web.download(
            "GET", url, MAX_SIZE, variables, redirects=not headers, headers=headers
        )
    except CallError as error:
        raise DefinitionError(str(error)) from None
    if not response.is_success:
        raise DefinitionError(f"the server answered {response.status_code}")
    text = body.decode("utf-8-sig", errors="replace").lstrip()
    parse = parse_json if text.startswith("{") else parse_yaml
    if text.startswith("<") or not is_document(data := parse(text)):
        raise DefinitionError("it is not an OpenAPI document, such as /openapi.json")
    return dict(data)


@dataclass
class Slot:
    """Where the value of one parameter goes in the request."""

    name: str
    place: str  # "path", "query", "header", "cookie", a "field" of the body, or the whole "body"
    style: str = "form"
    explode: bool = True

    def pairs(self, value: Any) -> Pairs:
        """The value as names and texts, in the style that the document asks for."""
        if self.style == "json" or not isinstance(value, list | dict):
            text = json.dumps(value) if self.style == "json" else as_text(value)
            return [] if value is None else [(self.name, text)]
        entries = list(value.items() if isinstance(value, dict) else enumerate(value))
        if self.style == "deepObject":
            slots = [(Slot(f"{self.name}[{k}]", self.place, self.style), v) for k, v in entries]
            return [pair for slot, item in slots for pair in slot.pairs(item)]
        pairs = [(k if isinstance(k, str) else self.name, as_text(v)) for k, v in entries]
        if self.explode and self.style != "simple":
            return pairs
        joint = "=" if self.explode else DELIMITERS[self.style]
        texts = [joint.join(pair) if isinstance(value, dict) else pair[1] for pair in pairs]
        return [(self.name, DELIMITERS[self.style].join(texts))]


@dataclass(eq=False)
class Operation:
    """One request. Only the base URL, headers and credentials may name a ${VARIABLE}."""

    method: str
    base_url: str
    path: str
    headers: Json
    credentials: list[tuple[Json, str]]  # each security scheme, with its variable
    slots: dict[str, Slot] = field(default_factory=dict)
    media_type: str = ""
    body_required: bool = False
    # Its fields stand beside the parameters, which can't express every rule about the whole body.
    body_schema: Callable[[], Json] = field(default=dict, repr=False)

    @cached_property
    def _body_validator(self) -> Validator:
        return Validator(self.body_schema(), ("body",))

    def __call__(self, /, **values: Any) -> Any:
        variables = Variables()
        sent: dict[str, Pairs] = {"path": [], "query": [], "header": [], "cookie": []}
        for name, slot in self.slots.items():
            if name in values and slot.place in sent:
                sent[slot.place] += slot.pairs(values[name])
        for scheme, variable in self.credentials:
            place, name, value = _credential(scheme, variables.read(variable))
            sent[place].append((name, value))
        path = re.sub(
            r"\{(.+?)\}",
            lambda m: path_segment(m[1], dict(sent["path"]).get(m[1])).replace("%2C", ","),
            self.path,
        )
        body = self._body(values)
        headers = body.pop("headers", {}) | {k: header_value(k, v) for k, v in sent["header"]}
        if sent["cookie"]:
            headers["Cookie"] = "; ".join(f"{k}={quote(v, safe='=/+')}" for k, v in sent["cookie"])
        headers |= {key: variables.fill(text) for key, text in self.headers.items()}
        url = variables.fill(self.base_url, secret=False).rstrip("/") + path
        return web.send(self.method, url, sent["query"], variables, headers=headers, **body)

    def _body(self, values: Json) -> Json:
        """The arguments for httpx2 that carry the body."""
        slots = {name: self.slots.get(name) or Slot(name, "field") for name in values}
        whole = [values[name] for name, slot in slots.items() if slot.place == "body"]
        fields = [(slot, values[name]) for name, slot in slots.items() if slot.place == "field"]
        if not (whole or fields or self.body_required):
            return {}
        body = whole[0] if whole else {slot.name: value for slot, value in fields}
        if faults := self._body_validator.faults(body):
            raise CallError(f"{faults[0].text}.", check="arguments")
        if self.media_type not in (FORM, MULTIPART):
            text = json.dumps(body) if self.media_type.endswith("json") else as_text(body)
            return {"content": text.encode(), "headers": {"Content-Type": self.media_type}}
        fields = [(Slot(k, "field"), v) for k, v in body.items()] if whole else fields
        form: dict[str, list[str]] = {}
        for name, text in (pair for slot, value in fields for pair in slot.pairs(value)):
            form.setdefault(name, []).append(text)
        parts = [(name, (None, text)) for name, texts in form.items() for text in texts]
        return {"data": form} if self.media_type == FORM else {"files": parts}


def _credential(scheme: Json, secret: str) -> tuple[str, str, str]:
    """Where a security scheme puts its secret: the place, the name and the text."""
    if scheme["type"] == "apiKey":
        return scheme["in"], scheme["name"], secret
    kind = str(scheme.get("scheme", "bearer")).title()  # an OAuth token is a bearer token too
    if kind == "Basic":
        add_secret(secret := base64.b64encode(secret.encode()).decode())
    return "header", "Authorization", f"{kind} {secret}"


@dataclass
class Document:
    """An OpenAPI document, and how the user wants to reach its service."""

    data: Json
    url: str = ""  # where the document came from, if it is not a file
    base_url: str = ""
    headers: Json = field(default_factory=dict)
    credentials: str | dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        version = str(self.data.get("openapi") or self.data.get("swagger"))
        if not version.startswith("3"):
            raise DefinitionError(f"it is OpenAPI {version:.20}. Convert it to 3.0 or 3.1.")
        if self.base_url and not re.fullmatch(r"(https?://|\$\{)[^?#\s]+", self.base_url):
            raise DefinitionError("base_url must look like https://host/api, or be a ${VARIABLE}.")
        web.note_secrets("", self.headers.items())
        self.schemes = _as_object(_as_object(self.data.get("components")).get("securitySchemes"))
        if isinstance(self.credentials, str):
            self.credentials = dict.fromkeys(self.schemes or ["any"], self.credentials)
        if self.credentials.keys() - self.schemes.keys():
            known = ", ".join(self.schemes) or "none, so use headers="
            raise DefinitionError(f"credentials are for its security schemes, which are {known}.")
        # A credential itself is refused here without being shown.
        self.variables = {k: v.strip("${}") for k, v in self.credentials.items()}
        if not all(name.isidentifier() for name in self.variables.values()):
            raise DefinitionError("credentials takes the names of variables, not their values.")
        self.shared = SharedSchemas(self.data)

    def load(self, skills: Skills, options: Json) -> None:
        """Add a skill for each operation that `skills` wants."""
        taken: set[str] = set()
        for method, path, operation in self._operations(skills):
            label = f"{method.upper()} {path}"
            written = str(operation.get("operationId") or re.sub(r"\W+", "_", method + path))
            taken.add(name := portable_name(written.rstrip("_"), taken))
            with skills.skipping(name):
                if skills.wants(name, written, label, path, *operation.get("tags") or ()):
                    skills.append(self._skill(name, method, path, operation, options))
        if cut := [each.name for each in skills if isinstance(each.schema, Excerpt)]:
            log.warning(
                "These operations' innermost schemas are checked, but are too large to show to a "
                f"model: {', '.join(cut):.500}"
            )

    def _operations(self, skills: Skills) -> Iterator[tuple[str, str, Json]]:
        """Each operation, with what it inherits from its path."""
        for path, written in _as_object(self.data.get("paths")).items():
            item: Json = {}
            with skills.skipping(path):
                item = {} if path.startswith("x-") else self._follow(written)
            for method in filter(METHODS.__contains__, item):
                operation = None
                with skills.skipping(f"{method.upper()} {path}"):
                    own = item[method].get("parameters") or []
                    operation = {"servers": item.get("servers"), **item[method]}
                    operation["parameters"] = [*(item.get("parameters") or ()), *own]
                if operation:
                    yield method, path, operation

    def _follow(self, value: Any) -> Json:
        """A path, parameter or body, wherever in the document its `$ref` leads."""
        if "$ref" not in value:
            return dict(value)
        beside = {key: item for key, item in value.items() if key != "$ref"}
        return self._follow(_target(value["$ref"], self.data)) | beside

    def _skill(self, name: str, method: str, path: str, written: Json, options: Json) -> Skill:
        if not path.startswith("/"):
            raise DefinitionError("its path does not start with a slash")
        base_url = self.base_url or self._server(written)
        path = path.partition("#")[0]  # some documents use this to list one path twice
        request = Operation(method.upper(), base_url, path, self.headers, self._security(written))
        schema: Json = {"type": "object", "properties": {}, "required": []}
        self._add_parameters(written["parameters"], request, schema)
        if written.get("requestBody"):
            self._add_body(self._follow(written["requestBody"]), request, schema)
        texts = [str(written.get(key) or "").strip() for key in ("summary", "description")]
        description = "\n".join(dict.fromkeys(filter(None, texts))) or f"{method.upper()} {path}"
        description = with_name(str(written.get("operationId") or path), description)
        own = {
            "name": name,
            "description": ("Deprecated. " if written.get("deprecated") else "") + description,
            "schema": self.shared.attach(schema),
            "kind": "read" if method in READS else "write",
            "domain": str((written.get("tags") or [""])[0]),
            "approval": written.get("x-openai-isConsequential") is True,
            "version": digest(request),
        }
        made: Skill = skill(request, **own | options)
        return made

    def _server(self, operation: Json) -> str:
        server = (operation["servers"] or self.data.get("servers") or [{"url": "/"}])[0]
        defaults = {name: v["default"] for name, v in (server.get("variables") or {}).items()}
        url = re.sub(r"\{(.+?)\}", lambda m: str(defaults.get(m[1], m[0])), server["url"])
        url = urljoin(self.url, url)
        if urlsplit(url).scheme not in ("http", "https") or "{" in url:  # so no ${VARIABLE} either
            raise DefinitionError("no server's address is given. Use load_skills(..., base_url=).")
        return url

    def _security(self, operation: Json) -> list[tuple[Json, str]]:
        """The first of the operation's alternatives for which we have every credential."""
        for names in operation.get("security", self.data.get("security")) or ():
            if names and names.keys() <= self.variables.keys():
                return [(self._follow(self.schemes[name]), self.variables[name]) for name in names]
        return []

    def _add_parameters(self, parameters: list[Any], request: Operation, schema: Json) -> None:
        # The model never writes a credential, nor a header that we set.
        ours = {("header", name.lower()) for name in (*self.headers, "accept", "content-type")}
        ours |= {(str(s.get("in")), str(s.get("name")).lower()) for s, _ in request.credentials}
        found = {(p["in"], p["name"]): p for p in map(self._follow, parameters)}  # the last wins
        for name in re.findall(r"\{(.+?)\}", request.path):
            found.setdefault(("path", name), {"schema": {"type": "string"}})
        for (place, name), written in found.items():
            if (place, name.lower()) in {*ours, ("header", "authorization"), ("header", "host")}:
                continue
            style = written.get("style", "simple" if place in ("path", "header") else "form")
            if style not in (*DELIMITERS, "deepObject") or place not in PLACES:
                raise DefinitionError(
                    f"{name} has in: {place} and style: {style}, which we can't send"
                )
            media = next(iter((written.get("content") or {}).values()), None)
            part = self.shared.convert((media or written).get("schema", {}), name)
            if written.get("description"):
                part["description"] = str(written["description"])
            explode = written.get("explode", style == "form")
            slot = Slot(name, place, "json" if media else style, explode)
            _add(slot, part, place == "path" or written.get("required") is True, request, schema)

    def _field(self, name: str, part: Any, encoding: Json) -> Slot:
        """In a form, an object goes as JSON text unless the document gives it a style."""
        merged = self.shared.flatten(part)
        is_object = merged.get("properties") or merged.get("type") == "object"
        style = encoding.get("style", "json" if is_object else "form")
        return Slot(name, "field", style, encoding.get("explode", style == "form"))

    def _add_body(self, body: Json, request: Operation, schema: Json) -> None:
        request.media_type, media = _best_media(body["content"])
        whole = self.shared.convert(media.get("schema", {}), "requestBody")
        merged = self.shared.flatten(whole)
        request.body_required = required = body.get("required") is True
        fields, needed = merged.get("properties"), merged.get("required", [])
        if fields == {} and merged.get("additionalProperties") is False:
            return
        branches = [*merged.get("oneOf", ()), *merged.get("anyOf", ())]
        if not fields or any(self.shared.flatten(branch).get("properties") for branch in branches):
            _add(Slot("body", "body"), whole, required, request, schema)
            return
        for name in dict.fromkeys([*fields, *needed]):
            part = fields.get(name, {})
            if request.media_type == MULTIPART and _is_file(self.shared.flatten(part)):
                if name in needed:
                    raise DefinitionError(f"{name} is a file, which a model can't write")
                log.warning("%s %s: the file %r can't be sent.", request.method, request.path, name)
                continue
            slot = self._field(name, part, (media.get("encoding") or {}).get(name, {}))
            _add(slot, part, required and name in needed, request, schema)
        request.body_schema = partial(self.shared.complete, whole)
        # A rule about the fields is shown too, if it still holds beside the parameters.
        is_renamed = any(
            k != slot.name for k, slot in request.slots.items() if slot.place == "field"
        )
        shown = ABOUT_FIELDS if required and not is_renamed else ["additionalProperties"]
        schema |= {key: merged[key] for key in shown if merged.get(key)}


def _add(slot: Slot, part: Any, required: bool, request: Operation, schema: Json) -> None:
    """Make the slot a parameter of the skill, under a name that providers accept."""
    name = re.sub(r"[^\w.-]+", " ", slot.name).strip().replace(" ", "_")[:56] or "value"
    while name in request.slots:  # such as `id` in both the path and the body
        name = f"{'body' if slot.place == 'field' else slot.place}_{name}"
    request.slots[name], schema["properties"][name] = slot, part
    schema["required"] += [name] if required else []


def _best_media(content: Json) -> tuple[str, Json]:
    for pattern in MEDIA_TYPES:
        for written, media in content.items():
            if re.fullmatch(pattern, media_type := written.partition(";")[0].strip().lower()):
                return "application/json" if "*" in media_type else media_type, media or {}
    raise DefinitionError(f"its body is {' or '.join(content)}, which a model can't write")


def _is_file(schema: Json) -> bool:
    parts = (part for _, part in subschemas(schema))
    return any(part.get("format") == "binary" or "contentMediaType" in part for part in parts)


class SharedSchemas:
    """The schemas that operations refer to. Each is converted once, when it is first needed."""

    def __init__(self, data: Json) -> None:
        self.data = data
        self.refs: dict[str, str] = {}  # each name under $defs -> its $ref in the document
        self.names: dict[str, str] = {}  # and back
        self.converted: dict[str, tuple[Json, list[str], int]] = {}

    def convert(self, written: Any, where: str, own_ref: str = "#") -> Json:
        """A checked JSON Schema whose references point into $defs."""
        schema = self._for_request({} if written is True else written, own_ref)
        stand_ins = dict.fromkeys(_names_in(schema), True)
        checked: Json = normalize(schema | {"$defs": stand_ins}, where)
        del checked["$defs"]
        return checked

    def flatten(self, schema: Any) -> Json:
        return flatten(schema, {"$defs": self})

    def __getitem__(self, name: str) -> Json:
        return self._entry(name)[0]

    def attach(self, schema: Json) -> Json:
        """The schema with all that it refers to, nearest first, up to a size that a model reads."""
        definitions: Json = {}
        waiting, room = _names_in(schema), MAX_SHOWN
        for name in waiting:
            if name not in definitions:
                target, needs, size = self._entry(name)
                room -= size
                definitions[name] = target if room >= 0 else {}
                waiting += needs if room >= 0 else []
        if room >= 0:
            return inline_refs(schema | {"$defs": definitions}, limit=30)
        excerpt = Excerpt(schema | {"$defs": definitions})
        excerpt.whole = partial(self.complete, schema)
        return excerpt

    def complete(self, schema: Json) -> Json:
        """The schema with all that it refers to. That may be the whole document, so it is slow."""
        definitions: Json = {}
        waiting = _names_in(schema)
        for name in waiting:
            if name not in definitions:
                try:
                    definitions[name], needs, _ = self._entry(name)
                    waiting += needs
                except MALFORMED as error:
                    log.warning("The schema %s can't be used, so no value fits it: %s", name, error)
                    definitions[name] = False
        return schema | {"$defs": definitions}

    def _entry(self, name: str) -> tuple[Json, list[str], int]:
        if name not in self.converted:
            schema = self.convert(_target(self.refs[name], self.data), name, self.refs[name])
            self.converted[name] = schema, _names_in(schema), len(repr(schema))
        return self.converted[name]

    def _for_request(self, written: Any, own_ref: str) -> Any:
        if not isinstance(written, dict):
            return written
        schema = {k: v for k, v in written.items() if not NOT_FOR_THE_MODEL.fullmatch(k)}
        schema = {k: v for k, v in schema.items() if v is not None or k in ("const", "default")}
        if "discriminator" in written and "oneOf" in schema:  # its tag decides if two branches fit
            schema["anyOf"] = schema.pop("oneOf")
        if schema.pop("$recursiveRef", None):
            schema["$ref"] = own_ref
        if "$ref" in schema:
            schema["$ref"] = f"#/$defs/{self._name(schema['$ref'])}"
        properties = schema.get("properties", {})
        if answers := [name for name, part in properties.items() if self._is_read_only(part)]:
            schema["properties"] = {k: v for k, v in properties.items() if k not in answers}
            schema["required"] = [k for k in schema.get("required", ()) if k not in answers]
        schema = map_children(schema, lambda child, _: self._for_request(child, own_ref))
        if schema.get("nullable") is True and ("type" not in schema or "enum" in schema):
            del schema["nullable"]
            return {"anyOf": [schema, {"type": "null"}]}
        return schema

    def _is_read_only(self, schema: Any) -> bool:
        """Such a property is only in responses."""
        ref = str(_as_object(schema).get("$ref"))
        parts = [schema, resolve(ref, self.data) if ref.startswith("#/") else None]
        return any(_as_object(part).get("readOnly") is True for part in parts)

    def _name(self, ref: str) -> str:
        if ref not in self.names:
            self.names[ref] = name = portable_name(ref.rpartition("/")[2], self.refs)
            self.refs[name] = ref
        return self.names[ref]


def _names_in(schema: Json) -> list[str]:
    return [part["$ref"].rpartition("/")[2] for _, part in subschemas(schema) if "$ref" in part]


def _target(ref: str, data: Json) -> Any:
    if not ref.startswith("#/"):
        raise DefinitionError(f"$ref {ref!r:.80} is in another file. Bundle the document first.")
    if (target := resolve(ref, data, missing=None)) is None:
        raise DefinitionError(f"$ref {ref!r:.80} is not in the document")
    return target


def _as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
