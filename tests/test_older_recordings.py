"""What version 0.2.0 recorded still replays. Its replies came from a scripted server."""

import shutil
from pathlib import Path

import pytest

from skillkit import Model, ModelError, replay
from tests.loopback import ask
from tests.older_programs import EITHER, PROGRAMS, RECORDING, run, script, written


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
