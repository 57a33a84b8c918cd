"""Files of cases, as people save them."""

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillkit import DefinitionError
from skillkit.evaluation import Case, load_cases

CASES = [
    Case("茶, twice", [{"name": "order", "arguments": {"item": "茶"}}, {"name": "pay"}]),
    Case("no", []),
]
JSONL = "\n".join(json.dumps({"question": c.question, "calls": c.calls, "id": 1}) for c in CASES)
CSV = 'question,skill,arguments\n"茶, twice",order,"{""item"": ""茶""}"\n,pay,\nno,,\n'
YAML = """
- question: 茶, twice
  calls: [{name: order, arguments: {item: 茶}}, {name: pay}]
- {question: no, calls: []}
"""


def load(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return load_cases(folder / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", JSONL),
        ("a.JSONL", "\ufeff" + JSONL.replace("\n", "\r\n\r\n")),
        ("a.jsonl", f"```jsonl\n// Tea\n# and more\n{JSONL}\n```"),
        ("a.yaml", YAML),
        ("a.csv", CSV),
        ("a.csv", f"```csv\n{CSV}```"),
        ("a.csv", "\ufeffMy cases,,\r\n,,\r\n" + CSV.replace("\n", "\r\n") + ",,\r\n"),
        ("a.csv", CSV.replace("question,skill,arguments", "问题,技能,参数")),
        (
            "a.csv",
            'sep=;\nNo; Skill;Question ;Arguments\n1;order;茶, twice;{"item": "茶"}\n;pay\n2;;no',
        ),
        ("a.tsv", 'question\tskill\targuments\n茶, twice\torder\t{"item": "茶"}\n\tpay\nno'),
    ],
)
def test_every_form_gives_the_same_cases(tmp_path, name, text):
    assert load(tmp_path, name, text) == CASES


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("a.jsonl", JSONL + '\n{"question": "?", "call": []}', "line 3: unknown key 'call'"),
        ("a.jsonl", '{"question": "?", "calls": [{"name": "a", "args": {}}]}', "unknown key .args"),
        ("a.jsonl", '{"question": ', "line 1: Not valid JSON"),
        ("a.jsonl", '{"a":' + "[" * 100_000, "nested"),
        ("a.jsonl", "[\n{}\n]", "Name it .json"),
        ("a.csv", "question,skill,arguments,never say", "Did you mean .never_says"),
        ("a.csv", "question,skill,arguments,says,says", "twice"),
        ("a.jsonl", "\n", "no cases"),
        ("a.yaml", "question: hi", "list of cases"),
        ("a.csv", "question,tool\nhi,order", "header row"),
        ("a.csv", "question,skill,args\nhi,order,{}", "header row"),
        ("a.csv", "question,skill,arguments\nhi,order,item=tea", "line 2: Not valid JSON"),
        ("a.csv", "question,skill,arguments\nhi, you,order,{}", "line 2: too many cells"),
        ("a.csv", 'question,skill,arguments\n"hi,order\nbye,\n', "unexpected end"),
        ("a.csv", "question,skill,arguments\n,order", "needs a question"),
        ("a.xlsx", "", "CSV UTF-8"),
    ],
)
def test_a_bad_file_says_where_and_why(tmp_path, name, text, why):
    with pytest.raises(DefinitionError, match=why):
        load(tmp_path, name, text)


def test_a_spreadsheet_can_give_results_and_check_the_answer(tmp_path):
    text = (
        "question,skill,with,skill_result,says,Never calls,result\n"
        'Tea?,count,"{""item"": ""tea""}",0,"0|none\n007",order|pay,passed\n,,,,sorry\n'
    )
    count = {"name": "count", "with": {"item": "tea"}, "result": 0}
    says = [[0, "none"], ["007"], ["sorry"]]
    assert load(tmp_path, "a.csv", text) == [
        Case("Tea?", [count], says=says, never_calls=["order", "pay"])
    ]


def test_another_encoding_is_refused(tmp_path):
    with pytest.raises(DefinitionError, match="UTF-8"):
        load(tmp_path, "a.csv", CSV, "gbk")


TEXT = st.text(',;\t"\n {}a茶\u2028', min_size=1).filter(lambda text: text == text.strip())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(TEXT, TEXT, st.sampled_from(",;\t"))
def test_any_text_survives_a_spreadsheet(tmp_path_factory, question, value, separator):
    path = tmp_path_factory.mktemp("cases") / "a.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = [["question", "skill", "arguments"], [question, "f", json.dumps({"x": value})]]
        csv.writer(file, delimiter=separator).writerows(rows)
    assert load_cases(path) == [Case(question, [{"name": "f", "arguments": {"x": value}}])]


def test_an_unknown_key_is_an_error(tmp_path):
    path = tmp_path / "cases.yaml"
    path.write_text("- {question: Hi, calls: [], note: x, answer_has: Hello}", encoding="utf-8")
    with pytest.raises(DefinitionError, match="case 1: unknown key 'answer_has'"):
        load_cases(path)
