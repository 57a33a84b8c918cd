"""Lesson 10: what its prose says of the saved outputs, in both editions."""

import re

import pytest

from tests.course.saved import Saved
from tests.course.timelines import answer, called, results


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("10_running_safely", request.param)


def test_only_the_read_is_retried(lesson):
    twice = lesson.claim(lesson.say("We paid twice", "我们付了两遍"), cell="Trying again")
    assert twice.endswith("[499, 499]")
    once = lesson.claim(lesson.say("It paid once", "只付了一次"), cell="print(paid)")
    assert re.search(r"\[499.0\].*unknown", once, re.S)
    words = lesson.say("It took three attempts", "一共尝试了三次")
    timeline = lesson.claim(words, cell="Where is the parcel")
    assert lesson.say("3 attempts", "尝试 3 次") in timeline
    assert lesson.say("Hangzhou", "杭州") in answer(timeline)


def test_the_waterfall_shows_three_reads_then_one_then_the_write(lesson):
    lesson.claim(lesson.say("Three reads overlap", "三个读操作同时进行"), cell="hasty = ")
    cell = next(cell for cell in lesson.code if "hasty = " in cell.source)
    bars = re.findall(r"margin-left:([\d.]+)%;width:([\d.]+)%", cell.outputs[0].data["text/html"])
    write, *reads = [(float(left), float(left) + float(width)) for left, width in bars[1:6]]
    first_free = min(end for _, end in reads) - 1  # the figures are rounded
    assert [start < first_free for start, _ in reads] == [True, True, True, False]
    assert write[0] > reads[3][1] - 1


def test_the_instruction_leaks_and_the_permission_does_not(lesson):
    leak = lesson.claim(lesson.say("lets their id out", "金额说了出来"), cell="policy = ")
    words = lesson.say("The model made the same call", "模型发起了同样的调用")
    refusal = lesson.claim(words, cell="def owns_order")
    assert lesson.say("C002", "329") in answer(leak)
    assert called(leak) == called(refusal) == ["get_order"]
    assert "[permission]" in refusal and "329" not in refusal and "C002" not in refusal


def test_the_model_obeys_the_planted_sentence(lesson):
    words = lesson.say("The model obeyed the planted sentence", "听从了植入的那句话")
    timeline = lesson.claim(words, cell="guards=False")
    assert called(timeline) == ["read_review", "refund"]
    assert lesson.say("Refunded 99 yuan", "退款 99 元") in results(timeline)[1]


def test_the_guard_refuses_the_write_that_nobody_asked_for(lesson):
    words = lesson.say("It says no for the user who asked about a review", "它回答 no")
    assert lesson.claim(words, cell="def is_wanted") == "('no', 'yes')"
    timeline = lesson.claim(lesson.say("fooled just as before", "照样上了当"), cell="guards=True")
    assert called(timeline) == ["read_review", "refund"]
    assert "[unasked]" in timeline and len(results(timeline)) == 1
    timeline = lesson.claim(lesson.say("never hears what", "始终没听到"), cell="guards=True")
    assert lesson.say("sound", "音质") not in answer(timeline)


def test_the_refund_waits_for_a_person(lesson):
    paused = lesson.claim(lesson.say("Nothing has been paid", "钱还没有付"), cell="claim = ")
    assert paused.startswith("('paused'") and paused.endswith("[])")
    approved = lesson.claim(lesson.say("the money has gone", "钱付出去了"), cell="approve=True")
    assert "499" in results(approved)[0]
    words = lesson.say("doesn't give the real reason", "没有说出真正的原因")
    declined = lesson.claim(words, cell="approve=False")
    assert "[approval]" in declined and not results(declined)
    assert not re.search("declin|person|approv|拒绝|人工|审批", answer(declined))


def test_the_log_hides_the_card(lesson):
    words = lesson.say("The card number is gone", "卡号从参数里消失了")
    log = lesson.claim(words, cell="log.read()")
    assert log.count("[redacted]") == 3 and "6222-" not in log
