"""Lesson 15: what its prose says of the saved outputs, and which model answers."""

import re

import pytest

from skillkit import Agent, ModelError, load_skills, replay
from skillkit.course import NOTEBOOKS, lesson15
from skillkit.evaluation import load_cases
from skillkit.examples import hotel
from tests.course.saved import Saved


@pytest.fixture(params=["en", "zh"])
def lesson(request):
    return Saved("15_fine_tuning", request.param)


def numbers(text):
    return [int(number) for number in re.findall(r"-?\d+", text)]


def called(timeline):
    return re.findall(r"^(?:Call|调用) +(.*)", timeline, re.M)


def test_the_tuned_model_reads_only_the_question(lesson):
    words = lesson.say("it read 283 tokens to write 15", "写 15 个 token，先读了 301 个")
    before = lesson.claim(words, cell="look(built_in")
    assert numbers(before)[-2:] == [lesson.say(283, 301), 15]
    assert '{"name":"get_bill","arguments":{"room":508}}' in before
    assert all(f"\n{each.name}: " in before for each in hotel.HOTEL)
    after = lesson.claim(lesson.say("prompt: 10 tokens", "提示词：19 个 token"), cell="look(alone")
    assert numbers(after)[-2] == lesson.say(10, 19)
    assert "get_bill room=508" in after and "get_booking" not in after


def test_the_untrained_model_makes_no_call(lesson):
    timeline = lesson.claim(lesson.say("until we cut it off", "用英文编了"), cell="small.preview")
    assert called(timeline) == []
    assert lesson.say("was cut off", "The total number of rooms") in timeline


def test_the_rows_are_of_three_kinds_and_the_loss_falls(lesson):
    odd = lesson.say("How my.", "一下还有吗。")
    rows = lesson.claim(odd, cell="lesson15.ROWS")
    assert all(part in rows for part in (odd, "=null", "| none", lesson.say("=433", "唇猛")))
    first, second, *_, last = lesson15.LOSSES
    assert first - second > 5 * (second - last) > 0


def test_training_helps_and_the_built_in_model_is_not_proved_worse(lesson):
    words = lesson.say("from 2 right to 14", "从答对 4 个提高到 15 个")
    assert numbers(lesson.claim(words, cell="bars("))[1:] == lesson.say([2, 14, 13], [4, 15, 12])
    words = lesson.say("13, the interval includes 0", "答对 12 个，但两者之差的置信区间包含 0")
    _, over_small, _, _, low, high = numbers(lesson.claim(words, cell="change = "))
    assert over_small > 30 and low < 0 < high


def test_its_mistakes_have_a_low_confidence(lesson):
    words = lesson.say("below 50% both times", "置信度不到 50%")
    rows = re.findall(r"\| ([^|]*) \| ([\d.]+)%", lesson.claim(words, cell="wrong = []"))
    wrote = lesson.say(["none", "get_bill room=512"], ['find_guest name="收拾"'])
    assert [output for output, sure in rows if float(sure) < 50] == wrote == [r[0] for r in rows]


def test_the_partner_takes_over(lesson):
    words = lesson.say("the partner worded the answer", "回答是搭档写的")
    sure = lesson.claim(words, cell="desk.run(question)")
    assert called(sure) == ["get_bill(room=508)"]
    assert sure.count(lesson.say("left a step", "把一步交给了")) == 1 and "native" in sure
    words = lesson.say("asked the wrong question", "由搭档向用户追问")
    lacking = lesson.claim(words, cell='desk.run("Please cancel')
    assert called(lacking) == [] and "booking_id" in lacking
    assert lesson.say("How many nights", "ID 是什么？") in lacking
    share = lesson.say("only 36% sure", "只有 40% 的把握")
    unsure = lesson.claim(share, cell='desk.run("Clean')
    right = lesson.say(
        ["request_cleaning(room=340)", "get_bill(room=512)"], ["request_cleaning(room=1302)"]
    )
    assert share in unsure and called(unsure) == right
    assert lesson.say("has been cleaned", "已请求清洁") in unsure


def test_a_wrong_skill_with_no_value_counts_as_no_call():
    table = Saved("15_fine_tuning", "zh").claim("熊猫那一题", cell="ConfidenceDial(")
    assert "熊猫一般能活多少年 | get_bill room=null" in table


def test_no_fresh_question_is_an_example_or_a_row():
    trained = {c.question for file in (hotel.EXAMPLES, lesson15.ROWS) for c in load_cases(file)}
    assert not trained & {case.question for case in load_cases(hotel.FRESH)}
    assert [case.calls for case in lesson15.cases(hotel.FRESH)].count([]) == 4


@pytest.mark.parametrize("mode", ["on", "first", "off"])
def test_without_the_file_only_the_recording_answers(mode, env_file, server):
    settings = f"SKILLKIT_MODEL=other\nSKILLKIT_BASE_URL={server.url}\nSKILLKIT_RECORDINGS={mode}"
    env_file.write_text(settings, encoding="utf-8")
    replay(NOTEBOOKS / "recordings/15_fine_tuning.json")
    desk = Agent(load_skills(lesson15.SKILLS), lesson15.tuned())
    assert "1280" in desk.run("What does 508 owe?").answer
    with pytest.raises(ModelError, match="Train it yourself"):
        desk.run("Is there a pool?")
    assert not server.requests


def test_the_learners_own_file_is_used_but_not_in_a_check(env_file, server, monkeypatch):
    env_file.write_text(f"SKILLKIT_MODEL=other\nSKILLKIT_BASE_URL={server.url}", encoding="utf-8")
    lesson15.OWN.touch()
    model = lesson15.tuned()
    assert (model.label, model.partner.label) == ("local:my_hotel.gguf", "other")
    assert lesson15.tuned(partner=False).partner is False
    monkeypatch.setenv("SKILLKIT_RECORDINGS", "only")
    assert lesson15.tuned().label == "local:hotel.gguf"
