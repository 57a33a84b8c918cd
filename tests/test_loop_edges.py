"""Where the parts of the loop meet: approvals, plans, failures and limits together."""

import threading
from _thread import interrupt_main

import httpx2
import pytest

from skillkit import Agent, CallError, DefinitionError, Plan, skill
from skillkit.testing import calls, scripted


def note(text: str = "") -> str:
    """Write a note."""
    return text


@pytest.mark.parametrize("planned", [False, True])
def test_an_approved_call_still_counts_what_ran_before_it_in_the_same_reply(planned):
    check = skill(note, name="check", kind="read")
    refund = skill(note, name="refund", approval=True, requires=() if planned else "check")
    model = scripted(calls(("check", {}), ("refund", {"text": "paid"})), "Done.")
    agent = Agent([check, refund], model, plan=Plan("p", ["check", "refund"]) if planned else ())
    run = agent.resume(agent.run("Refund it."))
    assert (run.calls[1].error, run.calls[1].result) == (None, "paid")


def test_a_run_is_handed_over_once():
    def look(page: int) -> None:
        raise CallError("Down.", check="unavailable")

    def hand_over(run, call):
        tickets.append(call)
        return "A person will call."

    tickets = []
    model = scripted(calls(("look", {"page": 1}), ("look", {"page": 2})))
    agent = Agent([skill(look, kind="read")], model, hand_over=hand_over)
    run = agent.run("Look.")
    assert (run.status, len(tickets)) == ("handed_over", 1)
    assert run.messages[-1] == {"role": "assistant", "content": "A person will call."}


def test_a_broken_summary_does_not_make_a_write_look_undone():
    write = skill(note, summarize=lambda result: 1 / 0)
    call = calls(("note", {"text": "long " * 5000}))
    first, second = Agent([write], scripted(call, call, "Done.")).run("Write.").calls
    assert first.error is None and "The result was cut" in first.content
    assert second.check == "repeat"


def test_a_write_whose_server_hung_up_is_not_done_again():
    def pay() -> None:
        raise httpx2.RemoteProtocolError("Server disconnected without sending a response.")

    run = Agent([pay], scripted(calls(("pay", {})), calls(("pay", {})), "Sorry.")).run("Pay.")
    assert [call.check for call in run.calls] == ["outcome unknown", "repeat"]


def test_listing_a_function_twice_cannot_shed_its_approval():
    assert len(Agent([note, note], scripted("")).skills) == 1
    with pytest.raises(DefinitionError, match="Two skills"):
        Agent([note, skill(note, approval=True)], scripted(""))


@pytest.mark.parametrize("name", ["search_skills", "read_result"])
def test_the_name_of_a_built_in_skill_is_refused(name):
    with pytest.raises(DefinitionError, match=name):
        Agent([skill(note, name=name)], scripted(""), router=True)


def test_a_text_call_past_the_round_limit_is_not_the_answer():
    model = scripted('<tool_call>{"name": "note", "arguments": {}}</tool_call>')
    *events, run = Agent([note], model, "prompt", max_rounds=1).stream("Write.")
    assert [call.attempts for call in run.calls] == [1, 0]
    assert (run.status, run.answer) == ("round_limit", "Hit the limit of 1 rounds.")
    assert not any(event.text for event in events)


def test_legacy_mode_asks_for_a_call_in_words():
    run = Agent([note], scripted("No."), "legacy").run("Write.", tool_choice="required")
    assert "function_call" not in run.rounds[0].request  # that API has no "required"
    assert "must call" in run.rounds[0].request["messages"][0]["content"]


def test_a_requirement_that_was_met_with_mended_arguments_holds_after_a_pause():
    def order(number: int) -> int:
        return number

    skills = [skill(order, kind="read"), skill(order, name="pay", requires="order", approval=True)]
    model = scripted(calls(("order", {"number": "5"})), calls(("pay", {"number": "5"})), "Paid.")
    agent = Agent(skills, model)
    assert agent.resume(agent.run("Pay.")).calls[1].result == 5


def test_an_interrupt_does_not_wait_for_parallel_reads_or_start_more():
    soon = threading.Timer(0.5, interrupt_main)  # once the run is waiting, as a person's would come
    release, all_started = threading.Event(), threading.Barrier(3, action=soon.start)

    def look(page: int) -> None:
        all_started.wait(5)
        release.wait(5)

    model = scripted(calls(*[("look", {"page": page}) for page in range(5)]))
    with pytest.raises(KeyboardInterrupt) as interrupt:
        Agent([skill(look, kind="read")], model).run("Look.")
    release.set()
    assert [call.check for call in interrupt.value.run.calls[:3]] == ["timeout"] * 3
    assert [call.attempts for call in interrupt.value.run.calls] == [1, 1, 1, 0, 0]


def test_an_async_skill_may_run_an_agent_that_has_async_skills():
    @skill(timeout=2)
    async def inner() -> int:
        """Give a number."""
        return 7

    @skill(timeout=5)
    async def outer() -> int:
        """Ask another agent."""
        return Agent([inner], scripted(calls(("inner", {})), "done")).run("Go").calls[0].result

    run = Agent([outer], scripted(calls(("outer", {})), "done")).run("Go")
    assert run.calls[0].result == 7


@pytest.mark.parametrize(("guards", "check"), [(True, "invented"), (None, None), (False, None)])
def test_an_invented_id_is_refused_when_guards_are_on(guards, check):
    find = skill(lambda order_id: "found", name="find", kind="read")
    model = scripted(calls(("find", {"order_id": "X991"})), "Which order?")
    assert Agent([find], model, guards=guards).run("Find my order").calls[0].check == check
