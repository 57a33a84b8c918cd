"""The BFCL benchmark, on made-up cases and a scripted model."""

import json

import pytest

from benchmarks import baseline, bfcl
from benchmarks.bfcl_data import CATEGORIES, Entry, load, sample
from benchmarks.bfcl_score import mistake
from skillkit import Call
from skillkit.testing import calls, scripted

PROPERTIES = {
    "city": {"type": "string"},
    "days": {"type": "integer"},
    "budget": {"type": "float"},
    "point": {"type": "tuple", "items": {"type": "float"}},
    "room": {"type": "dict", "properties": {"bed": {"type": "any"}}},
}
PARAMETERS = {"type": "dict", "properties": PROPERTIES, "required": ["city"]}
FUNCTION = {"name": "trip.plan", "description": "Plan a trip.", "parameters": PARAMETERS}
ALLOWED = {
    "city": ["New York", "NYC"],
    "days": ["", 1],
    "budget": ["", 5.0],
    "point": ["", [1.0, 2.5]],
    "room": ["", {"bed": ["King size"], "view": ["", True]}],
}


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        ({"city": "new-york."}, None),
        ({"city": "NYC", "budget": 5, "point": [1.0, 2.5], "room": {"bed": "kingsize"}}, None),
        ({}, "missing"),
        ({"city": "York"}, "value"),
        ({"city": "NYC", "days": True}, "value"),
        ({"city": "NYC", "days": 1.0}, "value"),
        ({"city": "NYC", "point": [2.5, 1.0]}, "value"),
        ({"city": "NYC", "room": {"view": True}}, "value"),
        ({"city": "NYC", "pets": 0}, "unexpected"),
    ],
)
def test_scoring_rules(arguments, kind):
    entry = Entry("x", "simple_python", [], [FUNCTION], [{"trip.plan": ALLOWED}])
    why = mistake(entry, [Call("trip_plan", arguments)])
    assert (why and why.split(":")[0]) == kind


def test_parallel_calls_go_in_any_order_and_each_counts_once():
    entry = Entry("x", "parallel", [], [FUNCTION], [{"trip.plan": {"city": [c]}} for c in "ab"])
    a, b = (Call("trip_plan", {"city": city}) for city in "ab")
    assert mistake(entry, [b, a]) is None
    assert mistake(entry, [a, a]) and mistake(entry, [a]) and mistake(entry, [a, b, b])


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "possible_answer").mkdir()
    for category in CATEGORIES:
        ids = [f"{category}_{n}" for n in range(2 if category == "irrelevance" else 6)]
        case = {"question": [[{"role": "user", "content": "Go"}]], "function": [FUNCTION]}
        for folder, row in (
            (".", case),
            ("possible_answer", {"ground_truth": [{"trip.plan": ALLOWED}]}),
        ):
            text = "\n".join(json.dumps({"id": id_, **row}) for id_ in ids)
            (tmp_path / folder / f"BFCL_v4_{category}.json").write_text(text, encoding="utf-8")
    return tmp_path


def test_samples_are_seeded_balanced_and_disjoint(directory):
    entries = load(directory)
    first, second = ({entry.id for entry in sample(entries, 3, skip=skip)} for skip in (0, 3))
    assert not first & second and len(first | second) == len(entries)
    assert sample(entries, 2) == sample(entries[::-1], 2) != sample(entries, 2, seed=1)
    assert {entry.category for entry in sample(entries, 2)[:7]} == set(CATEGORIES)


def test_both_sides_are_scored_with_equal_weights_and_kept(directory, monkeypatch, capsys):
    requests = []

    def model(reply):
        return scripted(lambda request: requests.append(request) or reply)

    monkeypatch.setenv("SKILLKIT_RECORDINGS", "off")
    monkeypatch.setattr(bfcl, "Model", lambda name: model(calls(("trip_plan", {"city": "NYC"}))))
    monkeypatch.setattr(bfcl, "baseline", lambda: model("I can't."))
    command = [str(directory), "--keep", str(directory / "kept.jsonl"), "--count", "3"]
    assert bfcl.main([*command, "--minutes", "0"]) == 1 and not requests
    assert bfcl.main(command) == 0
    asked = len(requests)
    capsys.readouterr()
    assert bfcl.main(command) == 0 and len(requests) == asked
    [total] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("  all")]
    assert "14% (" in total and "86% (" in total and "+71% (" in total


@pytest.mark.parametrize("text", ["No.", "<tool_call>[{</tool_call>", "<tool_call>[1]</tool_call>"])
def test_an_unreadable_baseline_reply_makes_no_call(text):
    assert baseline.read(text) == {"role": "assistant", "content": text}
