"""Lesson 6: what its prose says of its outputs, in both editions."""

import re

import pytest

from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("06_execution", request.param)


def outcomes(table):
    return [row.split(" | ")[-1] for row in table.splitlines()[1:]]


def test_the_models_call_crashes_the_naive_executor(lesson):
    printed = lesson.claim(lesson.say("a correct call", "无可挑剔"), cell="The program crashed")
    assert re.match(r'divide {"a":1250,"b":0}\n.* ZeroDivisionError', printed)


def test_each_executor_does_to_the_bad_calls_what_the_prose_says(lesson):
    say = lesson.say
    naive = outcomes(lesson.claim(say("The last two crash", "后两个崩溃了"), cell="try_all(naive)"))
    assert naive[:3] == [say("The shop is now closed!", "店铺已关闭！"), "0", "121212"]
    assert [text.startswith(say("CRASH", "崩溃")) for text in naive[3:]] == [True] * 2
    careful = lesson.claim(say("No crash, and no", "没有崩溃，也没有"), cell="try_all(careful)")
    assert [text[:9] for text in outcomes(careful)] == ['{"error":'] * 5
    assert "\\u" not in careful
    ours = lesson.claim(say("One row differs", "有一行不一样"), cell="try_all(packaged)")
    error, result = say(("Error", "Result 36"), ("错误", "结果 36"))
    assert re.findall(f"^({error}|{result})", ours, re.M) == [error, error, result, error, error]


def test_the_chinese_edition_shows_the_executors_errors_in_chinese():
    shown = Saved("06_execution", "zh").output("try_all(packaged)")
    assert "product_id 必须是 string，而不是 null" in shown
    assert "没有名为 'close_shop' 的技能" in shown


def test_the_model_explains_the_error(lesson):
    said = lesson.claim(lesson.say("This one explains", "选择了解释"), cell="content = careful(")
    assert lesson.say("can't divide by zero", "不能除以 0") in said


def test_the_guard_stops_a_scripted_guess(lesson):
    free = lesson.claim(lesson.say("its stock is 0", "查出的库存是 0"), cell="guess = ")
    guarded = lesson.claim(lesson.say("never ran", "根本没有运行"), cell="guards=True")
    result = re.compile(r"^(Result|结果) +0$", re.M)
    assert result.search(free) and "[invented]" not in free
    assert "[invented]" in guarded and not result.search(guarded)


def test_the_real_model_makes_up_an_id(lesson):
    words = lesson.say("`blue_kettle`, and the guard let it through", "两次都被拦下")
    run = lesson.claim(words, cell="max_rounds=2")
    sent = re.findall(r'get_stock\(product_id="(\w+)"', run)
    assert sent == lesson.say(["blue_kettle"], ["blue_bottle"] * 2)
    assert run.count("[invented]") == lesson.say(0, 2)
    assert re.search(lesson.say("Result +0", "回答 .*？\n.*2 轮的上限"), run)
