"""Written definitions, and the files that people keep them in."""

import copy
import json
import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from skillkit import Call, Caller, DefinitionError, Skill
from skillkit.define.documents import MAX_SIZE, parse_json, read_data
from skillkit.define.files import load_skills
from skillkit.execute.executor import execute

SCHEMA = {
    "type": "object",
    "properties": {"grams": {"type": "number"}, "unit": {"type": "string", "enum": ["斤", "oz"]}},
    "required": ["grams"],
}
FLAT = {"name": "weigh", "description": "See http://example.com/*", "parameters": SCHEMA}
PASTED = """{
  "skill_name": "weigh",  // it's "unique"
  "skill_description": "See http://example.com/*", /* 说明 */
  "parameters": [
    {"name": "grams", "type": "float", "required": true},
    {"name": "unit", "type": "string", "required": false, "enum": ["斤", "oz"]}, // last
  ],
}"""


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("spelling", [FLAT, {"type": "function", "function": FLAT}, PASTED])
def test_the_three_spellings_are_one_skill(spelling):
    made = Skill.from_dict(spelling, lambda grams, unit="oz": f"{grams} {unit}")
    assert made.definition == {"type": "function", "function": FLAT}
    assert execute([made], Call("weigh", {"grams": "2.5"})).result == "2.5 oz"


def test_python_type_names_and_dotted_names():
    types = {"a": {"type": "tuple"}, "type": {"type": "any"}, "c": {"type": "float"}}
    written = {"name": "geo.area", "parameters": {"type": "dict", "properties": types}}
    before = copy.deepcopy(written)
    made = Skill.from_dict(written)
    assert made.name == "geo_area" and written == before
    assert made.parameters == {
        "type": "object",
        "properties": {"a": {"type": "array", "items": {}}, "type": {}, "c": {"type": "number"}},
    }


def test_the_model_is_told_of_the_return_value_and_the_error_handling():
    extras = {
        "return_value": {"type": "float", "description": "斤"},
        "error_handling": {"a": "Ask"},
    }
    made = Skill.from_dict(FLAT | extras, lambda **_: "heavy")
    assert '"number", "description": "斤"' in made.definition["function"]["description"]
    call = execute([made], Call("weigh", {"grams": 1}))
    assert call.check == "result" and "Ask" in call.content


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda kilos, unit="": 0, r"\(grams, unit\).*\(kilos, unit\).*'grams'.*'kilos'"),
        (lambda kilos, **rest: 0, "no 'kilos'"),
        (lambda grams, unit: 0, "'unit' is optional"),
    ],
)
def test_a_mismatch_names_both_sides(function, message):
    with pytest.raises(DefinitionError, match=message):
        Skill.from_dict(FLAT, function)


def test_a_schema_default_and_the_caller_fill_the_function():
    def f(unit, who: Caller):
        return unit, who.id

    made = Skill.from_dict({"name": "f", "parameters": [{"name": "unit", "default": "oz"}]}, f)
    assert execute([made], Call("f"), Caller("ann")).result == ("oz", "ann")


def test_a_definition_alone_says_so_when_called():
    made = Skill.from_dict(FLAT)
    assert not made.implemented
    assert "only a definition" in execute([made], Call("weigh", {"grams": 1})).error


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": None}, "needs a .name"),
        ({"permissions": "staff"}, "Did you mean 'permission'"),
        ({"rules": []}, "as an option"),
        ({"description": 3}, "description"),
        ({"parameters": "grams"}, "must be a schema"),
        ({"parameters": {"grams": {"type": "float"}}}, "properties"),
        ({"parameters": [{"name": "a"}, {"name": "a"}]}, "twice"),
        ({"parameters": [{"name": "a", "type": "flaot"}]}, "a: unknown type 'flaot'"),
        ({"parameters": [{"name": "a", "minimum": "1"}]}, "a.minimum: .* not of type .number"),
        ({"parameters": [{"name": "a", "pattern": "("}]}, "pattern"),
        ({"parameters": [{"name": "a", "$ref": "#/$defs/gone"}]}, "not in this schema"),
        ({"parameters": [{"name": "a", "$ref": "http://schemas.invalid/a"}]}, "not in this schema"),
    ],
)
def test_a_faulty_definition_is_refused_with_the_cause(change, message):
    with pytest.raises(DefinitionError, match=message):
        Skill.from_dict(FLAT | change)


@pytest.mark.parametrize(
    "guard",
    [
        {"aproval": True},
        {"needsApproval": "always"},
        {"requires_confirmation": True},
        {"roles": ["admin"]},
        {"is_enabled": False},
        {"ask_first": True},
        {"需要审批": "是"},
        {"approval": None},
        {"metadata": {"policy": {"approval": True}}},
        {"parameters": SCHEMA | {"approval": True}},
        {"parameters": [{"name": "pin", "sensitive": True}]},
        {"approval": True, "function": FLAT | {"approval": False}},
    ],
)
def test_a_guard_that_would_do_nothing_is_refused(guard):
    with pytest.raises(DefinitionError):
        Skill.from_dict(FLAT | guard)


def test_other_keys_load_and_the_unusual_ones_are_logged(caplog):
    notes = {"author": "x", "version": 1.0, "tags": ["a"], "colour": "red", "strict": True}
    assert Skill.from_dict(FLAT | notes).definition["function"] == FLAT | {"strict": True}
    assert caplog.messages == ["weigh: the key 'colour' is ignored."]


def test_parameters_in_other_spellings_are_read_or_refused():
    assert Skill.from_dict({"name": "f", "parametersJsonSchema": SCHEMA}).parameters == SCHEMA
    listed = [{"name": "n", "in": "query", "schema": {"type": "integer"}}]
    made = Skill.from_dict({"name": "f", "parameters": listed})
    assert made.parameters["properties"] == {"n": {"type": "integer"}}
    with pytest.raises(DefinitionError, match="Did you mean 'parameters'"):
        Skill.from_dict({"name": "f", "args_schema": SCHEMA})


def test_a_free_form_object_takes_what_its_function_takes():
    free = {"name": "f", "parameters": {"type": "object"}}
    assert execute([Skill.from_dict(free, lambda **a: a)], Call("f", {"a": 1})).result == {"a": 1}
    assert execute([Skill.from_dict(free, lambda: 0)], Call("f", {"a": 1})).check == "arguments"


def test_one_bad_definition_leaves_the_rest_but_a_guard_on_the_list_does_not(save):
    skills = load_skills(save("a.json", json.dumps([{"name": "bad", "kind": "?"}, FLAT, 3])))
    assert ([each.name for each in skills], list(skills.skipped)) == (["weigh"], ["bad", "item 3"])
    with pytest.raises(DefinitionError, match="guard"):
        load_skills(save("a.json", json.dumps({"tools": [FLAT], "approval": True})))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("one.JSON", PASTED),
        ("spaces.jsonc", PASTED.replace("  ", "\xa0\u3000")),
        ("list.json", json.dumps([FLAT])),
        ("tools.json", json.dumps({"tools": [{"type": "function", "function": FLAT}]})),
        ("one.yml", yaml.dump(FLAT, allow_unicode=True)),
        ("documents.yaml", f"---\n{yaml.dump([FLAT])}---\n"),
    ],
)
def test_files_saved_on_windows(save, name, text):
    (made,) = load_skills(save(name, text.replace("\n", "\r\n"), "utf-8-sig"))
    assert made.definition["function"] == FLAT


def test_yaml_keeps_what_was_typed(save):
    text = "a: [no, NO, on, 2025-01-02, 007, 010, 12:30, 1_0, 3e123, 1e3, -2, 0.5, true, ~]\n404: x"
    words = ["no", "NO", "on", "2025-01-02", "007", "010", "12:30", "1_0", "3e123"]
    assert read_data(save("a.yaml", text)) == {"a": [*words, 1000, -2, 0.5, True, None], "404": "x"}
    merged = "a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2}\nc: {<<: *b}"
    assert read_data(save("a.yaml", merged))["c"] == {"x": 1, "y": 2}


def test_yes_and_no_are_flags_where_only_a_flag_fits(save):
    text = """
        name: f
        approval: no
        idempotent: yes
        parameters:
          - {name: country, type: string, enum: [no, se], required: yes}
          - {name: fast, type: bool, default: off, required: no}
    """
    (made,) = load_skills(save("f.yaml", text))
    assert (made.approval, made.idempotent) == (False, True)
    assert made.parameters["required"] == ["country"]
    assert made.parameters["properties"] == {
        "country": {"type": "string", "enum": ["no", "se"]},
        "fast": {"type": "boolean", "default": False},
    }


BOMB = "a0: &a0 {k: v}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(40)
)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '{"name": "a", "name": "b"}', "'name' is given twice"),
        ("a.yaml", "name: a\nname: b", "'name' is given twice"),
        ("a.json", '/*\n*/{"name"：1}', "line 2, column 10, at '：1}'"),
        ("a.json", '{"name": NaN}', "NaN"),
        ("a.json", "[" * 10**5, "nested more than"),
        ("a.json", "[" * 101 + "]" * 101, "nested more than"),
        ("a.yaml", "[" * 500 + "]" * 500, "nested more than"),
        ("a.yaml", BOMB, "aliases stand for"),
        ("a.yaml", "&a [*a]", "inside itself"),
        ("a.yaml", "a:\n\tb: 1", "line 2.*tabs"),
        ("a.yaml", "a: !!python/name:os.getcwd", "Not valid YAML"),
        ("a.yaml", "", "no skills"),
        ("a.yaml", "just words", "expected a definition"),
        ("a.json", json.dumps([{"name": "a.b"}, {"name": "a_b"}]), "two skills"),
        ("a.txt", "{}", r"\.yaml"),
        ("a.py", "x = 1\n1 / 0", "line 2: ZeroDivisionError"),
        ("a.py", "def f(:", "SyntaxError.*line 1"),
        ("a.py", "raise SystemExit(3)", "SystemExit"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(save, name, text, message):
    with pytest.raises(DefinitionError, match=f"{name}: .*{message}"):
        load_skills(save(name, text))


def test_a_file_that_is_missing_too_large_or_not_utf8(save, tmp_path):
    for path, message in [
        (tmp_path / "gone.json", "can't be read"),
        (save("big.json", " " * (MAX_SIZE + 1)), "larger than 16 MB"),
        (save("gbk.json", PASTED, "gbk"), "UTF-8"),
        (save("wide.yaml", "name: a", "utf-16"), "UTF-8"),
    ]:
        with pytest.raises(DefinitionError, match=message):
            load_skills(path)


def test_which_functions_of_a_python_file_become_skills(save):
    def names(text):
        return [each.name for each in load_skills(save("mine.py", text, "utf-8-sig"))]

    plain = "from os import getcwd\ndef a(): ...\ndef _b(): ...\ndef main(): ...\n"
    marked = plain + "from skillkit import skill\n@skill\ndef c(): ...\nalias = c\n"
    assert (names(plain), names(marked)) == (["a"], ["c"])
    assert names(marked + "skills = [_b, c]") == ["_b", "c"]


def test_each_load_of_a_python_file_is_fresh(save):
    save("neighbour_of_mine.py", "ONE = 1")
    text = (
        "from __future__ import annotations\n"
        "from dataclasses import dataclass\nfrom neighbour_of_mine import ONE\n"
        "@dataclass\nclass Side:\n    n: int\n@dataclass\nclass Box:\n    side: Side\n"
        "def f(box: Box): return box.side.n + ONE"
    )
    path = save("mine.py", text)
    old, new = load_skills(path), load_skills(path, text + " + 1")
    results = [execute(s, Call("f", {"box": {"side": {"n": 1}}})).result for s in (old, new)]
    assert results == [2, 3]


TEXT = st.text('/*"\\,]} \n\xa0a中', max_size=6)
DATA = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(DATA)
def test_comments_never_change_the_data(data):
    text = json.dumps(data, indent=1, ensure_ascii=False)
    assert parse_json(text.replace("\n", ' // "a, ]\n/* " */')) == data


def test_a_skill_from_a_function_loads_no_validator_and_no_client():
    code = (
        "import sys; from skillkit import Agent, skill; skill(len, name='f'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jsonschema_rs", "yaml", "skillkit.sources"} & set(loaded)


def test_the_model_sees_an_old_drafts_keywords_as_written():
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "type": "object",
        "properties": {"a": {"type": "integer"}, "b": {"$ref": "#/properties/a", "maximum": 1}},
        "dependencies": {"b": ["a"]},
    }
    made = Skill.from_dict({"name": "f", "parameters": schema}, lambda **given: given)
    assert made.parameters == schema
    assert execute([made], Call("f", {"a": 1, "b": 2})).result == {"a": 1, "b": 2}
    assert "a is required" in execute([made], Call("f", {"b": 2})).error
