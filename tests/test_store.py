"""Runs that outlive their process, and a seeded walk over all that can befall a write."""

import copy
import json
import random
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing, suppress
from datetime import date

import pytest

from skillkit import Agent, AuditLog, Caller, CallError, Image, SkillkitError, composite, skill
from skillkit.testing import calls, scripted

SERVICE = """
import os, sys
from skillkit import Agent, SkillkitError, skill
from skillkit.testing import calls, scripted

@skill(approval=True)
def pay(to: str) -> str:
    with open("ledger", "a") as file:
        file.write(to)
    if to == "crash":
        os._exit(9)
    return "paid"

model = scripted(calls(("pay", {"to": sys.argv[2]})) if sys.argv[1] == "ask" else "Done.")
agent = Agent([pay], model, store="runs.db")
if sys.argv[1] == "ask":
    print(agent.run("Pay").id)
else:
    run = agent.load(sys.argv[2])
    print("loaded", flush=True)
    input()
    try:
        print(agent.resume(run, approve=True, call=run.pending[0].id, by=sys.argv[1]).status)
    except SkillkitError:
        print("refused")
"""


def service(folder, *words):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", SERVICE, *words], cwd=folder, **pipes)


def test_of_six_processes_that_approve_at_once_one_runs_the_write(tmp_path):
    run_id = service(tmp_path, "ask", "ann").communicate()[0].strip()
    clerks = [service(tmp_path, f"clerk {n}", run_id) for n in range(6)]
    assert [clerk.stdout.readline() for clerk in clerks] == ["loaded\n"] * 6
    for clerk in clerks:
        print(file=clerk.stdin, flush=True)
    said = [clerk.communicate()[0].strip() for clerk in clerks]
    assert Counter(said) == {"answered": 1, "refused": 5}
    assert (tmp_path / "ledger").read_text(encoding="utf-8") == "ann"
    run = Agent([], scripted(""), store=tmp_path / "runs.db").load(run_id)
    assert (run.answer, run.calls[0].decision.by) == ("Done.", f"clerk {said.index('answered')}")


def test_a_kill_in_mid_write_leaves_its_outcome_unknown(tmp_path):
    run_id = service(tmp_path, "ask", "crash").communicate()[0].strip()
    service(tmp_path, "clerk", run_id).communicate("\n")
    agent = Agent([], scripted("I will check."), store=tmp_path / "runs.db")
    run = agent.load(run_id)
    assert (run.status, run.calls[0].check) == ("stopped", "outcome unknown")
    with pytest.raises(SkillkitError, match="stopped"):
        agent.resume(run)
    sent = agent.run("Well?", history=run.messages).rounds[0].request["messages"]
    assert [message["role"] for message in sent] == ["user", "assistant", "tool", "user"]
    assert "outcome unknown" in sent[2]["content"]


def test_a_run_loads_as_it_was_and_is_not_taken_for_dead_while_it_runs(tmp_path):
    def look():
        other = Agent([], scripted(""), store=tmp_path / "runs.db")
        status = other.load(other.store.ids()[0]).status
        return {"status": status, "day": date(2026, 1, 2), "chart": Image(b"\x89PNG")}

    agent = Agent([look], scripted(calls(("look", {})), "好"), store=tmp_path / "runs.db")
    run = agent.run("Go", caller=Caller("ann", ["a"], {"team": 3}))
    loaded = agent.load(run.id)
    assert (loaded.messages, loaded.caller) == (run.messages, run.caller)
    assert loaded._repr_mimebundle_() == run._repr_mimebundle_()
    assert (loaded.calls[0].result["status"], loaded.calls[0].result["day"]) == (
        "running",
        "2026-01-02",
    )
    assert (agent.store.ids("answered"), agent.store.ids("paused")) == ([run.id], [])
    assert [path.name for path in tmp_path.iterdir()] == ["runs.db"]


def test_a_store_that_cannot_be_used_is_named(tmp_path):
    def opened(name):
        return Agent([], scripted(""), store=tmp_path / name)

    with pytest.raises(SkillkitError, match="no run 'x'"):
        opened("new.db").load("x")
    (tmp_path / "text.db").write_bytes(b"not a database" * 99)
    for name, change in [("new.db", "PRAGMA user_version=2"), ("shop.db", "CREATE TABLE a (b)")]:
        with closing(sqlite3.connect(tmp_path / name)) as db:
            db.execute(change)
    for name, why in {
        "new.db": "newer",
        "shop.db": "another",
        "text.db": "not a d",
        "a/b": "Can't",
    }.items():
        with pytest.raises(SkillkitError, match=why):
            opened(name)
    with pytest.raises(SkillkitError, match="store="):
        Agent([], scripted("")).load("x")


class World:
    """A bank, a model that asks at random, and people who click too often. It notes each fault."""

    CARD = "4000-1111-2222"
    FATES = ("ok", "ok", "refuses", "crashes", "loses", "hangs")

    def __init__(self, seed, folder, stored):
        self.random, self.folder, self.stored = random.Random(seed), folder, stored
        self.version, self.faults, self.hanging = 0, [], []
        self.approved, self.started = Counter(), Counter()
        self.unknown, self.unanswered, self.copies = set(), set(), []
        self.clicked, self.shared_stop = set(), threading.Event()
        self.restart()

    def restart(self):
        @skill(
            timeout=0.05, approval=lambda v: v["big"], sensitive="card", version=str(self.version)
        )
        def pay(run: str, fate: str, card: str, big: bool = True):
            return self.write(run, fate, big, version)

        @composite(small := skill(pay, approval=False), timeout=0.05)
        def pay_small(run: str, fate: str, card: str):
            return small(run, fate, card, False)

        version, self.log = self.version, AuditLog(self.folder / "audit.jsonl")
        store = self.folder / "runs.db" if self.stored else None
        self.agent = Agent(
            [pay, pay_small], scripted(self.reply), observers=[self.log], store=store
        )

    def reply(self, request):
        if self.random.random() < 0.1:
            return "Done."
        wanted = []
        for _ in range(self.random.randint(1, 3)):
            fate = self.random.choice(self.FATES)
            arguments = {
                "run": next(m["content"] for m in request["messages"] if m["role"] == "user"),
                "fate": fate,
                "card": self.CARD,
            }
            name, more = self.random.choice(
                [("pay", {}), ("pay", {}), ("pay", {"big": False}), ("pay_small", {})]
            )
            wanted += [(name, arguments | more)] * self.random.randint(1, 2)
        return calls(*wanted)

    def write(self, run, fate, big, version):
        key = (run, fate, big)
        self.started[*key, version] += 1
        logged = [
            e for e in self.log.read() if e["event"] == "start" and e["arguments"]["run"] == run
        ]
        rules = {
            "not approved": big and self.started[*key, version] > self.approved[*key, version],
            "started again": key in self.unknown,
            "overtook": run in self.unanswered,
            "not logged": len(logged) < sum(n for k, n in self.started.items() if k[0] == run),
        }
        self.faults += [(fault, key) for fault, broken in rules.items() if broken]
        if fate == "refuses":
            raise CallError(f"Not with {self.CARD}.")
        self.unknown |= {key} if fate in ("crashes", "loses") else set()
        self.unanswered |= {run} if fate in ("loses", "hangs") else set()
        if fate == "hangs":
            self.hanging.append(release := threading.Event())
            release.wait(30)
            self.unanswered.discard(run)
        elif fate != "ok":
            raise (ValueError if fate == "crashes" else ConnectionError)(self.CARD)
        return "paid"

    def ask(self):
        self.keep(self.agent.run(f"user {len(self.copies):03}", stop=self.shared_stop))

    def decide(self):
        if not (paused := [each for each in self.copies if each[0].status == "paused"]):
            return self.ask()
        run, version = self.random.choice(paused[-3:])  # it may be stale, or decided already
        call, approve = run.pending[0], self.random.random() < 0.8
        if approve and (run.id, call.id) not in self.clicked:  # many clicks are one approval
            self.clicked.add((run.id, call.id))
            self.approved[call.arguments["run"], call.arguments["fate"], True, version] += 1
        with suppress(SkillkitError):
            self.keep(self.agent.resume(self.copy(run), approve, call=call.id))

    def copy(self, run):
        reloaded = self.stored and self.random.random() < 0.5
        return self.agent.load(run.id) if reloaded else copy.deepcopy(run)

    def keep(self, run):
        self.copies.append((run, self.version))
        told = [call.content for call in run.calls if call.error]
        assert self.CARD not in json.dumps([told, run._repr_mimebundle_()])

    def release(self):
        while self.hanging:
            self.hanging.pop().set()

    def new_version(self):
        self.version += 1
        self.restart()


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_a_write_runs_once_as_approved_and_on_record(tmp_path, seed, stored):
    world = World(seed, tmp_path, stored)
    steps = (
        [world.ask] * 2 + [world.decide] * 10 + [world.restart, world.release, world.new_version]
    )
    try:
        for _ in range(50):
            world.random.choice(steps)()
    finally:
        world.release()
    assert world.faults == []
    assert any(big for _, _, big, _ in world.started) and world.unknown
    assert world.CARD not in world.log.path.read_text(encoding="utf-8")
    assert not world.shared_stop.is_set()
