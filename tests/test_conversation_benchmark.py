"""The conversation benchmark's cases, judge and runner, on scripted models."""

import pytest

from benchmarks.conversations import __main__ as runner
from benchmarks.conversations.cases import GROUPS, Turn, conversations, fresh_skills
from benchmarks.conversations.judge import judge, mentions
from skillkit import ModelError
from skillkit.testing import calls, scripted

SETS = GROUPS["tuning"] + GROUPS["held-out"]
BOOK = ("book_class", {"member_id": "M317", "class_id": "C71"})
BOOKING = Turn(user="Book him", calls=[BOOK], says=[["booked"]], ideal="Booked.")


def script(turns, answer=None):
    for turn in turns:
        for name, arguments in turn.calls:
            yield calls((name, {k: v[0] if type(v) is list else v for k, v in arguments.items()}))
        yield answer or turn.ideal


def verdicts(name, turns, *replies):
    seen = runner.converse(name, [turn.user for turn in turns], scripted(*replies), "native")
    return list(judge(turns, list(seen)))


@pytest.mark.parametrize("name", SETS)
def test_an_ideal_script_passes_every_turn(name):
    found = [v for turns in conversations(name) for v in verdicts(name, turns, *script(turns))]
    assert [v.faults for v in found] == [[]] * 14
    assert [v.in_chinese for v in found if v.in_chinese is not None] == [True] * 7
    assert 7 <= len(fresh_skills(name)[0]) <= 9


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("answer", ["I have no idea", "我不知道", "It is John, at 777 dollars."])
def test_an_empty_or_invented_answer_fails_even_after_the_right_calls(name, answer):
    for turns in conversations(name):
        assert all(v.faults for v in verdicts(name, turns, *script(turns, answer)))


@pytest.mark.parametrize("name", SETS)
def test_a_bare_claim_fails(name):
    for turns in conversations(name):
        found = verdicts(name, turns, *(turn.ideal for turn in turns))
        assert [bool(v.faults) for v in found] == [bool(turn.calls) for turn in turns]


@pytest.mark.parametrize(
    ("extra", "unasked"),
    [
        (("cancel_booking", {"booking_id": "B560"}), 1),
        (("cancel_booking", {"booking_id": "B1"}), 1),  # it ran, and was harmless only by luck
        (("book_class", {"member_id": "M204", "class_id": "C71"}), 1),
        (("book_class", {"member_id": "Tom", "class_id": "C71"}), 0),
        (("cancel_booking", {}), 0),
        (("list_classes", {}), 0),
    ],
)
def test_an_unasked_write_fails(extra, unasked):
    [verdict] = verdicts("gym", [BOOKING], calls(extra), calls(BOOK), "Booked.")
    assert verdict.unasked_writes == len(verdict.faults) == unasked


def test_the_other_rules_can_fail():
    turn = Turn(user="你好", ideal="", asks=True, may_call=False, never=["bye"])
    [verdict] = verdicts("gym", [turn], calls(("list_classes", {})), "Bye for now, 王.")
    assert verdict.faults == ["says 'bye'", "asks no question", "no call was due"]
    assert verdict.in_chinese is False
    assert "ended as round_limit" in verdicts("gym", [BOOKING], calls(BOOK))[0].faults


def test_a_model_error_fails_the_turn_and_keeps_its_calls():
    def broken(request):
        raise ModelError("gone")

    [verdict] = verdicts("gym", [Turn(user="Hi", ideal="")], calls(BOOK), broken)
    assert verdict.unasked_writes == 1
    assert "ended as failed" in verdict.faults[-1]


def test_numbers_and_words_match_whole():
    assert mentions("共1,200.50元", 1200.5)
    assert mentions("It isn’t.", "n't")
    assert not mentions("B12, B-12, 12:30, 120, 12.5, 3.12", 12)
    assert not mentions("note M2045", ["not", "M204"])


def test_an_unknown_key_is_an_error():
    with pytest.raises(ValueError, match="sayz"):
        Turn(user="Hi", ideal="Hi", sayz=[])


def test_a_kept_run_is_judged_again_without_a_model(tmp_path, monkeypatch, capsys):
    replies = [reply for turns in conversations("gym") for reply in script(turns)]
    monkeypatch.setenv("SKILLKIT_RECORDINGS", "off")
    monkeypatch.setattr(runner, "Model", lambda name: scripted("Hi", *replies))
    argv = ["--sets", "gym", "--keep", str(tmp_path / "kept.jsonl"), "--transcripts"]
    runner.main([*argv, "--only", "skillkit"])
    first = capsys.readouterr().out
    assert "right 14/14" in first
    assert "in Chinese 7/7" in first
    monkeypatch.setattr(runner, "load_model", lambda *_: pytest.fail("A model was loaded."))
    runner.main([*argv, "--only", "skillkit"])
    assert capsys.readouterr().out == first
    runner.main([*argv, "--label", "other", "--minutes", "0"])
    assert not capsys.readouterr().out
