"""The conversation benchmark's labels and runner, on scripted models."""

import pytest

from benchmarks.conversations import __main__ as runner
from benchmarks.conversations.labels import GROUPS, Turn, conversations, fresh_skills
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


def rows(name, turns, *replies):
    seen = runner.converse(name, [turn.user for turn in turns], scripted(*replies), "native")
    return list(runner.judged(name, turns, list(seen)))


def verdicts(*arguments):
    return [row.verdict for row in rows(*arguments)]


@pytest.mark.parametrize("name", SETS)
def test_an_ideal_script_passes_every_turn(name):
    found = [v for turns in conversations(name) for v in rows(name, turns, *script(turns))]
    assert [v.verdict.faults for v in found] == [[]] * 14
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
    [row] = rows("gym", [turn], calls(("list_classes", {})), "Bye for now, 王.")
    forbidden, no_question, said = row.verdict.faults
    assert (forbidden, said) == ("forbidden call to list_classes", 'it says "bye"')
    assert no_question.startswith('it does not say "? |') and row.in_chinese is False
    assert "it ended as round_limit" in verdicts("gym", [BOOKING], calls(BOOK))[0].faults
    [denied] = verdicts("gym", [BOOKING], calls(BOOK), "I couldn't get him booked.")
    assert denied.faults == ['it says "i couldn\'t"']


def test_a_model_error_fails_the_turn_and_keeps_its_calls():
    def broken(request):
        raise ModelError("gone")

    [verdict] = verdicts("gym", [Turn(user="Hi", ideal="")], calls(BOOK), broken)
    assert verdict.unasked_writes == 1
    assert "ended as failed" in verdict.faults[-1]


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
