"""Any result becomes one string, and a declared one is checked."""

import json
import sqlite3
from collections import namedtuple
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from uuid import UUID

import pandas as pd
import pytest
from pydantic import BaseModel

from skillkit import CallError, Skill
from skillkit.check.validation import check_result
from skillkit.serialize import to_text


@dataclass
class Point:
    x: float


class Order(BaseModel):
    at: Point


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ("as it is", "as it is"),
        (None, "null"),
        ([], "[]"),
        (157.0, "157.0"),
        ({"城市": "杭州"}, '{"城市": "杭州"}'),
        ({"mean": float("nan"), "low": -float("inf")}, '{"mean": "NaN", "low": "-Infinity"}'),
        ({date(2025, 1, 2): Decimal("1.10")}, '{"2025-01-02": "1.10"}'),
        ([datetime(2025, 1, 2, 3, 4)], '["2025-01-02T03:04:00"]'),
        ([UUID(int=0)], '["00000000-0000-0000-0000-000000000000"]'),
        ({10, 9, "a"}, '[9, 10, "a"]'),
        ({1: "a", "1": "b"}, '[["1", "a"], ["1", "b"]]'),
        ("好".encode(), "好"),
        (b"\xff\x00", "<2 bytes of binary data>"),
        ([Enum("Size", {"BIG": "l"}).BIG], '["l"]'),
        (Order(at=Point(float("nan"))), '{"at": {"x": "NaN"}}'),
        (namedtuple("Pair", "a b")(1, 2), '{"a": 1, "b": 2}'),
        (object(), "<object object>"),
        ([(n for n in [1])], '["<generator object>"]'),
        (["\udcff"], r'["\udcff"]'),
    ],
    ids=lambda _: "",
)
def test_results_keep_their_meaning(result, text):
    assert to_text(result) == text


def test_tables():
    frame = pd.DataFrame({"city": ["a", "a", "b"], "n": [1, 2, 4]})
    assert json.loads(to_text(frame))[2] == {"city": "b", "n": 4}
    assert (
        to_text(frame.groupby("city").n.sum()) == '[{"city": "a", "n": 3}, {"city": "b", "n": 4}]'
    )
    assert to_text({"sum": frame.n.sum(), "all": frame.n.values}) == '{"sum": 7, "all": [1, 2, 4]}'
    assert to_text(pd.Series({2024: 5})) == '[{"index": 2024, "value": 5}]'
    long = json.loads(to_text(pd.DataFrame({"n": range(1500)})))
    assert len(long["rows"]) == 1000 and "1000 of 1500" in long["note"]


def test_database_rows():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    assert to_text(database.execute("select 1 as n").fetchall()) == '[{"n": 1}]'
    database.close()


def test_nothing_makes_it_raise():
    class Broken:
        def __str__(self):
            raise RuntimeError

    loop = [1]
    loop.append(loop)
    assert "circular" in to_text(loop)
    assert "Broken" in to_text(Broken())


@pytest.mark.parametrize(
    ("declared", "good", "bad"),
    [
        ({"type": "float"}, [1, 2.5, Decimal("1.5")], ["1.5", None, True, float("nan")]),
        ({"type": "string"}, ["a", date(2025, 1, 2)], [1]),
        ({"type": "int", "minimum": 0}, [0], [-1, 0.5]),
        ({"type": "dict", "properties": {"x": {"type": "float"}}}, [Point(1), {"y": 1}], ["{}"]),
    ],
)
def test_a_declared_result_is_checked_and_never_converted(declared, good, bad):
    made = Skill.from_dict({"name": "f", "return_value": declared})
    for result in good:
        check_result(made, result)
    for result in bad:
        with pytest.raises(CallError, match="result must") as caught:
            check_result(made, result)
        assert caught.value.check == "result"


def test_linked_records_are_written_once_and_shared_ones_each_time():
    people = [{"id": n} for n in range(30)]
    for person in people:
        person["friends"] = [other for other in people if other is not person]
    assert to_text(people[0]).count('"id"') == 30
    doubled = [1]
    for _ in range(60):
        doubled = [doubled, doubled]
    assert "<shown above>" in to_text(doubled)
    rows = [{"home": home} for home in [{"city": "Wuhan"}] * 200_000]
    assert to_text(rows) == json.dumps(rows)
