"""What version 0.2.0 recorded still replays. older_programs.py says where the files are from."""

import shutil
import sys
from pathlib import Path

import pytest

from skillkit import Agent, Model, ModelError, replay
from skillkit.examples import EXAMPLES
from tests.loopback import ask
from tests.older_programs import (
    BUILT_IN_RECORDING,
    EITHER,
    FOLLOW_UP,
    PROGRAMS,
    RECORDING,
    TASK,
    run,
    script,
    written,
)


@pytest.fixture
def mode(env_file, monkeypatch):
    def start(name):
        monkeypatch.setenv("SKILLKIT_RECORDINGS", name)
        replay("old.json")

    shutil.copy(RECORDING, "old.json")
    return start


@pytest.mark.parametrize("program", PROGRAMS)
def test_it_replays_whole_and_streamed_and_in_each_mode(program, mode, server):
    ways = [("only", False), ("only", True), ("on", False), ("record", True)]
    for name, streamed in ways[:3] if "refusal" in program else ways:  # which is asked again
        mode(name)
        done = run(server.url, streamed, **PROGRAMS[program])
        assert [call.result for call in done.calls if call.name != "unknown"] == ["ran"]
        assert done.answer == "A scripted answer." and done.rounds[-1].recorded
    assert not server.requests and Path("old.json").read_bytes() == RECORDING.read_bytes()


@pytest.mark.parametrize("name", ["only", "on"])
def test_the_earlier_built_in_models_replies_replay_with_no_model(name, mode, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    shutil.copy(BUILT_IN_RECORDING, "old.json")
    mode(name)
    agent = Agent(EXAMPLES)
    first = agent.run(TASK)
    *_, second = agent.stream(FOLLOW_UP, history=first.messages)
    assert [call.result for call in first.calls + second.calls] == [8, 200, 0]
    assert first.answer == "The stock of C0731 is 8, and 8 multiplied by 25 equals 200.0."
    assert [round_.recorded for round_ in first.rounds + second.rounds] == [True] * 5


@pytest.mark.parametrize("option", [{"strict": True}, {"api": "responses"}])
def test_a_new_option_makes_a_new_request(option, mode, server):
    mode("only")
    with pytest.raises(ModelError, match="has no reply"):
        run(server.url, False, **PROGRAMS["root anyOf"], **option)


def test_a_new_reply_answers_only_the_request_that_was_sent(mode, server):
    mode("record")
    server.reply = script
    for strict in False, True:
        run(server.url, False, name="new", skill=written(strict=strict))
    assert len(server.requests) == 4


def test_a_request_that_is_edited_after_it_was_prepared_is_a_new_one(mode, server):
    mode("on")
    model, go = Model("m", base_url=server.url), [{"role": "user", "content": "Go."}]
    tools = [written(EITHER).definition]
    assert ask(model, messages=go, tools=tools)["recorded"]
    body = model.prepare({"messages": go, "tools": tools})
    body["messages"].append({"role": "user", "content": "No, stop."})
    assert "recorded" not in model.complete(body)


def test_with_recordings_off_the_window_still_counts(mode, server):
    mode("off")
    with pytest.raises(ModelError, match="would cut it"):
        ask(
            Model("m", base_url=server.url, provider="ollama"),
            messages=[
                *PROGRAMS["over Ollama's window"]["history"],
                {"role": "user", "content": "Go."},
            ],
            tools=[written().definition],
        )


def test_an_old_recording_excuses_only_its_own_requests_from_the_window(mode, server):
    mode("on")
    history = [{"role": "user", "content": "b " * 9000}]
    with pytest.raises(ModelError, match="would cut it"):
        run(server.url, False, provider="ollama", history=history)
    assert "/v1/chat/completions" not in server.paths
