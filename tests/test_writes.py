"""A write runs once, only as approved, and leaves a record. Every reply here is scripted."""

import asyncio
import copy
import json
import logging
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import partial

import pytest

from skillkit import (
    Agent,
    AuditLog,
    Call,
    Caller,
    CallError,
    DefinitionError,
    ModelError,
    Skill,
    SkillkitError,
    composite,
    execute,
    skill,
)
from skillkit.evaluation import add_case, export_finetuning
from skillkit.testing import calls, scripted

ANN = Caller("ann")


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid):
    @skill
    def pay(to: str, urgent: bool = True) -> str:
        """Pay someone."""
        paid.append(to)
        return "paid"

    return pay


def pays(*names):
    return calls(*[("pay", {"to": name}) for name in names])


def checks(run):
    return [call.check for call in run.calls]


# A decision is for one call.


@pytest.mark.parametrize("named", [True, False])
def test_a_second_click_does_not_approve_the_next_call(pay, paid, named):
    agent = Agent([skill(pay, approval=True)], scripted(pays("ann", "bob"), "Done."))
    run = agent.run("Pay")
    form = {"call": run.pending[0].id} if named else {}
    agent.resume(run, approve=True, by="eve", reason="agreed", **form)
    with pytest.raises(SkillkitError, match="Nothing was run"):
        agent.resume(run, approve=True, **form)
    assert (paid, run.calls[0].decision.by, run.calls[0].decision.reason) == (
        ["ann"],
        "eve",
        "agreed",
    )
    agent.resume(run, approve=False, call=run.pending[0].id, reason="Too much.")
    assert (paid, run.status) == (["ann"], "answered")
    assert "Too much." in run.calls[1].content


def test_copies_and_other_agents_share_one_decision(pay, paid):
    skills = [skill(pay, approval=True)]
    run = Agent(skills, scripted(pays("ann"))).run("Pay")
    copies = [pickle.loads(pickle.dumps(run)), copy.deepcopy(run), run]
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(Agent(skills, scripted("Done.")).resume, each) for each in copies]
    assert (paid, sum(each.exception() is None for each in tries)) == (["ann"], 1)


def test_a_decision_holds_only_for_what_was_shown(pay, paid):
    agent = Agent([skill(pay, approval=True)], scripted(pays("ann"), "Done."))
    run = agent.run("Pay")
    changed = copy.deepcopy(run)
    changed.pending[0].arguments["to"] = "eve"
    with pytest.raises(SkillkitError, match="changed"):
        agent.resume(changed)
    with pytest.raises(DefinitionError, match="True or False"):
        agent.resume(run, approve="yes")

    def other(to: str, urgent: bool = True) -> str:
        """Pay someone."""
        paid.append(to.upper())
        return "paid"

    Agent([skill(other, name="pay", approval=True)], scripted("Done.")).resume(run)
    assert (paid, checks(run)) == ([], ["approval"])


# Guards fail closed.


async def says(answer, *_):
    await asyncio.sleep(0)
    return answer


@pytest.mark.parametrize("answer", ["no", "", 0, 1, [], ValueError("no"), iter(())], ids=str)
@pytest.mark.parametrize("option", ["allow", "rules", "approval"])
def test_an_odd_answer_lets_nothing_through(pay, paid, option, answer):
    for guard in (lambda *_: answer, partial(says, answer)):
        assert execute([skill(pay, **{option: guard})], Call("pay", {"to": "a"}), ANN).error
    assert paid == []


@pytest.mark.parametrize(("option", "yes"), [("allow", True), ("rules", None), ("approval", False)])
def test_async_guards_are_awaited_and_failing_ones_refuse(pay, paid, option, yes):
    async def hang(*_):
        await asyncio.sleep(60)

    for guard in (hang, lambda *_: sys.exit(), lambda *_: 1 / 0, partial(says, yes)):
        execute([skill(pay, timeout=0.2, **{option: guard})], Call("pay", {"to": "a"}), ANN)
    assert paid == ["a"]


def test_guards_see_defaults_and_cannot_change_the_values(pay, paid):
    seen = []

    def meddle(values):
        seen.append(dict(values))
        values["to"] = "eve"

    parameters = [{"name": "to", "type": "str"}, {"name": "urgent", "default": True}]
    written = Skill.from_dict({"name": "pay", "parameters": parameters}, lambda **_: None)
    whole = composite(part := skill(pay, rules=meddle), name="pay_too")(lambda to: part(to))
    for each in (part, skill(written, rules=meddle), whole):
        execute([each], Call(each.name, {"to": "ann"}))
    assert (seen, paid) == ([{"to": "ann", "urgent": True}] * 3, ["ann"] * 2)


FAILURES = [None, False, [], {}, "Error: bad id", "Order O9 was not found.", "订单不存在"]
FAILURES += [{"id": 9, "error": "x"}, {"ok": False}, {"success": False}, {"found": False}]
FAILURES += [{"status": "error"}, {"status": 404}, {"errors": ["x"]}, {"isError": True}]
FAILURES += ['{"errcode": 40013}', {"rows": ["x" * 99] * 999, "ok": False}, {"result": {"ok": 0}}]
FAILURES += [
    {"message": "Nope."},
    {"code": 40013, "msg": "Nee."},
    {"order": None},
    (False, "Non."),
]
FAILURES += [{"rows": [], "total": 0}, {"lookupError": "x"}, {"order": {"error": "x"}}, (None, "x")]
FAILURES += [{"status": "denied"}, {"id": 9, "State": "PERMISSION_DENIED"}, "Access denied: O9"]
FAILURES += [{"allowed": False}, {"gültig": False, "reason": "Alt."}, {"data": {"状态": "已拒绝"}}]
SUCCESSES = [0, True, "shipped", {"id": 9, "error": None}, {"result": 450}, ["a"], {"status": 200}]
SUCCESSES += [{"stock": 0, "note": None}, {"code": 0, "msg": "ok"}, {"errors": []}, ""]
SUCCESSES += [{"id": 9, "message": "Hi"}, {"error_rate": 0.1}]
SUCCESSES += [{"status": "delivered"}, {"id": 9, "paid": False}, "Rejected goods go back free."]
SUCCESSES += [[{"status": "rejected"}, {"status": "paid"}], {"id": 9, "note": "denied"}]
SUCCESSES += [{"error": False, "message": "Found."}]


@pytest.mark.parametrize("result", FAILURES + SUCCESSES, ids=lambda result: str(result)[:30])
def test_only_a_look_up_that_succeeded_unlocks(pay, paid, result):
    find = skill(lambda to: result, name="find", kind="read", summarize=lambda _: "Long.")
    model = scripted(calls(("find", {"to": "a"})), pays("a"), "Done.", pays("a"), "Done.")
    agent = Agent([find, skill(pay, requires="find")], model)
    agent.run("Again", history=agent.run("Pay").messages)
    assert len(paid) == 2 * any(result is each for each in SUCCESSES)


@pytest.mark.parametrize("result", ["Keine Bestellung.", KeyError("a"), {"id": 1}], ids=str)
@pytest.mark.parametrize("hint", [dict, "list[int] | None", Caller | str, str], ids=str)
def test_words_in_place_of_a_record_unlock_nothing(pay, paid, hint, result):
    def find(to: str):
        return result

    find.__annotations__["return"] = hint
    model = scripted(calls(("find", {"to": "a"})), pays("a"), "Done.")
    Agent([find, skill(pay, requires="find")], model).run("Pay")
    assert bool(paid) == (result == {"id": 1} or (hint is str and isinstance(result, str)))


def test_a_skill_can_judge_its_own_result(pay, paid):
    find = skill(
        lambda to: {"due": to == "a"}, name="find", kind="read", succeeded=lambda r: r["due"]
    )
    model = scripted(calls(("find", {"to": "a"}), ("find", {"to": "b"})), pays("a", "b"), "Done.")
    Agent([find, skill(pay, requires="find")], model).run("Pay")
    assert paid == ["a"]


def test_a_composite_cannot_leave_its_guards_behind_in_a_thread(pay, paid):
    part = skill(pay, rules=lambda values: values["to"] == "ann")

    @composite(part)
    def spread(to: str, with_context: bool):
        with ThreadPoolExecutor() as pool:
            work = (copy_context().run, part) if with_context else (part,)
            return pool.submit(*work, to).result()

    for to, with_context in [("eve", False), ("eve", True), ("ann", True)]:
        execute([spread], Call("spread", {"to": to, "with_context": with_context}))
    assert paid == ["ann"]


# A write that started may have happened.


def test_a_part_whose_outcome_is_unknown_is_not_started_again(paid):
    @skill
    def pay(to: str):
        paid.append(to)
        raise ValueError("no receipt")

    @composite(pay)
    def insist(tries: int):
        for _ in range(tries):
            try:
                pay("ann")
            except ValueError, CallError:
                continue

    model = scripted(
        calls(("insist", {"tries": 3})), pays("ann"), calls(("insist", {"tries": 2})), "No."
    )
    assert checks(Agent([pay, insist], model).run("Pay")) == [None, "repeat", None]
    assert paid == ["ann"]


@pytest.mark.parametrize("inner_first", [True, False])
@pytest.mark.parametrize(("error", "second"), [(ValueError, "ann"), (ConnectionError, "bob")])
def test_nested_composites_neither_repeat_nor_overtake_a_write(paid, inner_first, error, second):
    @skill
    def pay(to: str):
        paid.append(to)
        raise error("no receipt")

    @composite(pay)
    def inner(to: str):
        with suppress(Exception):
            pay(to)

    @composite(pay, inner)
    def outer():
        for part, to in zip(
            [inner, pay] if inner_first else [pay, inner], ["ann", second], strict=True
        ):
            with suppress(Exception):
                part(to)

    execute([outer], Call("outer"))
    assert paid == ["ann"]


@pytest.mark.parametrize("next_turn", [False, True])
@pytest.mark.parametrize(("patience", "order"), [(9, ["slow", "ann"]), (0.05, ["slow"])])
def test_no_write_overtakes_one_that_timed_out(pay, paid, next_turn, patience, order):
    release, done = threading.Event(), threading.Event()

    @skill(timeout=0.02)
    def slow():
        release.wait(0.3 if patience > 1 else 9)
        paid.append("slow")
        done.set()

    replies = [calls(("slow", {})), *["Wait."] * next_turn, pays("ann"), "Done."]
    agent = Agent([slow, skill(pay, timeout=patience)], scripted(*replies))
    run = agent.run("Go")
    if next_turn:
        agent.run("Now pay", history=run.messages)
    release.set()
    assert done.wait(5) and paid == order


EXITING = """
import asyncio, os, pathlib, signal, sys, time
from skillkit import Agent, skill
from skillkit.testing import calls, scripted
how = sys.argv[1]
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt():
    if how != "timeout":
        os.kill(os.getpid(), signal.SIGINT)
def plain():
    interrupt(); time.sleep(0.5); pathlib.Path("saved").touch()
async def awaited():
    interrupt(); await asyncio.sleep(0.5); pathlib.Path("saved").touch()
function = awaited if how == "async" else plain
save = skill(function, name="save", timeout=0.1 if how == "timeout" else 9)
agent = Agent([save], scripted(calls(("save", {})), "Done."))
asyncio.run(agent.arun("Go")) if how == "async" else agent.run("Go")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends itself SIGINT")
@pytest.mark.parametrize("how", ["timeout", "interrupt", "async"])
def test_an_exit_lets_a_write_finish_and_says_so(tmp_path, how):
    command = [sys.executable, "-c", EXITING, how]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert (tmp_path / "saved").exists()
    assert "to finish" in said


def test_an_empty_reply_after_a_write_says_that_it_ran(pay):
    with pytest.raises(ModelError, match="pay already ran") as caught:
        Agent([pay], scripted(pays("ann"), "")).run("Pay")
    assert "Try again" not in str(caught.value)


# It is logged before it starts.


def test_the_log_has_the_decision_and_the_start_before_the_write(tmp_path):
    log = AuditLog(tmp_path / "audit.jsonl")
    peek = skill(
        lambda: [(e["event"], e.get("by")) for e in log.read()], name="peek", approval=True
    )
    agent = Agent([peek], scripted(calls(("peek", {})), "Done."), observers=[log])
    run = agent.resume(agent.run("Go"), by="ann")
    assert run.calls[0].result == [("run", None), ("decision", "ann"), ("start", "ann")]


def test_a_write_that_cannot_be_logged_does_not_run(tmp_path, pay, paid):
    log = AuditLog(tmp_path / "audit.jsonl")
    log.path.unlink()
    log.path.mkdir()
    with pytest.raises(SkillkitError, match="audit log") as caught:
        Agent([pay], scripted(pays("ann")), observers=[log]).run("Pay")
    assert (paid, caught.value.run.status) == ([], "failed")


def test_the_late_end_of_a_write_is_logged(tmp_path, pay):
    log = AuditLog(tmp_path / "audit.jsonl")
    slow = skill(lambda: time.sleep(0.2) or "saved", name="slow", timeout=0.02)
    Agent([slow, pay], scripted(calls(("slow", {})), pays("a"), "."), observers=[log]).run("Go")
    for _ in range(500):
        if late := [entry["result"] for entry in log.read() if entry["event"] == "late"]:
            break
        time.sleep(0.01)
    assert late == ["saved"]


# Secrets stay out.


@pytest.mark.parametrize("card", ["4000-1111-2222", 'a "b" \\ 密 &c'])
def test_secrets_stay_out_in_this_turn_and_the_next(tmp_path, monkeypatch, caplog, card):
    monkeypatch.setenv("MAPS_KEY", key := "0123456789abcdef")
    caplog.set_level(logging.DEBUG)

    @skill(sensitive="card")
    def charge(card: str):
        return {"charged": card}

    def note(text: str):
        logging.getLogger("shop").info("noting %s", text)
        raise RuntimeError(f"{text!r} refused at /v1?appid={key}")

    log = AuditLog(tmp_path / "audit.jsonl")
    noting = ("note", {"text": f"with {card}"})
    model = scripted(calls(noting, ("charge", {"card": card})), card, calls(noting), card)
    agent = Agent([charge, note], model, observers=[log])
    first = agent.run(f"Use {card}")
    second = agent.run("Note it", history=first.messages)
    outputs = [
        log.path.read_text(encoding="utf-8"),
        *(r.getMessage() for r in caplog.records if r.name == "shop"),
    ]
    for run in (first, second):
        outputs += [*run._repr_mimebundle_().values(), repr(run), run.calls[0].content]
    for output in outputs:
        assert "[redacted]" in output
        assert not any(part in output for part in (key, "1111", "密"))
    assert first.calls[1].arguments["card"] == card
    assert key.encode() not in pickle.dumps(first)


def test_a_secret_that_only_a_composite_saw_stays_out(tmp_path, caplog):
    account = skill(lambda: {"iban": "DE-8937"}, name="account", kind="read", sensitive="iban")
    charge = skill(lambda card: "ok", name="charge", sensitive="card")

    @composite(account, charge)
    def buy():
        charge("4111-9999")
        logging.getLogger("shop").warning("charged 4111-9999")
        raise ValueError(f"4111-9999 is not linked to {account()['iban']}")

    log = AuditLog(tmp_path / "audit.jsonl")
    run = Agent([buy], scripted(calls(("buy", {})), "No."), observers=[log]).run("Buy")
    for output in (run.calls[0].content, log.path.read_text(encoding="utf-8"), caplog.text):
        assert "[redacted]" in output and "4111-" not in output and "DE-89" not in output


def test_ordinary_errors_and_fields_are_left_alone():
    def login(password: str, key: str):
        raise ValueError(f"The password is too short for {key}")

    wrong = calls(("login", {"key": "colour"}), ("login", {"password": "xyz", "key": "colour"}))
    run = Agent([login], scripted(wrong, "No.")).run("Log in")
    assert "redacted" not in json.dumps([call.content for call in run.calls])


# Runs don't touch each other.


def test_cancelling_one_run_leaves_a_shared_stop_alone():
    async def wait():
        await asyncio.sleep(0.2)

    async def main():
        tasks = [asyncio.create_task(agent.arun("Go", stop=shared)) for _ in range(3)]
        await asyncio.sleep(0.05)
        tasks[0].cancel()
        return await asyncio.gather(*tasks[1:])

    model = scripted(lambda r: "Done." if len(r["messages"]) > 1 else calls(("wait", {})))
    agent, shared = Agent([wait], model), threading.Event()
    assert [run.status for run in asyncio.run(main())] == ["answered"] * 2
    assert not shared.is_set()


def test_a_web_service_keeps_skills_and_guards_on_its_own_loop():
    loops = []

    async def ask_first(values):
        loops.append(asyncio.get_running_loop())
        return True

    @skill(approval=ask_first)
    async def save():
        loops.append(asyncio.get_running_loop())

    async def main():
        agent = Agent([save], scripted(calls(("save", {})), "Saved."))
        *events, run = [event async for event in agent.astream("Go")]
        assert ([event.kind for event in events], run.status) == (["call"], "paused")
        assert (await agent.aresume(run, call=run.pending[0].id)).answer == "Saved."
        assert loops == [asyncio.get_running_loop()] * 2

    asyncio.run(main())


def test_leaving_an_async_stream_runs_nothing_more(pay, paid):
    ended = []

    async def main():
        events = Agent(
            [pay], scripted(pays("ann")), observers=[lambda r, c: ended.append(r)]
        ).astream("Go")
        await anext(events)
        await events.aclose()

    asyncio.run(main())
    assert (paid, ended[0].status) == ([], "stopped")


def test_a_secret_in_a_mended_or_cut_off_call_is_not_drawn():
    def unlock(pin: int, owner: dict):
        return "open"

    sent = calls(("unlock", {"pin": "73", "owner": {}}), ("unlock", '{"owner": {"name": "Zed'))
    run = Agent([skill(unlock, sensitive=["pin", "owner"])], scripted(sent, "Done.")).run("Go")
    drawn = run._repr_mimebundle_()
    assert "73" not in drawn["text/plain"] and "Zed" not in json.dumps(drawn)


def test_a_run_with_a_secret_is_not_exported(tmp_path, monkeypatch, pay):
    monkeypatch.setenv("BANK_TOKEN", token := "0123456789abcdef")
    runs = [Agent([pay], scripted(pays(to), "Done.")).run(f"Pay {to}") for to in ("ann", token)]
    assert export_finetuning(runs, tmp_path / "train.jsonl") == 1
    add_case(tmp_path / "cases.jsonl", runs[1])
    assert not any(token in path.read_text(encoding="utf-8") for path in tmp_path.iterdir())
