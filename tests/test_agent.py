"""The loop, through each way into it. Every reply here is scripted."""

import asyncio
import json
import sqlite3
import threading
import time
from _thread import interrupt_main

import httpx2
import pytest

from skillkit import Agent, DefinitionError, Model, ModelError, skill
from skillkit.testing import calls, respond, scripted


@skill(kind="read")
def add(a: int, b: int = 0) -> int:
    """Add two numbers."""
    return a + b


def text_call(name, **arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


def test_several_calls_and_rounds():
    first = calls(("add", {"a": 1, "b": 2}), ("add", {"a": "4"}))
    run = Agent([add], scripted(first, calls(("add", {"a": 3, "b": 4})), "7")).run("Sum?")
    assert [(c.arguments, c.result, c.error) for c in run.calls] == [
        ({"a": 1, "b": 2}, 3, None),
        ({"a": 4}, 4, None),
        ({"a": 3, "b": 4}, 7, None),
    ]
    assert (run.answer, run.status) == ("7", "answered")
    assert run.calls[1].mended
    assert [m["role"] for m in run.messages] == [
        *("user", "assistant", "tool", "tool", "assistant", "tool", "assistant")
    ]


def test_prompt_mode_sends_only_text():
    model = scripted(text_call("add", a=1, b=2), "3")
    run = Agent([add], model, "prompt", "Be brief.").run("Sum?")
    request = run.rounds[1].request
    assert run.calls[0].result == 3
    assert "tools" not in request
    assert [m["role"] for m in request["messages"]] == ["system", "user", "assistant", "user"]
    assert "Add two numbers." in request["messages"][0]["content"]
    assert "Be brief." in request["messages"][0]["content"]
    assert not any("tool_calls" in m for m in request["messages"])


def test_legacy_mode_pairs_each_call_with_its_result():
    model = scripted(calls(("add", {"a": 1}), ("add", {"a": 2})), "done")
    request = Agent([add], model, "legacy").run("Go").rounds[1].request
    assert [f["name"] for f in request["functions"]] == ["add"]
    assert [(m["role"], m["content"]) for m in request["messages"][1:]] == [
        *(("assistant", None), ("function", "1"), ("assistant", None), ("function", "2"))
    ]


def test_a_failed_call_goes_back_with_its_cause():
    def divide(a: float, b: float):
        return a / b

    wrong = calls(("divide", {"a": 1, "b": 0}), ("nope", {}), ("add", {"a": None}))
    run = Agent([add, divide], scripted(wrong, "Sorry")).run("Go")
    assert [call.check for call in run.calls] == ["outcome unknown", "name", "arguments"]
    told = [json.loads(m["content"])["error"] for m in run.messages if m["role"] == "tool"]
    assert "ZeroDivisionError" in told[0]
    assert "add, divide" in told[1]


def test_history_continues_and_is_left_alone():
    agent = Agent([add], scripted(calls(("add", {"a": 1})), "1", "again"), instructions="Hi.")
    first = agent.run("One?")
    before = json.dumps(first.messages)
    second = agent.run("And?", history=first.messages)
    assert json.dumps(first.messages) == before
    assert second.messages[:4] == first.messages
    assert second.calls == []
    assert [m["role"] for m in second.rounds[0].request["messages"]].count("system") == 1


def test_a_history_with_a_stray_result_is_refused():
    with pytest.raises(DefinitionError, match="no such call"):
        Agent([], scripted("x")).run("?", history=[{"role": "tool", "tool_call_id": "a"}])


def test_tool_choice_is_sent_only_when_asked_and_forces_one_round():
    assert "tool_choice" not in Agent([add], scripted("x")).run("?").rounds[0].request
    run = Agent([add], scripted(calls(("add", {"a": 1})), "1")).run("?", tool_choice="add")
    assert run.rounds[0].request["tool_choice"]["function"] == {"name": "add"}
    assert "tool_choice" not in run.rounds[1].request
    with pytest.raises(DefinitionError, match="'ad'"):
        Agent([add], scripted("x")).run("?", tool_choice="ad")


@pytest.mark.parametrize("mode", ["native", "prompt", "legacy"])
@pytest.mark.parametrize("reply", [text_call("add", a=1), calls(("add", {"a": 1}))])
def test_nothing_runs_under_tool_choice_none(mode, reply):
    run = Agent([add], scripted(reply, "x"), mode).run("?", tool_choice="none")
    assert not any(call.attempts for call in run.calls)


def test_the_round_limit_ends_with_a_request_without_skills():
    model = scripted(*[calls(("add", {"a": n})) for n in range(9)])
    run = Agent([add], model).run("Count")
    assert [call.result for call in run.calls] == [0, 1, 2, 3, 4, None]
    assert "tools" not in run.rounds[-1].request
    assert run.status == "round_limit"
    assert "limit of 5" in run.notes[0]


@pytest.mark.parametrize("first", [calls(("add", {"a": 1})), text_call("add", a=1)])
def test_stream(first):
    *events, run = Agent([add], scripted(first, "The sum comes to 1.")).stream("?")
    assert [e.kind for e in events[:2]] == ["call", "result"]
    assert "".join(e.text for e in events) == run.answer == "The sum comes to 1."


def test_closing_a_stream_runs_nothing_more():
    done = []

    def note():
        done.append(1)

    events = Agent([note], scripted(calls(("note", {})))).stream("?")
    assert next(events).kind == "call"
    events.close()
    assert done == []


def test_propose_retries_and_executes_nothing():
    model = scripted(calls(("add", {"a": "x"})), calls(("add", {"a": 2}), ("add", {"c": 1})))
    (call,) = Agent([add], model).propose([{"role": "user", "content": "?"}])
    assert (call.name, call.arguments, call.attempts) == ("add", {"a": 2}, 0)
    assert Agent([add], scripted("Hello")).propose("Hi") == []


def test_async_skills_under_a_running_loop():
    async def which_loop():
        await asyncio.sleep(0)
        return id(asyncio.get_running_loop())

    def agent():
        return Agent([which_loop], scripted(calls(("which_loop", {})), "x"))

    async def cell():
        assert agent().run("?").calls[0].error is None
        assert (await agent().arun("?")).calls[0].result == id(asyncio.get_running_loop())

    asyncio.run(cell())


def test_an_interrupt_stops_the_run_and_leaves_the_agent_usable():
    release, later = threading.Event(), []

    def slow():
        threading.Timer(0.3, interrupt_main).start()
        release.wait(5)

    def after():
        later.append(1)

    agent = Agent([slow, after], scripted(calls(("slow", {}), ("after", {})), "fine"))
    with pytest.raises(KeyboardInterrupt) as caught:
        agent.run("?")
    release.set()
    run = caught.value.run
    assert (run.status, run.calls[0].check, later) == ("stopped", "outcome unknown", [])
    assert agent.run("Again", history=run.messages).answer == "fine"


def test_cancelling_arun_runs_nothing_more():
    ended, later = threading.Event(), []

    def after():
        later.append(1)

    def slow_reply(request):
        time.sleep(0.2)
        return calls(("after", {}))

    agent = Agent([after], scripted(slow_reply), observers=[lambda run, call: ended.set()])
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(agent.arun("?"), 0.05))
    assert ended.wait(5)
    assert later == []


def test_a_server_failure_carries_the_run_so_far():
    def server(sent):
        request = json.loads(sent.content)
        if len(request["messages"]) > 1:
            return httpx2.Response(400, json={"error": {"message": "broken"}})
        return respond(request, calls(("add", {"a": 5})))

    with pytest.raises(ModelError, match="broken") as caught:
        Agent([add], Model("scripted", transport=httpx2.MockTransport(server))).run("?")
    assert (caught.value.run.status, caught.value.run.calls[0].result) == ("failed", 5)


def test_generators_are_collected_and_capped():
    def endless():
        while True:
            yield 1

    async def few():
        yield "a"

    run = Agent([endless, few], scripted(calls(("endless", {}), ("few", {})), "x")).run("?")
    assert run.calls[0].result[999:] == [1, "(stopped after 1000 items)"]
    assert run.calls[1].result == ["a"]


def test_a_sqlite_connection_from_another_thread_names_the_fix():
    connection = sqlite3.connect(":memory:")

    def query():
        return connection.execute("select 1").fetchone()

    run = Agent([query], scripted(calls(("query", {})), "x")).run("?")
    connection.close()
    assert "check_same_thread=False" in run.calls[0].error


def test_mistakes_in_making_an_agent_are_named():
    with pytest.raises(DefinitionError, match="as a list"):
        Agent(add, scripted("x"))
    with pytest.raises(DefinitionError, match="native, prompt, legacy"):
        Agent([], scripted("x"), "text")
    with pytest.raises(DefinitionError, match="Two skills"):
        Agent([add, skill(lambda: 1, name="add")], scripted("x"))
