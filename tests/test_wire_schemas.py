"""A schema is rewritten into what each provider takes, and still allows every valid call."""

import copy

import jsonschema_rs
import pytest

from skillkit import Agent, Model, Skill
from skillkit.define.schema import subschemas
from skillkit.testing import calls

pytestmark = pytest.mark.usefixtures("env_file")
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def sent(schema, preset="openai", **options):
    function = {"name": "f", "parameters": schema, **options.pop("function", {})}
    original = copy.deepcopy(function)
    body = Model(f"{preset}:m", **options).prepare({"tools": [{"function": function}]})
    assert function == original
    return body["tools"][0]["function"]


def keywords(schema):
    return {key for _, part in subschemas(schema) for key in part}


CARD = shape(["kind", "number"], kind={"const": "card"}, number=NUMBER)
CASH = shape(["kind"], kind={"const": "cash"}, number=TEXT)
NODE = shape(["name"], name=TEXT, children={"type": "array", "items": {"$ref": "#/$defs/node"}})
AWKWARD = [
    ({"oneOf": [CARD, CASH]}, [{"kind": "card", "number": 1}, {"kind": "cash", "number": "a"}]),
    ({"allOf": [shape(["a"], a=TEXT), shape(["b"], b=NUMBER)]}, [{"a": "x", "b": 1}]),
    (
        {"$ref": "#/$defs/node", "$defs": {"node": NODE}},
        [{"name": "a", "children": [{"name": "b"}]}],
    ),
    (shape(a=TEXT, b=TEXT) | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}, [{"b": "x"}]),
    (
        {"anyOf": [{"$ref": "#/$defs/c"}, {"oneOf": [CASH]}], "$defs": {"c": CARD}},
        [{"kind": "cash"}],
    ),
    (shape(a=TEXT) | {"not": {"required": ["a"]}}, [{}]),
    (shape(pay={"type": "object", "oneOf": [CARD, CASH]}), [{"pay": {"kind": "cash"}}]),
    (
        shape(a={"allOf": [{"$ref": "#/$defs/t"}]}, b={"type": "array"}) | {"$defs": {"t": TEXT}},
        [{"a": "x", "b": [1]}],
    ),
    ({"type": "object"}, [{"any": 1}]),
]


@pytest.mark.parametrize("preset", ["openai", "anthropic", "kimi", "ollama", "gemini", "vllm"])
@pytest.mark.parametrize(("schema", "valid"), AWKWARD, ids=range(len(AWKWARD)))
def test_the_root_is_one_object_and_no_valid_call_is_lost(preset, schema, valid):
    wire = sent(schema, preset)["parameters"]
    assert wire["type"] == "object" and not wire.keys() & {"anyOf", "oneOf", "allOf", "$ref", "not"}
    for arguments in valid:
        assert jsonschema_rs.is_valid(schema, arguments) and jsonschema_rs.is_valid(wire, arguments)
        assert arguments.keys() <= wire.get("properties", {}).keys() or not wire.get("properties")
    if preset in ("kimi", "ollama", "gemini") and "node" not in str(schema):
        assert not keywords(wire) & {"$ref", "$defs", "oneOf", "allOf", "const"}
        assert not any({"anyOf", "type"} <= part.keys() for _, part in subschemas(wire))
    if preset == "openai":
        assert all("items" in p for _, p in subschemas(wire) if p.get("type") == "array")


def test_the_alternatives_are_told_in_words_and_the_original_is_still_checked(server):
    schema = {"type": "object", "anyOf": [shape(["text"], text=TEXT), shape(["link"], link=TEXT)]}
    definition = {"name": "file", "description": "File.", "parameters": schema}
    replies = iter([calls(("file", {}), ("file", {"link": "a"})), "Done."])
    server.reply = lambda request: next(replies)
    skill = Skill.from_dict(definition, lambda **given: given)
    run = Agent([skill], Model("m", base_url=server.url)).run("Go.")
    assert [call.result for call in run.calls] == [None, {"link": "a"}]
    assert "(text) or (link)" in str(server.requests[0]["tools"])


@pytest.mark.parametrize("preset", ["openai", "kimi", "ollama"])
def test_an_ordinary_schema_is_sent_as_it_is(preset):
    optional = {"anyOf": [TEXT, {"type": "null"}], "default": None}
    schema = shape(["a"], a=TEXT | {"enum": ["x"]}, const=optional, c={"enum": [1, "a"]})
    assert repr(sent(schema, preset)["parameters"]) == repr(schema)


@pytest.mark.parametrize("asked", [{"strict": True}, {"function": {"strict": True}}])
def test_strict_makes_every_property_required_and_the_optional_ones_nullable(asked):
    schema = shape(
        ["pay"],
        pay={"oneOf": [CARD, CASH]},
        days=NUMBER | {"default": 3},
        tree={"$ref": "#/$defs/node"},
    )
    function = sent(schema | {"$defs": {"node": NODE}}, **copy.deepcopy(asked))
    wire = function["parameters"]
    assert function["strict"] is True and not keywords(wire) & {"default", "oneOf"}
    for _, part in subschemas(wire):
        if part.get("type") == "object":
            assert (part["required"], part["additionalProperties"]) == (
                [*part["properties"]],
                False,
            )
    call = {"pay": {"kind": "cash", "number": None}, "days": None, "tree": None}
    assert jsonschema_rs.is_valid(wire, call) and '{"default": 3}' in str(wire)


def test_what_strict_cannot_say_is_sent_without_it():
    for open_ended in {"type": "object"}, {}, {"type": "array"}:
        assert "strict" not in sent(shape(a=open_ended), strict=True)
    assert sent(shape(), strict=True)["strict"] is True
    assert "strict" not in sent(shape(a=TEXT), "glm", function={"strict": True})
    assert sent(shape(a=TEXT), strict=True, function={"strict": False})["strict"] is False


def test_a_strict_models_null_means_the_default(server):
    def forecast(city: str, days: int = 3) -> str:
        """Forecast."""
        return f"{city} {days}"

    replies = iter([calls(("forecast", {"city": "Oslo", "days": None})), "Done."])
    server.reply = lambda request: next(replies)
    run = Agent([forecast], Model("m", base_url=server.url, strict=True)).run("Go.")
    assert server.requests[0]["tools"][0]["function"]["strict"] and run.calls[0].result == "Oslo 3"
