"""With SKILLKIT_RECORDINGS=first, a lesson's own requests replay and only new ones go live."""

import pytest

from skillkit import Agent, Model, replay
from skillkit.examples import EXAMPLES
from skillkit.providers import PROVIDERS
from tests.older_programs import BUILT_IN_RECORDING, FOLLOW_UP, TASK


@pytest.fixture(autouse=True)
def lesson(env_file, monkeypatch, server):
    monkeypatch.setenv("SKILLKIT_RECORDINGS", "first")
    monkeypatch.setenv("SKILLKIT_MODEL", "classroom")
    monkeypatch.setenv("SKILLKIT_BASE_URL", server.url)
    server.reply = lambda request: "Live."
    replay(BUILT_IN_RECORDING)
    assert not Model().endpoint.built_in


@pytest.mark.parametrize("provider", ["", *PROVIDERS])
def test_a_lessons_requests_replay_whatever_the_providers_rules(provider, server):
    agent = Agent(EXAMPLES, Model(provider=provider))
    run = agent.run(TASK)
    *_, streamed = agent.stream(FOLLOW_UP, history=run.messages)
    assert [round_.recorded for round_ in run.rounds + streamed.rounds] == [True] * 5
    assert run.model.endswith("classroom (recorded replies: local)")
    assert not server.requests


def test_a_request_by_hand_replays_too_and_a_new_one_goes_live(server):
    model, tools = Model(), [each.definition for each in EXAMPLES]
    messages = [{"role": "user", "content": TASK}]
    reply = model.client.chat.completions.create(model=model.name, messages=messages, tools=tools)
    assert reply.recorded
    run = Agent(EXAMPLES, model).run("Something new.")
    assert (run.answer, run.rounds[0].recorded) == ("Live.", False)
    assert [request["model"] for request in server.requests] == ["classroom"]


def test_a_model_that_is_named_in_the_code_answers_for_itself():
    assert Agent(EXAMPLES, Model("classroom")).run(TASK).answer == "Live."


def test_without_the_setting_the_lesson_runs_on_the_readers_model(monkeypatch):
    monkeypatch.delenv("SKILLKIT_RECORDINGS")
    assert Agent(EXAMPLES).run(TASK).answer == "Live."
