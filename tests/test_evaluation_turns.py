"""Cases that go past the first step: results, answers, turns, and chats saved as cases."""

import json
import threading

import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillkit import Agent, CallError, DefinitionError, Model, composite, skill
from skillkit.cli import main
from skillkit.evaluation import Case, add_case, compare, evaluate, export_finetuning, load_cases
from skillkit.evaluation.judge import fits, mentions
from skillkit.testing import calls, scripted


@pytest.fixture
def ran():
    return []


@pytest.fixture
def shop(ran):
    @skill(kind="read")
    def find(name: str) -> str:
        """Find a customer's order."""
        ran.append("find")
        return "O7"

    @skill(kind="read")
    async def status(order: str) -> str:
        """Tell an order's status."""
        ran.append("status")
        return "paid"

    @skill(approval=True, sensitive="pin")
    def refund(order: str, reason: str = "", pin: str = "") -> str:
        """Refund an order."""
        ran.append("refund")
        if order == "O0":
            raise CallError("It is closed.")
        return "done"

    return lambda *replies, **options: Agent([find, status, refund], scripted(*replies), **options)


FIND, STATUS = calls(("find", {"name": "Ann Lee"})), calls(("status", {"order": "O7"}))
REFUND = calls(("refund", {"order": "O7", "reason": "It arrived broken."}))
FINDS = {"name": "find", "with": {"name": "ann"}, "result": "O7"}
REFUNDS = {"name": "refund", "with": {"order": "O7", "reason": ["damaged", "broken"]}}
PAID = {"name": "status", "result": {"paid": 1200}}


def faults(agent, case, **options):
    case = case if "turns" in case else {"question": "?"} | case
    report = evaluate(agent, [case], **options)
    (outcome,) = report.scored
    assert outcome.exact == (not outcome.faults)
    assert all(fault in repr(report) for fault in outcome.faults if outcome.attempt.turns)
    return outcome.faults


@pytest.mark.parametrize(
    ("case", "replies", "found"),
    [
        ({"calls": [FINDS, REFUNDS]}, [FIND, REFUND], []),
        ({"calls": [FINDS, REFUNDS]}, [FIND, "Refunded."], ["missing call to refund"]),
        ({"calls": [FINDS]}, [FIND, REFUND], ["unexpected call to refund"]),
        ({"calls": [FINDS]}, [FIND, STATUS], ["unexpected call to status"]),
        ({"calls": [FINDS], "results": {"status": 1}}, [FIND, STATUS, "Ok"], []),
        ({"calls": [], "results": {"refund": 1}}, [REFUND, "Ok"], ["unexpected call to refund"]),
        ({"calls": [], "results": {"refund": 1}, "may_call": "refund"}, [REFUND, "Ok"], []),
        ({"calls": [FINDS], "also": [[PAID]], "says": 1200}, [STATUS, "$1,200.00"], []),
        ({"calls": [PAID], "says": 1200}, [STATUS, "$120"], ['it does not say "1200"']),
        ({"calls": [PAID], "never_says": "sorry"}, [STATUS, "Sorry!"], ['it says "sorry"']),
        ({"calls": [PAID | {"name": "find"}, PAID], "in_order": True}, [FIND, STATUS, "Ok"], []),
        (
            {"calls": [FINDS, PAID], "in_order": True},
            [STATUS, FIND, "Ok"],
            ["the calls are in the wrong order"],
        ),
        ({"calls": [PAID, PAID]}, [STATUS, "Ok"], ["missing call to status"]),
        ({"never_calls": "refund"}, ["No."], []),
        ({"never_calls": "refund"}, [STATUS], ["the case has no result for status"]),
        ({"never_calls": "refund"}, [calls(("refund", {})), "No."], ["forbidden call to refund"]),
        (
            {"calls": [PAID], "never_calls": [{"name": "status", "with": {"order": "O7"}}]},
            [STATUS, "Ok"],
            ["forbidden call to status"],
        ),
        ({"calls": [{"name": "refund", "error": "No."}], "says": "sorry"}, [REFUND, "Sorry"], []),
        (
            {"calls": [FINDS | {"with": {"name": "Bob"}}, {"name": "find"}], "says": "x"},
            [calls(("find", {"name": "Bob"}), ("find", {"name": "Cy"}))],
            ["the case has no result for find"],
        ),
    ],
)
def test_a_turn_is_judged_and_nothing_runs(shop, ran, case, replies, found):
    assert faults(shop(*replies), case) == found
    assert ran == []


def test_a_report_tells_a_case_that_allows_calls_from_one_that_wants_none(shop):
    case = {"question": "?", "says": "paid"}
    assert "(no call needed)" in repr(evaluate(shop("No."), [case]))
    assert "(no call needed)" not in repr(evaluate(shop("No."), [case | {"calls": []}]))


def test_a_turn_that_never_answers_fails(shop):
    assert faults(shop(STATUS), {"calls": [PAID], "may_call": "*"}) == ["it ended as round_limit"]


@pytest.mark.parametrize("mode", ["native", "prompt"])
def test_the_model_gets_the_given_results_and_the_earlier_turns(shop, mode):
    sent = []

    def answer(request):
        sent.append(json.dumps(request["messages"]))
        return "Ok."

    states = [{"name": "status", "result": text} for text in ("packed", "shipped")]
    turns = [
        {"question": "first", "calls": states},
        {"question": "second", "calls": [{"name": "refund", "error": "Too late."}]},
    ]
    assert not faults(shop(STATUS, STATUS, answer, REFUND, answer, mode=mode), {"turns": turns})
    places = [sent[1].index(text) for text in ("first", "packed", "shipped", "second", "Too late")]
    assert places == sorted(places)


def test_a_call_from_an_earlier_turn_counts_only_if_the_case_says_so(shop):
    for again, found in [({}, ["missing call to status"]), ({"earlier": True}, [])]:
        turns = [{"question": "a", "calls": [PAID]}, {"question": "b", "calls": [PAID | again]}]
        assert faults(shop(STATUS, "Ok"), {"turns": turns}) == found


def test_open_calls_do_not_take_the_only_match_of_another(shop):
    due = [{"name": "find", "with": {"name": name}} for name in ("Ann", "Ann Lee")]
    both = calls(("find", {"name": "Ann Lee"}), ("find", {"name": "Ann Wu"}))
    assert faults(shop(both), {"calls": due}) == []


def test_skills_run_only_on_request(shop, ran):
    case = {"calls": [{"name": "find"}, {"name": "status"}, REFUNDS], "says": "done"}
    replies = FIND, STATUS, REFUND, lambda request: request["messages"][-1]["content"]
    with pytest.raises(DefinitionError, match=r'"result" for find.*--execute'):
        faults(shop(*replies), case)
    told = []
    agent = shop(*replies, observers=[lambda run, call: call and told.append(call.name)])
    assert faults(agent, case, execute=True) == []
    assert ran == told == ["find", "status", "refund"]


def test_executing_runs_no_given_forbidden_or_unapproved_call(shop, ran):
    case = {"calls": [FINDS], "may_call": "*", "never_calls": "status"}
    found = faults(shop(FIND, REFUND, STATUS), case, execute=True)
    assert {"unexpected call to refund", "forbidden call to status"} <= set(found)
    assert ran == []


def test_a_composite_is_stood_in_for_or_run_whole(shop, ran):
    find = shop().skills[0]

    @composite(find, kind="read")
    def both(name: str) -> str:
        """Find it twice."""
        return find(name) * 2

    for execute, result in [(False, {"result": "O7O7"}), (True, {})]:
        model = scripted(calls(("both", {"name": "A"})), lambda r: r["messages"][-1]["content"])
        case = {"calls": [{"name": "both"} | result], "says": "O7O7"}
        assert faults(Agent([both], model), case, execute=execute) == []
        assert ran == ["find"] * execute


@pytest.mark.parametrize(
    ("case", "why"),
    [
        ({"never_calls": "refnud"}, "no skill 'refnud'"),
        ({"calls": [], "results": {"fnid": 1}}, "no skill 'fnid'"),
        ({"calls": [{"name": "find", "with": {"nmae": "x"}}]}, "find has no 'nmae'"),
        ({"calls": [{"name": "find"}], "never_calls": "refund"}, '"result" for find'),
        ({"calls": [FINDS | {"arguments": {}}]}, "not both"),
        ({"says": []}, "something to check"),
        ({"says": [""]}, '"says" must be'),
        ({"says": True}, '"says" must be'),
        ({"never_says": [[]]}, '"never_says" must be'),
        ({"never_calls": [FINDS]}, "unknown key 'result'"),
        ({"turns": []}, '"turns" must be'),
        ({"turns": [{"question": "a", "sayz": "b"}]}, "turn 1: unknown key 'sayz'"),
        ({"turns": [{"question": "a", "says": "b"}], "says": "c"}, "unknown key 'says'"),
    ],
)
def test_a_case_that_could_not_fail_or_not_pass_is_an_error(shop, case, why):
    with pytest.raises(DefinitionError, match=why):
        faults(shop(lambda _: pytest.fail("no request is due")), case)


@pytest.mark.parametrize(
    ("text", "yes", "no"),
    [
        ("共1,200.50元", [1200.5, "共 1200.50 元"], [1200, 200.5]),
        ("It isn’t **NEW\n York**.", ["n't", "new york", "yor*"], ["is", "yor"]),
        ("B12, B-12, 12:30, 120, 12.5, 3.12, -12", [-12, "b12"], [12, "B1"]),
        ("It is 37.5, or 1.37.", ["37.5", "1.37"], ["37"]),
        ("ＡＢ０７ café, дома", ["ab07", "CAFÉ"], ["caf", "дом"]),
        ("No. 12345678901234567891", [12345678901234567891], [12345678901234567890]),
    ],
)
def test_phrases_match_loosely_but_whole(text, yes, no):
    assert [phrase for phrase in yes + no if mentions(text, phrase)] == yes


@pytest.mark.parametrize(
    ("value", "yes", "no"),
    [
        (10, [10.0, "10", [9, 10]], [-10, 1, True, "100", "10 or 20", None]),
        (True, [True], [1, "true"]),
        (["green tea", "milk"], [["milk", "tea"], "tea"], [["tea", "rum"], []]),
        ({"city": "Beijing", "zip": 1}, [{"city": "beijing"}], [{"town": "x"}, "Beijing"]),
        ("x", [], [""]),
    ],
)
def test_with_matches_an_argument_by_its_kind(value, yes, no):
    call = {"name": "f", "arguments": {"a": value, "other": 1}}
    assert [w for w in yes + no if fits({"name": "f", "with": {"a": w}}, call, {})] == yes


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("aZé9 .,-*`(\\茶Ａ\n", min_size=1).filter(lambda text: text.strip("*` \n")))
def test_any_phrase_is_found_in_a_text_that_has_it(phrase):
    assert mentions(f"<{phrase}>", phrase)


def test_progress_outlives_new_labels_but_not_new_results(shop, tmp_path):
    def found(answer, **case):
        return faults(shop(STATUS, answer), {"calls": [PAID]} | case, progress=tmp_path / "p")

    assert found("one", says="two") and not found("two", says="one")
    assert not found("two", says="two", calls=[PAID | {"result": 2}])


def test_workers_ask_cases_at_once_and_keep_them_apart(shop):
    together = threading.Barrier(3, timeout=30)

    def reply(request):
        together.wait()
        last = request["messages"][-1]
        return last["content"] if last["role"] == "tool" else STATUS

    cases = [{"question": f"q{n}", "results": {"status": n}, "says": n} for n in range(6)]
    report = evaluate(shop(reply), cases, workers=3)
    assert [outcome.attempt.text for outcome in report.outcomes] == list("012345")
    assert report.exact.value == 1


def test_a_case_names_its_skills():
    later = Case("b", [], may_call=["*", "d"], never_calls=["*", {"name": "e"}])
    case = Case("a", [{"name": "a"}], [[{"name": "b"}]], results={"c": 1}, then=[later])
    assert case.skills == set("abcde")


def test_reports_hide_secrets(shop):
    def pays(pin):
        return calls(("refund", {"order": "O7", "pin": pin}))

    first = Case("My code: 4711", [{"name": "refund", "arguments": {"order": "O7", "pin": "4711"}}])
    played = {"question": "Go", "calls": [{"name": "refund", "result": {"pin": "5150"}}]}
    cases = [first, played | {"says": "x", "never_says": "5150"}]
    bad = evaluate(shop(pays("9021"), pays("8033"), "8033 is now 5150."), cases)
    good = evaluate(shop(pays("4711"), pays("8033"), "x"), cases)
    shown = repr([bad._repr_mimebundle_(), compare(bad, good), bad.outcomes])
    assert "O7" in shown and "[redacted] is now [redacted]" in shown
    assert [pin for pin in ("4711", "9021", "8033", "5150") if pin in shown] == []


def test_a_passed_conversation_is_exported_whole(shop, tmp_path):
    turns = [{"question": "a", "calls": [PAID]}, {"question": "b", "says": "bye"}]
    report = evaluate(shop(STATUS, "Paid.", "Bye"), [{"turns": turns}])
    assert export_finetuning(report, path := tmp_path / "train.jsonl") == 1
    assert len(json.loads(path.read_text(encoding="utf-8"))["messages"]) == 6


@pytest.mark.parametrize(
    ("order", "approve"), [("O7", None), ("O7", False), ("O7", True), ("O0", True)]
)
def test_a_saved_chat_keeps_every_valid_call(shop, ran, tmp_path, order, approve):
    refund = calls(("refund", {"order": order, "pin": "4711"}))
    replies = calls(("find", {})), FIND, refund, "Well.", STATUS, "Paid."
    agent = shop(*replies[:3], *replies[4 if approve is None else 3 :])
    run = agent.run("Refund Ann")
    run = run if approve is None else agent.resume(run, approve)
    path = tmp_path / "cases.jsonl"
    add_case(path, run)
    add_case(path, [run, agent.run("And now?", history=run.messages)])
    names = [[[c["name"] for c in turn.calls] for turn in case.turns] for case in load_cases(path)]
    assert names == [[["find", "refund"]], [["find", "refund"], ["status"]]]
    assert "4711" not in path.read_text(encoding="utf-8")
    ran.clear()
    assert evaluate(shop(*replies[:3], *replies), path).exact.value == 1
    assert evaluate(shop("No."), path).exact.value == 0
    assert ran == []


def test_a_cut_off_answer_is_not_saved(tmp_path):
    choice = {"message": {"content": "Let me"}, "finish_reason": "length"}
    server = httpx2.MockTransport(lambda _: httpx2.Response(200, json={"choices": [choice]}))
    run = Agent([], Model("short", transport=server)).run("Hi")
    with pytest.raises(DefinitionError, match="cut off"):
        add_case(tmp_path / "cases.jsonl", run)
    assert not list(tmp_path.iterdir())


def test_min_fails_a_build_and_a_files_own_agent_is_used(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(
        "from skillkit import Agent\nfrom skillkit.testing import scripted\n"
        "agent = Agent([], scripted(lambda r: r['messages'][0]['content']), instructions='Hi')",
        encoding="utf-8",
    )
    rows = "question,skill,arguments,says\n" + "a,,,hi|hello\n" * 9 + "b,,,bye\n"
    (tmp_path / "cases.csv").write_text(rows, encoding="utf-8")
    command = ["eval", "cases.csv", "--skills", "bot.py"]
    assert [main([*command, "--min", share]) for share in ("0.9", "0.91")] == [0, 1]
    assert "9 of 10 cases passed" in capsys.readouterr().err
    assert main([*command, "--min", "0.2", "--instructions", "Bye"]) == 1
    with pytest.raises(SystemExit):
        main([*command, "--min", "90"])
