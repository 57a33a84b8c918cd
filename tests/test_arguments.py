"""Arguments are converted only where nothing is lost, alike for functions and definitions."""

import copy
import json
from datetime import date
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from skillkit import CallError, Skill, skill
from skillkit.check.arguments import check_arguments


class Item(BaseModel):
    count: int
    gift: bool = False


def from_hint(hint):
    def f(x: hint): ...

    return skill(f)


def from_schema(schema, **top):
    parameters = {"type": "object", "properties": {"x": schema}, "required": ["x"], **top}
    return Skill.from_dict({"name": "f", "parameters": parameters})


@pytest.fixture(params=["function", "definition"])
def make(request):
    if request.param == "function":
        return from_hint
    return lambda hint: Skill.from_dict(from_hint(hint).definition)


def refusal(made, arguments):
    with pytest.raises(CallError) as caught:
        check_arguments(made, arguments)
    assert caught.value.check == "arguments"
    return str(caught.value)


@pytest.mark.parametrize(
    ("hint", "sent", "meant"),
    [
        (float, "3.14", 3.14),
        (float, " -1e3\n", -1000.0),
        (int, "12", 12),
        (int, 2.0, 2),
        (int, "2.0", 2),
        (int, "12345678901234567890123", 12345678901234567890123),
        (bool, "True", True),
        (bool, "false", False),
        (int | None, "null", None),
        (date | None, "null", None),
        (list[str], '["a", "1"]', ["a", "1"]),
        (list[str], "['a']", ["a"]),
        (list[int], '["1", 2.0]', [1, 2]),
        (dict[str, float], {"a": "0.5"}, {"a": 0.5}),
        (list[Item], ['{"count": "2", "gift": null}'], [{"count": 2}]),
        (Literal[1, 2], "2", 2),
        (Literal[1, "all"], "1", 1),
    ],
)
def test_lossless_conversions_are_made_and_noted(make, hint, sent, meant):
    arguments = {"x": sent}
    before = copy.deepcopy(arguments)
    checked = check_arguments(make(hint), arguments)
    assert json.dumps(checked.arguments) == json.dumps({"x": meant})
    assert checked.mended and all(note.startswith("x") for note in checked.mended)
    assert arguments == before


@pytest.mark.parametrize(
    ("hint", "sent"),
    [(str, "731"), (str | None, "null"), (int | str, "1"), (float, 2), (list[int] | str, "[1]")],
)
def test_what_already_fits_is_left_alone(make, hint, sent):
    checked = check_arguments(make(hint), {"x": sent})
    assert (checked.arguments, checked.mended) == ({"x": sent}, [])


@pytest.mark.parametrize(
    ("hint", "values"),
    [
        (str, [731, None, True, ["a"], 1.5]),
        (float, [True, "true", "NaN", "inf", float("nan"), float("inf"), "1e999", "1e-999", ""]),
        (float, ["3.14159265358979323846264", "1,000", "1_000", "5%", "1e-99999999999999999999"]),
        (int, [2.5, "2.5", True, "007", 1e22, "9007199254740993.0", "1.0000000000000000001"]),
        (int, ["9" * 5000, "0x10", None]),
        (bool, [1, 0, "1", "yes", None]),
        (list[str], ["a", "a, b", '["a"', '["a"] b', [1], [None], "[" * 5000]),
        (list[float], ["[0.1234567890123456789012]", "[NaN]"]),
        (dict, ['{"a": 1, "a": 2}', {"a": [float("nan")]}, []]),
        (Item, [{"count": 1, "colour": "red"}, {"count": 1, "colour": None}, {"count": None}]),
        (Literal[1, "all"], [True, "ALL", "true"]),
        (Item | None, [{}, "", {"count": 1, "more": 1}]),
    ],
)
def test_a_guess_is_refused(make, hint, values):
    made = make(hint)
    for value in values:
        assert ": x" in refusal(made, {"x": value})


def test_a_whole_number_is_not_rounded_into_a_float():
    assert "digits" in refusal(from_hint(float), {"x": 2**53 + 1})
    assert check_arguments(from_schema({"type": "number"}), {"x": 2**53 + 1}).values["x"] % 2


def test_null_for_an_optional_parameter_means_not_given():
    @skill
    def f(a: float = None, b: str = "b", c: int | None = 1): ...  # noqa: RUF013

    checked = check_arguments(f, {"a": "null", "b": None, "c": None})
    assert checked.arguments == checked.values == {"c": None}
    assert len(checked.mended) == 2
    assert "a must be" in refusal(f, {"a": "none of them"})


def test_errors_name_every_fault_and_the_choices_and_stay_short():
    @skill
    def f(operation: Literal["add", "mul"], items: list[Item]): ...

    assert refusal(f, {"operation": "times", "items": [{"count": "x"}], "n": 1}) == (
        'Invalid arguments for f: operation must be one of "add", "mul", not "times"; '
        'items[0].count must be integer, not "x"; n is unknown (valid: operation, items).'
    )
    assert len(refusal(f, {"operation": "x" * 10**5, "items": [0] * 10**3, "y" * 10**5: 1})) < 500


def test_an_error_never_quotes_part_of_a_value():
    assert refusal(from_hint(int), {"x": "secret" * 20}).endswith("not a long string.")


def test_other_keys_pass_only_where_the_schema_allows():
    listed = {"type": "object", "properties": {"a": {}}}
    assert "x.b is unknown" in refusal(from_schema(listed), {"x": {"b": 1}})
    assert "valid: none" in refusal(Skill.from_dict({"name": "f"}), {"b": 1})
    for schema, meant in [
        ({"type": "dict"}, "1"),
        (listed | {"additionalProperties": True}, "1"),
        (listed | {"additionalProperties": {"type": "integer"}}, 1),
        (listed | {"patternProperties": {"^b": {"type": "integer"}}}, 1),
        ({"allOf": [listed, {"properties": {"b": {"type": "integer"}}}]}, 1),
    ]:
        assert check_arguments(from_schema(schema), {"x": {"b": "1"}}).values == {"x": {"b": meant}}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "integer", "minimum": 1}, "1", "0"),
        ({"type": "string", "pattern": r"^A\d+$"}, "A1", "B1"),
        ({"type": "array", "uniqueItems": True}, [1, 2], [1, 1]),
        ({"type": "string", "format": "date"}, "2024-02-29", "tomorrow"),
        ({"oneOf": [{"type": "integer"}, {"type": "number"}]}, 1.5, 1),
        ({"anyOf": [{"type": "integer", "maximum": 3}, {"type": "null"}]}, None, 4),
        ({"type": "integer", "nullable": True}, None, "x"),
        ({"allOf": [{"type": "integer"}], "nullable": True}, None, "x"),
        ({"type": "ARRAY", "minItems": "1"}, [1], []),
        ({"pattern": r"^\<{[a-f]{2}}\>$"}, "<{ab}>", "ab"),
        ({"pattern": r"^[.-\w]+\p{L}$"}, "a-.é", "a/b"),
        ({"format": "date-time"}, "2030-01-01t10:00:00z", "2030-01-01t25:00:00z"),
        ({"type": "array", "items": [{"type": "int"}, {"type": "str"}]}, [1, "a"], [1, 2]),
        ({"type": "number", "multipleOf": 0.01}, 19.99, 19.999),
        ({"pattern": "^[a-z]+$"}, "abc", "abc\n"),
        ({"pattern": r"^\d+$"}, "12", "１２"),
        ({"pattern": r"^\p{Lu}"}, "Épices", "épices"),
        ({"pattern": r"^[\w-.]+\Z"}, "a-b.c", "a b"),
        ({"items": [{"type": "string"}], "additionalItems": False}, ["a"], ["a", 1]),
        ({"dependencies": {"a": ["b"]}}, {"a": 1, "b": 2}, {"a": 1}),
        ({"minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ({"type": "array", "contains": {"const": 1}, "unevaluatedItems": False}, [1], [1, 2]),
        ({"properties": {"a": {"required": True}}, "examples": 3}, {"a": 1}, {}),
        ({"properties": {"a": {}}, "if": {}, "then": {"required": ["b"]}}, {"b": 1}, {"a": 1}),
        ({"type": "string", "format": "email", "pattern": "^a"}, "anyone", "b"),
        # An enum that contradicts its type.
        ({"type": "integer", "enum": ["1", "2", "any"], "minimum": 0}, 2, 3),
        ({"type": "boolean", "enum": ["True", "any"]}, True, "any"),
        ({"type": "string", "enum": [1, 2]}, "1", 1),
        ({"type": "array", "items": {"type": "string"}, "enum": ["a", "b"]}, ["a"], ["c"]),
    ],
)
def test_the_rest_of_a_schema_is_enforced(schema, good, bad):
    made = from_schema(schema)
    assert "x" in check_arguments(made, {"x": good}).values
    assert ": x" in refusal(made, {"x": bad})


def test_a_tag_picks_the_branch_that_values_are_converted_for(make):
    class Card(BaseModel):
        kind: Literal["card"]
        code: int

    class Coupon(BaseModel):
        kind: Literal["coupon"]
        code: str

    made = make(list[Card | Coupon])
    sent = [{"kind": "card", "code": "12"}, {"kind": "coupon", "code": "12"}]
    assert [each["code"] for each in check_arguments(made, {"x": sent}).arguments["x"]] == [
        12,
        "12",
    ]


def test_synonyms_are_shown_mapped_and_noted():
    @skill(synonyms={"operation": {"乘以": "mul"}, "numbers": {"圆周率": 3.14}})
    def f(operation: Literal["add", "mul"], numbers: list[float]): ...

    assert (
        "乘以" in f.definition["function"]["parameters"]["properties"]["operation"]["description"]
    )
    checked = check_arguments(f, {"operation": "乘以", "numbers": ["圆周率", 2]})
    assert checked.arguments == {"operation": "mul", "numbers": [3.14, 2]}
    assert len(checked.mended) == 2


def test_a_skill_cannot_change_the_recorded_arguments(make):
    checked = check_arguments(make(list), {"x": [[1]]})
    checked.values["x"][0].append(2)
    assert checked.arguments == {"x": [[1]]}


def test_deep_values_and_looping_schemas_end_quickly():
    tree = {"$ref": "#/$defs/tree"}
    branches = [{"type": "object", "properties": {"x": tree, key: {}}} for key in "ab"]
    value = 1
    for depth in range(200):
        value = {"x": value}
        if depth == 28:
            made = from_schema(tree, **{"$defs": {"tree": {"anyOf": branches}}})
            assert "must fit the schema" in refusal(made, value)
    assert "x.x must be object" in refusal(made, {"x": {"x": 1}})
    assert "nested more than" in refusal(from_schema({}), value)
    for keyword in ("anyOf", "allOf"):
        looping = {"type": "string", keyword: [tree, tree]}
        refusal(from_schema(tree, **{"$defs": {"tree": looping}}), {"x": 1})


VALUES = {
    int: st.integers(),
    float: st.floats(allow_nan=False, allow_infinity=False),
    bool: st.booleans(),
    list[str]: st.lists(st.text(), max_size=3),
    dict[str, list[int]]: st.dictionaries(
        st.text(), st.lists(st.integers(), max_size=2), max_size=2
    ),
}
SKILLS = {hint: from_hint(hint) for hint in VALUES}


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.data(), st.sampled_from(list(VALUES)))
def test_any_value_survives_being_sent_as_a_string(data, hint):
    value = data.draw(VALUES[hint])
    for sent in (value, json.dumps(value), json.dumps(value, ensure_ascii=False)):
        assert check_arguments(SKILLS[hint], {"x": sent}).values == {"x": value}


@pytest.mark.parametrize("sent", [{"arguments": {"x": 1}}, {"name": "f", "parameters": {"x": 1}}])
def test_arguments_inside_a_second_wrapper_are_taken_out(sent):
    checked = check_arguments(from_hint(int), sent)
    assert checked.values == {"x": 1} and checked.mended
    with pytest.raises(CallError, match="unknown"):
        check_arguments(from_hint(int), sent | {"name": "another"})


def test_a_parameter_named_like_a_wrapper_keeps_its_value():
    def f(arguments: dict): ...

    assert check_arguments(skill(f), {"arguments": {"x": 1}}).values == {"arguments": {"x": 1}}
