"""Lesson 13: what its prose says of the recorded replies, in both editions."""

import re
from ast import literal_eval

import pytest

from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("13_inside_the_model", request.param)


def claim(lesson, english, chinese, cell):
    return lesson.claim(lesson.say(english, chinese), cell=cell)


def forced(strip):
    return re.findall(r"(\S+) \S+% (?:forced|被迫)", strip)


def percents(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


def test_a_drink_that_is_not_sold_gets_the_price_of_a_latte(lesson):
    run = claim(lesson, "looked up a latte", "却都是拿铁", "off_menu = ")
    assert re.search(r'get_price\(drink="(latte|拿铁)"', run)
    assert lesson.say("A cappuccino costs 28", "一杯拿铁 28") in run
    assert not re.search("^(Error|错误)", run, re.M)


def test_tools_calls_and_results_are_text(lesson):
    prompt = claim(lesson, "lines of the system message", "系统消息里的几行字", "print(prompt)")
    system, _, assistant = prompt.split("<|im_end|>")
    assert "get_price: " in system and "Today is" in system
    assert assistant.split() == ["<|im_start|>assistant", "<think>", "</think>"]
    added = claim(lesson, "in a *user's* turn", "放在**用户**的发言里", "removeprefix")
    assert added.startswith("<tool_call>") and "user\n<tool_response>28" in added


def test_a_good_call_is_sure_of_every_token(lesson):
    strip = claim(lesson, "all are green", "全是绿色", "on_menu = ")
    assert strip.startswith("<tool_call>") and min(percents(strip)) >= 90 and not forced(strip)
    assert {"get", lesson.say("m", "摩"), "2"} <= set(strip.split())


def test_the_chance_of_a_call_follows_the_question(lesson):
    sure, tea, greeting = percents(claim(lesson, "about 3 in 10", "大约是四分之一", "call_chance"))
    assert sure > 90 and tea == pytest.approx(lesson.say(30, 25), abs=2) and greeting == 0


def test_the_model_wanted_the_right_drink_and_the_grammar_forbade_it(lesson):
    strip = claim(lesson, "One token is red", "有一个 token 是红色的", "wrong = ")
    assert forced(strip) == [lesson.say("lat", "拿")]
    assert lesson.say("lat 0.42%", "拿 <0.01%") in strip
    wanted = claim(lesson, "99% sure of `c`", "73% 的把握", "weakest = ").splitlines()[1:]
    assert wanted[:3] == lesson.say(
        ["c 98.7%", "lat 0.4%", "es 0.4%"], ["红 73.0%", "red 12.6%", "tea 7.8%"]
    )
    allowed = claim(lesson, "`lat` won with 0.4%", "这五个全被禁止了", "def is_allowed")
    assert re.findall(r"(\S+) \| ✓", allowed) == lesson.say(["lat", "es"], [])


def test_a_required_call_is_forced_and_its_drink_is_made_up(lesson):
    strip = claim(lesson, "Nobody mentioned a mocha", "谁也没提过拿铁", '"required"')
    assert forced(strip) == ["<tool_call>", "get", "_price"]
    assert lesson.say("ocha", "铁") in strip.split()


def test_with_a_way_out_the_code_refuses(lesson):
    run = claim(lesson, "the call says `cappuccino`", "写的是 `红茶`", "def any_price")
    assert lesson.say('drink="cappuccino"', 'drink="红茶"') in run and "[rule]" in run
    assert re.search(lesson.say("Answer .*can't tell you the price", "回答 .*红茶不卖"), run)


def test_the_strict_form_is_as_described(lesson):
    sent = literal_eval(claim(lesson, "every parameter is required", "都是必填的", "strict = "))
    schema = sent["parameters"]
    assert sent["strict"] and schema["additionalProperties"] is False
    assert schema["required"] == ["drink", "cups"]
    assert {"type": "null"} in schema["properties"]["cups"]["anyOf"]


def test_typed_output_keeps_the_form_and_not_the_truth(lesson):
    good = claim(lesson, "a Python object", "一个 Python 对象", "def take_order")
    assert good == f"Order(drink='{lesson.say('mocha', '摩卡')}', cups=2)"
    strip = claim(lesson, "became an espresso", "又变成了拿铁", "Order).rounds")
    assert forced(strip) == ['{"', "drink", lesson.say("es", "拿")]
    other = claim(lesson, "sees `other`", "模型写了 20", "class OpenOrder")
    assert lesson.say("drink='other', cups=1)", "drink='其他', cups=20)") in other
