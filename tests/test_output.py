"""Typed output, on scripted replies."""

import asyncio
import copy
import json
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from enum import Enum
from typing import Annotated, Literal

import httpx2
import pytest
from pydantic import BaseModel, Field, RootModel, field_validator

from skillkit import Agent, DefinitionError, Model, ModelError, Plan, skill
from skillkit.local.request import read_request
from skillkit.testing import calls, respond, scripted

MODES = ["native", "prompt", "legacy"]
GOOD = {"code": "P771", "due": "2027-03-01", "kilos": 2.5}


class Parcel(BaseModel):
    code: str
    due: date
    kilos: float = Field(gt=0)
    note: str = "none"

    @field_validator("code")
    @classmethod
    def is_ours(cls, code):
        assert code.startswith("P"), "a code starts with P"
        return code


class Tree(BaseModel):
    name: str
    children: list[Tree] = []


@dataclass
class Point:
    x: int
    y: int = 0


Colour = Enum("Colour", {"RED": "red"})
PARCEL = Parcel(**GOOD)


@skill(kind="read")
def track(code: str) -> dict:
    """Find a parcel."""
    return GOOD


@skill(approval=True)
def hold(code: str) -> str:
    """Keep a parcel at the depot."""
    return "held"


TRACK, HOLD = calls(("track", {"code": "P771"})), calls(("hold", {"code": "P771"}))


def final(arguments):
    return calls(("final_answer", arguments))


def served(name, *replies, **options):
    return Model(name, transport=scripted(*replies).transport, **options)


def as_text(arguments):
    return f"<tool_call>{json.dumps({'name': 'final_answer', 'arguments': arguments})}</tool_call>"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "answer", [final(GOOD), as_text(GOOD), json.dumps(GOOD), f"```json\n{json.dumps(GOOD)}\n```"]
)
def test_the_answer_may_be_a_final_call_or_json(mode, answer):
    *events, run = Agent([track], scripted(TRACK, answer), mode).stream("Where?", output=Parcel)
    assert (run.status, run.output) == ("answered", PARCEL)
    assert [call.name for call in run.calls] == ["track"]
    assert "".join(event.text for event in events) == run.answer == run.messages[-1]["content"]
    assert run.messages[0] == {"role": "user", "content": "Where?"}
    sent = json.dumps(run.rounds[0].request)
    assert "final_answer" in sent and "kilos" in sent and "response_format" not in sent


@pytest.mark.parametrize(
    ("type_", "written", "value"),
    [
        (int, '{"answer": "42"}', 42),
        (bool, "false", False),
        (str, "Plain words.", "Plain words."),
        (str, '{"answer": "你好"}', "你好"),
        (list[Point], '[{"x": 1, "y": null},]', [Point(1)]),
        (tuple[int, date], '{"answer": [1, "2027-03-01"]}', (1, date(2027, 3, 1))),
        (dict[str, int], '{"answer": {"a": 1}}', {"a": 1}),
        (Parcel | None, '{"answer": null}', None),
        (Parcel | Point, '{"x": 3}', Point(3)),
        (Literal["yes", "no"], '"no"', "no"),
        (Colour, '{"answer": "red"}', Colour.RED),
        (RootModel[list[int]], "[1]", RootModel[list[int]]([1])),
        (Annotated[int, Field(lt=5)], "4", 4),
        (
            Tree,
            '{"name": "a", "children": [{"name": "b"}]}',
            Tree(name="a", children=[{"name": "b"}]),
        ),
    ],
)
def test_any_type_that_pydantic_takes(type_, written, value):
    for name in ("scripted", "openai"):
        run = Agent([track], served(name, written)).run("?", output=type_)
        assert (run.status, run.output, len(run.rounds)) == ("answered", value, 1)


@pytest.mark.parametrize("type_", [PARCEL, {"type": "object"}, "Parcel", subprocess.Popen])
def test_what_is_no_such_type_is_refused_before_any_request(type_):
    with pytest.raises(DefinitionError, match="output is a type"):
        Agent([], scripted(lambda _: 1 / 0)).run("?", output=type_)


def cut_off(request):
    body = respond(request, "12").json()
    body["choices"][0]["finish_reason"] = "length"
    return httpx2.Response(200, json=body)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ("It is in Oslo.", "not one JSON value"),
        (json.dumps(GOOD)[:-4], "cut off"),
        (final(json.dumps(GOOD)[:-4]), "cut off"),
        (calls(("final_answer", GOOD), ("final_answer", GOOD | {"kilos": 9})), "more than once"),
        (final(GOOD | {"kilos": -1}), "answer.kilos: Input should be greater than 0"),
        (final(GOOD | {"kilos": True}), "answer.kilos must be"),
        (final(GOOD | {"code": "X1"}), "a code starts with P"),
        (final(GOOD | {"colour": "red"}), "colour"),
        (final({"code": "P771"}), "answer.due is required"),
    ],
)
def test_a_wrong_answer_goes_back_with_the_reason(mode, wrong, reason):
    agent = Agent([track], scripted(TRACK, wrong, final(GOOD)), mode, max_rounds=2)
    run = agent.run("Where?", output=Parcel)
    assert (run.status, run.output) == ("answered", PARCEL)
    assert reason in run.rounds[2].request["messages"][-1]["content"]
    assert reason in run.notes[0]
    assert [m["role"] for m in run.messages] == ["user", "assistant", "tool", "assistant"]


def test_a_number_that_was_cut_off_is_no_answer(server):
    server.reply = cut_off
    with pytest.raises(ModelError, match="cut off"):
        Agent([], Model("m", base_url=server.url)).run("?", output=int)


def test_three_wrong_answers_end_in_an_error_that_has_the_run():
    def ship(code: str) -> str:
        """Send a parcel."""
        return "sent"

    model = scripted(calls(("ship", {"code": "P771"})), "One.", "Two.", "Three.")
    with pytest.raises(ModelError, match=r"no valid Parcel in 3 tries.*ship already ran") as caught:
        # A plan with no keywords starts again on each message of the user.
        Agent([ship], model, plan=Plan("send", ["ship"])).run("Send it", output=Parcel)
    run = caught.value.run
    assert (run.status, run.output, run.calls[0].result) == ("failed", None, "sent")
    assert [(r.text, r.offered) for r in run.rounds[1:]] == [
        (text, []) for text in ("One.", "Two.", "Three.")
    ]


def test_the_limit_of_rounds_still_ends_in_a_typed_answer():
    model = scripted(TRACK, TRACK, "Oslo.", final(GOOD))
    run = Agent([track], model, max_rounds=1).run("?", output=Parcel)
    assert (run.status, run.output) == ("round_limit", PARCEL)
    assert sum("Hit the limit" in note for note in run.notes) == 1


def test_an_answer_given_before_the_results_is_not_taken():
    both = calls(("track", {"code": "P771"}), ("final_answer", GOOD | {"kilos": 99}))
    run = Agent([track], scripted(both, final(GOOD))).run("?", output=Parcel)
    assert run.output == PARCEL
    assert [call.check for call in run.calls] == [None, "order"]


def test_markup_inside_the_answer_is_data():
    note = '<think>x</think> <tool_call>{"name": "track", "arguments": {"code": "P1"}}</tool_call>'
    run = Agent([track], scripted(json.dumps(GOOD | {"note": note}))).run("?", output=Parcel)
    assert (run.output.note, run.calls) == (note, [])


def test_a_skill_may_have_the_final_calls_name():
    mine = skill(lambda: "mine", name="final_answer")
    run = Agent([mine], scripted(final({}), calls(("final_answer_", GOOD)))).run("?", output=Parcel)
    assert (run.calls[0].result, run.output) == ("mine", PARCEL)


@pytest.mark.parametrize("choice", ["none", "required", "track"])
def test_the_final_call_is_no_way_round_tool_choice(choice):
    run = Agent([track], scripted(json.dumps(GOOD))).run("?", output=Parcel, tool_choice=choice)
    assert [tool["function"]["name"] for tool in run.rounds[0].request["tools"]] == ["track"]


@pytest.mark.parametrize(
    ("name", "mode", "enforced"),
    [
        ("openai", "native", [True, True, True]),
        ("openai", "prompt", [False, False, True]),
        ("openai:gpt-4-turbo", "native", [False, False, False]),
        ("llamacpp", "native", [False, False, True]),
        ("vllm:m", "native", [False, False, True]),
        ("deepseek", "native", [False, False, False]),
        ("anthropic", "native", [False, False, False]),
    ],
)
def test_a_schema_is_sent_only_where_it_leaves_calls_possible(name, mode, enforced):
    run = Agent([track], served(name, "a", "b", json.dumps(GOOD)), mode).run("?", output=Parcel)
    assert ["response_format" in each.request for each in run.rounds] == enforced
    assert ["final_answer" not in str(each.request) for each in run.rounds] == enforced


def test_openai_gets_the_strict_form_on_both_apis(server):
    text = json.dumps(GOOD | {"note": None})
    message = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    server.reply = lambda _: httpx2.Response(200, json={"status": "completed", "output": [message]})
    model = Model("gpt-6-astra", base_url=server.url, provider="openai")
    assert Agent([track], model).run("?", output=Parcel).output == PARCEL
    sent = server.requests[0]["text"]["format"]
    assert (sent["type"], sent["name"], sent["strict"]) == ("json_schema", "answer", True)
    assert sent["schema"]["required"] == ["code", "due", "kilos", "note"]
    assert sent["schema"]["additionalProperties"] is False


@pytest.mark.parametrize("mode", ["native", "legacy"])
def test_the_built_in_model_reads_the_schema_and_may_still_call(mode, monkeypatch):
    sent = []
    reply = {"choices": [{"message": {"content": json.dumps(GOOD)}}]}
    monkeypatch.setattr(Model, "complete", lambda _, body: sent.append(body) or reply)
    assert Agent([track], "local", mode).run("?", output=Parcel).output == PARCEL
    request = read_request(sent[0])
    assert request.may_call and "kilos" in request.options["grammar"]
    assert "kilos" in request.messages[-1]["content"]


def test_async_runs_and_copies_keep_the_type():
    async def main():
        agent = Agent([hold], scripted(HOLD, final(GOOD)))
        paused = await agent.arun("Hold it", output=Parcel)
        assert paused.output is None
        return await agent.aresume(copy.deepcopy(paused))

    assert asyncio.run(main()).output == PARCEL


LATER = """
import sys
from tests.test_output import *
agent = Agent([hold], scripted(final({"answer": [GOOD]})), store=sys.argv[1])
assert agent.resume(agent.load(sys.argv[2])).output == [PARCEL]
"""


def test_a_stored_run_finds_its_type_in_another_process(tmp_path, request):
    agent = Agent([hold], scripted(HOLD), store=tmp_path / "runs.db")
    run = agent.run("Hold it", output=list[Parcel] | None)
    command = [sys.executable, "-c", LATER, tmp_path / "runs.db", run.id]
    subprocess.run(command, check=True, cwd=request.config.rootpath)
    assert agent.load(run.id).output == [PARCEL]


def test_a_type_with_no_name_is_asked_for_before_anything_runs(tmp_path):
    due = Annotated[date, Field(description="When it comes.")]
    agent = Agent([hold], scripted(HOLD, '"2027-03-01"'), store=tmp_path / "runs.db")
    run_id = agent.run("Hold it", output=due).id
    with pytest.raises(DefinitionError, match=r"Nothing was run.*output="):
        agent.resume(agent.load(run_id))
    assert agent.resume(agent.load(run_id), output=due).output == date(2027, 3, 1)
    assert agent.load(run_id).output == "2027-03-01"
    assert agent.load(run_id, output=due).output == date(2027, 3, 1)
    with pytest.raises(DefinitionError, match="does not fit"):
        agent.load(run_id, output=int)
