"""The Responses API, against a scripted server whose requests are checked with the SDK's types."""

import json
from pathlib import Path

import httpx2
import pytest
from openai.types.responses import ResponseInputParam, ToolParam
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic import TypeAdapter

from skillkit import Agent, Model, ModelError, replay
from skillkit.testing import calls
from tests.test_wire_images import HISTORY

pytestmark = pytest.mark.usefixtures("env_file")
FIELDS = ResponseCreateParamsStreaming.__annotations__.keys()
SUMMARY = [{"type": "summary_text", "text": "Hm."}]
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": SUMMARY, "encrypted_content": "sealed"}


def stock(product: str) -> int:
    """Count a product."""
    return 37


def call(number, arguments='{"product": "A1"}'):
    ids = {"id": f"fc_{number}", "call_id": f"call_{number}"}
    return {"type": "function_call", **ids, "name": "stock", "arguments": arguments}


def words(text, **fields):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {
        "type": "message",
        "id": "msg_1",
        "role": "assistant",
        "status": "completed",
        "content": content,
        **fields,
    }


def response(request, *output, status="completed", cut=0, **fields):
    whole = {"id": "resp_1", "model": "m", "status": status, "error": None, "output": list(output)}
    whole |= {"usage": {"input_tokens": 5, "output_tokens": 2}, **fields}
    if not request.get("stream"):
        return httpx2.Response(200, json=whole)
    events = [{"type": "response.created", "response": {"status": "in_progress", "output": []}}]
    for index, item in enumerate(output):
        for letter in item["content"][0]["text"] if item["type"] == "message" else "":
            events.append(
                {"type": "response.output_text.delta", "output_index": index, "delta": letter}
            )
        events.append({"type": "response.output_item.done", "item": item})
    events.append({"type": f"response.{status}", "response": whole})
    text = "".join(
        f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events[: len(events) - cut]
    )
    return httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def run(request, server):
    """Run an agent whose first reply has these items, and whose second is "37."."""

    def go(*first, model=None, history=None, mode="native", **fields):
        def reply(body):
            assert body.keys() <= FIELDS
            TypeAdapter(ResponseInputParam).validate_python(body["input"])
            TypeAdapter(list[ToolParam]).validate_python(body.get("tools", []))
            if first and len(server.requests) == start:
                return response(body, *first, **fields)
            return response(body, words("37."))

        server.reply, start = reply, len(server.requests) + 1
        agent = Agent([stock], model or Model("m", base_url=server.url, api="responses"), mode)
        if not request.param:
            return agent.run("How many?", history=history)
        *events, done = agent.stream("How many?", history=history)
        said = "".join(event.text for event in events if event.kind == "text")
        assert said == "".join(round_.text for round_ in done.rounds)
        return done

    return go


def test_reasoning_goes_back_in_its_place_and_nothing_is_stored(run, server):
    first = [THOUGHT, words("Looking.", phase="commentary"), call(1), THOUGHT | {"id": "rs_2"}]
    done = run(*first, call(2, '{"product": "B2"}'))
    assert (done.answer, [each.result for each in done.calls]) == ("37.", [37, 37])
    assert (done.rounds[0].tokens("prompt"), done.rounds[0].reasoning) == (5, "Hm.Hm.")
    sent = server.requests[1]
    assert sent["input"][1:5] == first and server.paths == ["/v1/responses"] * 2
    assert sent["input"][6] == {"type": "function_call_output", "call_id": "call_1", "output": "37"}
    assert (sent["store"], sent["include"]) == (False, ["reasoning.encrypted_content"])
    assert (sent["tools"][0]["name"], sent["tools"][0]["strict"]) == ("stock", False)


def test_no_id_refers_to_reasoning_that_cannot_be_sent(run, server):
    run(THOUGHT | {"encrypted_content": None}, call(1))
    assert "rs_1" not in str(server.requests[1]) and "fc_1" not in str(server.requests[1])


def test_a_history_moves_between_the_two_apis_and_between_models(run, server):
    history = json.loads(json.dumps(run(THOUGHT, call(1)).messages))
    replies = iter([calls(("stock", {"product": "B2"})), "Done."])
    server.reply = lambda request: next(replies)
    history = Agent([stock], Model("m", base_url=server.url)).run("B2?", history=history).messages
    assert "sealed" not in str(server.requests[-1]) and "call_1" in str(server.requests[-1])
    run(history=history)
    kinds = [item.get("type") for item in server.requests[-1]["input"]]
    assert (kinds.count("function_call_output"), kinds.count("reasoning")) == (2, 1)
    run(history=history, model=Model("other", base_url=server.url, api="responses"))
    assert "sealed" not in str(server.requests[-1]) and "fc_1" not in str(server.requests[-1])


def test_reasoning_that_the_server_cannot_decrypt_is_left_out_and_the_run_says_so(run, server):
    history = run(THOUGHT, call(1)).messages
    refusal = {"error": {"code": "invalid_encrypted_content", "message": "Not verified"}}
    agent = Agent([stock], Model("m", base_url=server.url, api="responses"))
    server.reply = lambda body: (
        httpx2.Response(400, json=refusal) if "sealed" in str(body) else response(body, words("Hi"))
    )
    done = agent.run("Hello", history=history)
    assert done.answer == "Hi" and "without the reasoning" in done.notes[0]
    server.reply = lambda body: httpx2.Response(400, json=refusal)
    with pytest.raises(ModelError, match="Not verified"):
        agent.run("Hello", history=history)


@pytest.mark.parametrize("mode", ["prompt", "legacy"])
def test_the_other_modes_work_too(mode, run):
    written = words('<tool_call>{"name": "stock", "arguments": {"product": "A1"}}</tool_call>')
    assert run(THOUGHT, written if mode == "prompt" else call(1), mode=mode).calls[0].result == 37


@pytest.mark.parametrize(
    ("name", "options", "route"),
    [
        ("gpt-6-astra", {}, "responses"),
        ("gpt-6.1-sol", {}, "responses"),
        ("gpt-5.5-pro", {}, "responses"),
        ("gpt-5.6-sol", {"reasoning_effort": "high"}, "responses"),
        ("gpt-5.6-sol", {"reasoning": {"effort": "high"}}, "responses"),
        ("gpt-5.4-mini", {"api": "responses"}, "responses"),
        ("gpt-5.4-mini", {}, "chat/completions"),
        ("gpt-5.6-sol", {}, "chat/completions"),
        ("gpt-6-astra", {"api": "chat"}, "chat/completions"),
    ],
)
def test_the_preset_chooses_the_api(name, options, route, server):
    server.reply = lambda body: response(body, words("Hi")) if "input" in body else "Hi"
    Agent([stock], Model(name, base_url=server.url, provider="openai", **options)).run("Hello")
    assert server.paths == [f"/v1/{route}"]
    assert server.requests[0].get("reasoning", {}).get("effort") != "none"


def test_options_get_this_apis_names(run, server):
    form = {"type": "json_schema", "json_schema": {"name": "a", "schema": {}}}
    options = {"max_tokens": 9, "reasoning_effort": "low", "reasoning": {"summary": "auto"}}
    named = {"type": "function", "function": {"name": "stock"}}
    url = f"{server.url}/responses"
    run(model=Model("m", base_url=url, response_format=form, tool_choice=named, **options))
    sent = server.requests[0]
    assert (sent["max_output_tokens"], sent["reasoning"]) == (
        9,
        {"summary": "auto", "effort": "low"},
    )
    assert sent["text"] == {"format": {"type": "json_schema", "name": "a", "schema": {}}}
    assert sent["tool_choice"] == {"type": "function", "name": "stock"}


def test_an_image_stays_in_its_result(server):
    server.reply = lambda body: response(body, words("A line."))
    Model("m", base_url=server.url, api="responses").complete({"messages": HISTORY})
    TypeAdapter(ResponseInputParam).validate_python(items := server.requests[0]["input"])
    assert [part["type"] for part in items[3]["output"]] == ["input_text", "input_image"]


def test_a_call_that_ran_out_of_tokens_does_not_run(run):
    why = {"reason": "max_output_tokens"}
    done = run(call(1, '{"product": "A'), status="incomplete", incomplete_details=why)
    assert (done.calls[0].check, done.calls[0].attempts) == ("read", 0)


def test_a_reply_that_used_all_its_tokens_is_cut_off_whatever_its_status(run, server):
    done = run(call(1, ""), model=Model("m", base_url=server.url, api="responses", max_tokens=2))
    assert "cut off" in done.calls[0].error


def test_a_failed_response_is_an_error_in_the_servers_words(run):
    with pytest.raises(ModelError, match="Quite odd"):
        run(THOUGHT, status="failed", error={"code": "x", "message": "Quite odd"})


def test_a_stream_that_stops_early_gives_its_whole_calls_and_says_so(server):
    server.reply = lambda body: response(body, call(1), call(2), cut=2)
    (chunk,) = Model("m", base_url=server.url, api="responses").stream({"messages": []})
    (choice,) = chunk["choices"]
    assert (len(choice["delta"]["tool_calls"]), choice["finish_reason"]) == (1, "interrupted")


def test_it_is_recorded_and_replayed(run, server, monkeypatch):
    for mode in "record", "only":
        monkeypatch.setenv("SKILLKIT_RECORDINGS", mode)
        replay(Path("a.json"))
        done = run(THOUGHT, call(1))
        assert done.answer == "37." and all(round_.recorded for round_ in done.rounds)
    assert len(server.requests) == 2
