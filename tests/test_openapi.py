"""OpenAPI documents as skills, against a real FastAPI service."""

import json
import socket
import threading
from typing import Annotated, Literal
from urllib.parse import unquote

import pytest
import uvicorn
from fastapi import (
    Cookie,
    Depends,
    FastAPI,
    Form,
    Header,
    HTTPException,
    Query,
    Request,
    UploadFile,
)
from fastapi.security import APIKeyQuery, HTTPBasic, HTTPBearer
from pydantic import BaseModel, Field

from skillkit import Agent, Call, DefinitionError, Router, load_skills, skill
from skillkit.execute.executor import execute
from skillkit.testing import calls, scripted


class Part(BaseModel):
    name: str
    parts: list[Part] = []


class Order(BaseModel):
    id: str
    copies: int = Field(1, ge=1)
    speed: Literal["slow", "fast"] = "slow"
    part: Part | None = None


api = FastAPI()


@api.get("/orders/{id}", operation_id="get_order", tags=["orders"])
def get_order(
    id: int,
    fields: Annotated[list[str] | None, Query()] = None,
    x_tenant: Annotated[str | None, Header()] = None,
    theme: Annotated[str | None, Cookie()] = None,
):
    """Look up an order."""
    return [id, fields, x_tenant, theme]


@api.patch("/orders/{id}", operation_id="edit_order", tags=["orders"])
def edit_order(id: int, order: Order, notify: bool = False):
    if id == 0:
        raise HTTPException(409, "It has shipped.")
    return [id, notify, order.model_dump(exclude_unset=True)]


@api.post("/sums", operation_id="add")
def add(numbers: list[int]):
    return sum(numbers)


@api.post("/notes", operation_id="note")
def note(text: Annotated[str, Form()], tags: Annotated[list[str], Form()]):
    return [text, tags]


@api.post("/scans", operation_id="scan")
def scan(file: UploadFile): ...


@api.get("/bearer", operation_id="bearer")
def bearer(given: Annotated[object, Depends(HTTPBearer())]):
    return given.credentials == "ann:opensesame"


@api.get("/basic", operation_id="basic")
def basic(given: Annotated[object, Depends(HTTPBasic())]):
    return given.username


@api.get("/key", operation_id="key")
def key(given: Annotated[str, Depends(APIKeyQuery(name="k"))]):
    return given


@api.post("/echo/{rest}", include_in_schema=False)
async def echo(request: Request):
    return [unquote(request.url.query), (await request.body()).decode()]


@pytest.fixture(scope="module")
def base_url():
    (site := FastAPI()).mount("/api", api)
    with socket.create_server(("127.0.0.1", 0)) as port:
        web = uvicorn.Server(uvicorn.Config(site, log_level="critical", ws="none"))
        (thread := threading.Thread(target=web.run, args=[[port]], daemon=True)).start()
        yield f"http://127.0.0.1:{port.getsockname()[1]}/api"
        web.should_exit = True
        thread.join()


@pytest.fixture
def skills(base_url):
    return load_skills(f"{base_url}/openapi.json")


def load(paths, base_url="http://shop.invalid", **rest):
    document = {"openapi": "3.0.3", "paths": paths, **rest}
    return load_skills("api.json", json.dumps(document), base_url=base_url)


def body(schema, media_type="application/json"):
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


def result(skills, name, /, **arguments):
    call = execute(skills, Call(name, arguments))
    return call.error or call.result


def test_each_value_reaches_its_place(skills):
    sent = {"id": "7", "fields": ["a&b", "名"], "x-tenant": "acme", "theme": "dark"}
    assert result(skills, "get_order", **sent) == [7, ["a&b", "名"], "acme", "dark"]
    part = {"name": "a", "parts": [{"name": "b"}]}
    edited = result(skills, "edit_order", id=7, body_id="x", notify=True, part=part)
    assert edited == [7, True, {"id": "x", "part": part}]  # and no default that nobody gave
    assert result(skills, "add", body=[1, "2"]) == 3
    assert result(skills, "note", text="a=b 好", tags=["x", "y"]) == ["a=b 好", ["x", "y"]]


def test_the_schema_is_enforced_and_what_cannot_work_is_named(skills):
    assert "copies must satisfy minimum" in result(skills, "edit_order", id=1, body_id="", copies=0)
    assert "one line" in result(skills, "get_order", id=1, **{"x-tenant": "a\r\nX-Admin: 1"})
    assert skills.skipped == {"scan": "file is a file, which a model can't write"}
    assert [(each.kind, each.domain) for each in skills[:2]] == [
        ("read", "orders"),
        ("write", "orders"),
    ]


def test_a_refused_write_is_not_sent_twice(skills):
    asked = calls(("edit_order", {"id": 0, "body_id": "x"}))
    first, second = Agent(skills, scripted(asked, asked, "Sorry.")).run("Edit it.").calls
    assert "409" in first.error and "It has shipped." in first.error and second.attempts == 0


def test_credentials_come_from_the_environment(base_url, skills, monkeypatch):
    assert "401" in result(skills, "basic")
    monkeypatch.setenv("SHOP_LOGIN", "ann:opensesame")
    skills = load_skills(f"{base_url}/openapi.json", credentials="SHOP_LOGIN")
    got = [result(skills, name) for name in ("bearer", "basic", "key")]
    assert got == [True, "ann", "<SHOP_LOGIN>"]


def test_only_picks_by_name_tag_or_path(base_url):
    def names(*only):
        return [each.name for each in load_skills(f"{base_url}/openapi.json", only=only)]

    assert names("orders") == ["get_order", "edit_order"]
    assert names("POST /s*", "note") == ["add", "note"]
    with pytest.raises(DefinitionError, match="matches only='ordres'"):
        names("ordres", "add")


@pytest.mark.parametrize(
    ("written", "value", "query"),
    [
        ({"explode": False}, [1, 2], "q=1,2"),
        ({"style": "pipeDelimited"}, ["a", "b"], "q=a|b"),
        ({"style": "deepObject"}, {"a": {"b": 1}, "c": [True]}, "q[a][b]=1&q[c][0]=true"),
        ({}, {"a": 1, "b": 2}, "a=1&b=2"),
        ({"content": {"application/json": {"schema": {}}}}, "x", 'q="x"'),
    ],
)
def test_query_styles(base_url, written, value, query):
    operation = {"operationId": "f", "parameters": [{"name": "q", "in": "query", **written}]}
    assert result(load({"/echo/x": {"post": operation}}, base_url), "f", q=value)[0] == query


def test_the_words_of_version_3_0(base_url):
    stamp = {"properties": {"id": {"readOnly": True}}, "required": ["id"]}
    fields = {
        "size": {"type": "number", "minimum": 0, "exclusiveMinimum": True},
        "owner": {"nullable": True, "allOf": [{"type": "string"}]},
    }
    schema = {"allOf": [{"$ref": "#/components/schemas/Stamp"}, {"properties": fields}]}
    skills = load(
        {"/echo/{rest}": {"post": body(schema)}}, base_url, components={"schemas": {"Stamp": stamp}}
    )
    assert list(skills[0].parameters["properties"]) == ["rest", "size", "owner"]
    assert result(skills, "post_echo_rest", rest="x", owner=None)[1] == '{"owner": null}'
    assert "exclusiveMinimum" in result(skills, "post_echo_rest", rest="x", size=0)


def test_a_form_sends_an_object_as_json_and_a_shared_enum_as_text(base_url):
    fields = {"size": {"$ref": "#/Size"}, "at": {"type": "object"}}
    form = body({"properties": fields}, "application/x-www-form-urlencoded")
    skills = load({"/echo/x": {"post": form}}, base_url, Size={"enum": ["S"]})
    sent = result(skills, "post_echo_x", size="S", at={"x": 1})[1]
    assert unquote(sent) == 'size=S&at={"x":+1}'


def test_one_bad_operation_leaves_the_rest(caplog):
    bad = {
        "dangling": body({"$ref": "#/components/schemas/Gone"}),
        "remote": body({"$ref": "http://schemas.invalid/a.json"}),
        "binary": body({}, "application/octet-stream"),
        "pattern": body({"pattern": "("}),
        "circle": {"parameters": [{"$ref": "#/circle"}]},
        "nonsense": {"parameters": [3]},
    }
    paths = {f"/{name}": {"post": {"operationId": name, **rest}} for name, rest in bad.items()}
    good = {
        f"/{n}": {"get": {"operationId": name}} for n, name in enumerate(["a/b", "a.b", "查", "改"])
    }
    skills = load(paths | good | {"/null": {"get": None}}, circle={"$ref": "#/circle"})
    assert len({each.name for each in skills}) == 4
    assert list(skills.skipped) == [*bad, "GET /null"] and len(caplog.records) == 7


def test_a_document_cannot_read_the_environment(base_url, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hidden-value")
    with pytest.raises(DefinitionError, match="base_url"):
        load({"/a": {"get": {}}}, None, servers=[{"url": "http://shop.invalid/${PRIVATE}"}])
    skills = load({"/echo/x": {"post": body({"type": "string"}, "text/plain")}}, base_url)
    assert result(skills, "post_echo_x", body="${PRIVATE}")[1] == "${PRIVATE}"


def test_what_is_not_openapi_3_is_named(base_url):
    for source, message in [("/docs", "not an OpenAPI"), ("/gone?key=abc", "gone: .* 404")]:
        with pytest.raises(DefinitionError, match=message):
            load_skills(base_url + source)
    with pytest.raises(DefinitionError, match=r"OpenAPI 2\.0"):
        load_skills("old.yaml", "swagger: '2.0'")


def test_many_operations_on_schemas_that_all_refer_to_each_other():
    def ref(number):
        return {"$ref": f"#/components/schemas/S{number % 300}"}

    schemas = {
        f"S{n}": {"properties": {f"p{k}": ref(n * 7 + k) for k in range(9)}} for n in range(300)
    }
    paths = {
        f"/things{n}": {"post": {"summary": f"Make kind{n}.", **body(ref(n))}} for n in range(200)
    }
    skills = load(paths, components={"schemas": schemas})
    assert Router(skills).select("make a kind77")[0].name == "post_things77"
    assert "nothing is unknown" in result(skills, "post_things77", nothing=1)
    assert max(len(json.dumps(each.definition)) for each in skills) < 50_000


def test_what_is_too_large_to_show_is_still_checked(base_url):
    fields = {"count": {"type": "integer", "maximum": 9}, "odd": {"$ref": "#/Gone"}}
    large = {"description": "Long. " * 8000, "properties": {"inner": {"$ref": "#/Inner"}}}
    paths = {"/echo/x": {"post": body({"properties": {"a": {"$ref": "#/Large"}}})}}
    (made,) = load(paths, base_url, Large=large, Inner={"properties": fields})
    assert len(json.dumps(made.definition)) < 1000

    def sent(**inner):
        return result([skill(made, timeout=5)], made.name, a={"inner": inner})

    assert sent(count="3")[1] == '{"a": {"inner": {"count": 3}}}'
    assert "a.inner.count must satisfy maximum" in sent(count=10)
    assert "a.inner.cuont is unknown" in sent(cuont=1)
    assert "a.inner.odd is not allowed" in sent(odd=1)


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ({"required": ["a"]}, {"a": 1}, {"b": 1}),
        ({"maxProperties": 1}, {"a": 1}, {"a": 1, "b": 1}),
        ({"not": {"required": ["a", "b"]}}, {"b": 1}, {"a": 1, "b": 1}),
        ({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, {}, {"a": 1, "b": 1}),
        ({"dependentRequired": {"rest": ["a"]}}, {"body_rest": 1, "a": 1}, {"body_rest": 1}),
        ({"allOf": [{"properties": {"a": {"maximum": 1}}}]}, {"a": 1}, {"a": 2}),
    ],
)
def test_a_rule_about_the_whole_body_holds(base_url, rule, good, bad):
    operation = body({"properties": {"a": {"maximum": 5}, "b": {}, "rest": {}}, **rule})
    operation["requestBody"]["required"] = False
    skills = load({"/echo/{rest}": {"post": operation}}, base_url)
    made = [execute(skills, Call(skills[0].name, {"rest": "x", **each})) for each in (good, bad)]
    assert [call.check for call in made] == [None, "arguments"]
