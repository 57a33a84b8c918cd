import json

import pytest

from skillkit import Skill
from skillkit.choose.lint import lint
from skillkit.cli import main
from skillkit.examples.basics import calculator, get_inventory


def definition(description="Book a table.", name="book", required=None, **properties):
    required = list(properties) if required is None else required
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": description, "parameters": parameters}


def text(description="The guest's name.", **more):
    return {"type": "string", "description": description, **more}


def rules(*definitions):
    return [finding.rule for finding in lint(map(Skill.from_dict, definitions))]


@pytest.mark.parametrize(
    ("rule", "flawed"),
    [
        ("no-description", definition("")),
        ("vague", definition("Handles various things.")),
        ("vague", definition("处理各种数据")),
        ("long", definition("Book a table. " * 30)),
        ("long", definition("预订餐厅座位" * 12)),
        ("negative", definition("Book a table. Never call this for a bar.")),
        ("negative", definition("预订座位，不要用于外卖")),
        ("many-parameters", definition(**dict.fromkeys("uvwxyz", text()))),
        ("undescribed", definition(guest={"type": "string"})),
        ("catch-all", definition(keyword=text("The keyword."))),
        ("catch-all", definition(keyword=text("订单号、用户名或商品名"))),
        ("many-jobs", definition(action=text(enum=["add", "drop", "list", "move"]))),
        ("enum", definition(seats={"type": "integer", "enum": ["1", "2"]})),
        ("enum", definition(seats=text(type="array", items={"type": "integer", "enum": [True]}))),
        ("bounds", definition(seats=text(type="integer", minimum=5, maximum=1))),
        ("required", definition(required=["guest"])),
        ("default", definition(area=text(enum=["in", "out"], default="roof"))),
        ("default", definition(quiet=text(type="boolean", default="maybe"))),
        ("no-default", definition(required=[], guest=text())),
        ("date-format", definition(startDate=text("When."))),
        ("choices", definition(area=text("One of: inside, terrace."))),
        ("unbounded", definition(quantity=text("How many.", type="integer"))),
    ],
)
def test_each_rule(rule, flawed):
    assert rules(flawed) == [rule]


def test_good_definitions_are_left_alone():
    assert lint([calculator, get_inventory]) == []
    date = text("The day, as YYYY-MM-DD.")
    assert rules(definition(date=date, quantity=text(type="integer", minimum=1))) == []
    assert rules(definition("Search the web.", query=text("Words that the page contains."))) == []


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Get the current weather for a city.", "Fetch a city's weather.", True),
        ("查询订单的状态", "获取订单状态", True),
        ("Create an order.", "Cancel an order.", False),
        ("Convert metres to feet.", "Convert feet to metres.", False),
        ("Turn on the light in a room.", "Turn off the light in a room.", False),
        ("查询订单的状态", "查询用户的积分", False),
    ],
)
def test_overlap(first, second, alike):
    assert rules(definition(first, "one"), definition(second, "two")) == ["overlap"] * alike


def test_a_thousand_copies_give_one_finding_each():
    assert rules(*(definition(name=f"book{n}") for n in range(1000))) == ["overlap"] * 999


def test_names_and_requirements():
    first = Skill.from_dict(definition("Lay a table.", "lay"), requires=["book", "cook"])
    second = Skill.from_dict(definition(), requires=["lay"])
    found = {finding.rule: finding.severity for finding in lint([first, second, second])}
    assert found.items() >= {"duplicate": "error", "circle": "error", "requires": "warning"}.items()


def test_the_command(tmp_path, capsys):
    path = tmp_path / "skills.json"
    path.write_text(json.dumps([definition()]), encoding="utf-8")
    assert main(["lint", str(path), "--budget"]) == 0
    assert "tokens in every request" in capsys.readouterr().out
    path.write_text(json.dumps([definition("")]), encoding="utf-8")
    assert main(["lint", str(path)]) == 1
    assert "book: error: Say what it does" in capsys.readouterr().out
    assert main(["lint", str(tmp_path / "missing.json")]) != 0
    assert "missing.json" in capsys.readouterr().err
