"""The Chinese examples are the English ones, with only their text changed."""

import re

import pytest

from skillkit import Call, Skill, examples, execute, skill
from skillkit.choose.lint import lint
from skillkit.define.skill import FIELDS
from skillkit.examples import shop, zh
from skillkit.views import language

CHINESE = re.compile(r"[\u4e00-\u9fff]")
PAIRS = [(english, chinese) for english, chinese in zh.TWINS if isinstance(english, Skill)]
PAIRS += zip(shop.Shop().skills, zh.Shop().skills, strict=True)


def test_every_description_is_chinese_and_every_option_is_kept():
    for english, chinese in PAIRS:
        assert CHINESE.search(chinese.description), english.description
        for option in set(FIELDS) - {"description", "rules"}:
            assert getattr(chinese, option) == getattr(english, option)
        assert skill(chinese, keywords=[]).definition == chinese.definition
        for name, schema in english.parameters["properties"].items():
            twin = chinese.parameters["properties"][name]
            assert twin | {"description": ""} == schema | {"description": ""}
            assert "description" not in schema or twin["description"] != schema["description"]


@pytest.mark.parametrize(
    ("name", "arguments", "shown"),
    [
        ("search_products", {"name": "耳机"}, "旅行耳机"),
        ("track_parcel", {"order_id": "O1002"}, "已到达杭州中转站"),
        ("check_warranty", {"order_id": "O9"}, "没有订单 O9。"),
        ("cancel_order", {"order_id": "O1002"}, "状态是 shipped，但必须是 unpaid 或 paid。"),
        ("get_return_policy", {}, "送达后 30 天内"),
    ],
)
def test_the_shop_answers_in_chinese(name, arguments, shown):
    assert shown in execute(zh.Shop().skills, Call(name, arguments)).content


def test_no_english_sentence_is_left_in_the_shops_data():
    database = zh.Shop().db
    dump = "\n".join(database.connection.iterdump())
    assert not [text for text in dump.split("'")[1::2] if re.search("[A-Za-z] [A-Za-z]", text)]


def test_a_check_gets_the_examples_of_its_edition(monkeypatch):
    assert zh.in_edition(examples.calculator) is examples.calculator
    monkeypatch.setattr(language, "current", "zh")
    assert zh.in_edition(shop.Shop) is zh.Shop


def test_the_lint_finds_nothing_in_the_chinese_shop():
    assert list(lint(zh.Shop().skills)) == []
