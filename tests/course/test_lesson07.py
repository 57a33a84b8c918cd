"""Lesson 7: what its prose says of the recorded replies, in both editions."""

import ast
import inspect
import re

import pytest

from skillkit.loop import loop
from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("07_returning_results", request.param)


def stock_in(answer):
    """Each product with its number, whichever of the two is named first."""
    products, numbers = re.findall(r"[AB]\d{4}", answer), re.findall(r"\b\d+\b", answer)
    return dict(zip(products, map(int, numbers), strict=True))


def test_one_reply_has_both_calls(lesson):
    asked = lesson.claim(lesson.say("One reply, two calls", "有两个调用"), cell="question = {")
    assert len({call_id for call_id, _, _ in ast.literal_eval(asked)}) == 2
    assert re.findall(r"[AB]\d{4}", asked) == ["A0045", "B0012"]


def test_crossed_results_swap_the_numbers_and_paired_ones_do_not(lesson):
    crossed = lesson.claim(lesson.say("numbers are swapped", "数字对调了"), cell="*crossed]")
    assert stock_in(crossed) == {"A0045": 120, "B0012": 37}
    paired = lesson.claim(lesson.say("its own number", "自己的数字"), cell="*results], tool_choice")
    assert stock_in(paired) == {"A0045": 37, "B0012": 120}


def test_a_missing_message_has_the_effect_that_is_described(lesson):
    refusal = lesson.claim(lesson.say("status 400", "状态码 400"), cell="([question, *results])")
    assert "400" in refusal and "tool_call_id" in refusal
    half = lesson.claim(lesson.say("doesn't mention B0012", "都是 37 件"), cell="*results[:1]")
    assert stock_in(half) == lesson.say({"A0045": 37}, {"A0045": 37, "B0012": 37})


def test_the_pieces_add_up_to_the_answer(lesson):
    printed = lesson.claim(lesson.say("pieces are the answer", "完整的回答"), cell="pieces = [")
    pieces = ast.literal_eval(printed)
    assert len(pieces) > 5
    assert stock_in("".join(pieces)) == {"B0012": 120}


def test_the_model_guesses_a_result_until_it_must_wait_for_it(lesson):
    hasty = lesson.claim(lesson.say("first number is 0", "第一个数是 0"), cell="task = ")
    assert re.fullmatch(r'get_inventory .* -> 8\ncalculator {"num1":0,.*\s+.*\b200\b.*', hasty)
    words = lesson.say("The 8 in the second call", "第二个调用里的 8")
    steps = lesson.claim(words, cell="loop(task, EXAMPLES, parallel")
    assert re.fullmatch(r'get_inventory .* -> 8\ncalculator {"num1":8,.* 200.0\s+.*200.*', steps)
    assert lesson.say("3 requests", "3 次请求") in lesson.output("run = agent.run(task)")


def test_the_loop_that_is_quoted_is_the_one_in_the_package(lesson):
    def statements(source):
        return list(map(ast.dump, ast.parse(source).body[0].body))

    [quoted] = re.findall(r"```python\n(def loop.*?)    \.\.\.\n```", lesson.prose, re.S)
    assert statements(quoted) == statements(inspect.getsource(loop))[:3]


def test_the_readers_loop_is_short_and_has_the_same_steps_and_comments():
    [ours] = (c.source for c in Saved("07_returning_results").code if "def loop" in c.source)
    landmarks = re.compile(r"\bask\(|answer_calls\(|if not reply|# .*")
    assert landmarks.findall(ours) == landmarks.findall(inspect.getsource(loop))[:6]
    assert len(ours.splitlines()) <= 12
