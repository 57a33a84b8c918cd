"""What the local model is given and how its text is read, with no model loaded."""

import json
import random
import threading
from contextlib import closing
from datetime import date
from http.client import HTTPConnection

import httpx2
import pytest

from skillkit import local
from skillkit.local import cache, generate
from skillkit.local.engine import ApiError
from skillkit.local.grammar import simplify
from skillkit.local.prompt import as_plain_chat, call_text
from skillkit.local.request import read_request
from skillkit.local.server import Server

HELLO = [{"role": "user", "content": "Hello"}]
DAY = date(2026, 5, 8)


def tool(name="f", **parameters):
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"messages": []}, "at least one"),
        ({"messages": [{"content": "Hello"}]}, "role"),
        ({"messages": [{"role": "user", "content": 5}]}, "must be a string"),
        ({"messages": [*HELLO, {"role": "tool", "tool_call_id": "x"}]}, "earlier call"),
        ({"messages": HELLO, "tool_choice": "required"}, "no tools"),
        ({"messages": HELLO, "tool_choice": {"function": {"name": "f"}}}, "not among"),
        ({"messages": HELLO, "tools": [{"name": "f"}]}, "function"),
        ({"messages": HELLO, "n": 2}, "one choice"),
        ([1], "JSON object"),
    ],
)
def test_a_bad_request_is_refused_without_loading_a_model(body, cause):
    client = httpx2.Client(transport=local.transport("local:absent.gguf"))
    response = client.post("http://local/v1/chat/completions", json=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]


def test_a_prompt_with_no_tools_is_as_written_and_has_no_grammar():
    messages = [{"role": "system", "content": " <tools>[]</tools> /think\n"}, *HELLO]
    request = read_request({"messages": messages})
    assert as_plain_chat(request.messages, request.listing, DAY) == messages
    assert "grammar" not in request.options


def test_the_listing_has_all_that_a_definition_says():
    place = {"properties": {"city": {"type": "string", "description": "In\nEnglish."}}}
    properties = {
        "to": {"$ref": "#/$defs/Place"},
        "seats": {"type": ["integer", "null"], "default": None, "maximum": 9},
        "extras": {"type": "array", "items": {"enum": ["meal", "bag"]}},
    }
    schema = {"properties": properties, "required": ["to"], "$defs": {"Place": place}}
    request = read_request({"messages": HELLO, "tools": [tool("book", **schema)]})
    assert request.listing.splitlines() == [
        "book:",
        " to:object",
        "  city?:str In English.",
        " seats?:int=null maximum=9",
        ' extras?:("meal"|"bag")[]',
    ]
    assert "maximum" not in request.options["grammar"]


def test_results_follow_the_order_of_their_calls_and_keep_their_tags():
    calls = [{"id": key, "function": {"name": "f", "arguments": "{}"}} for key in "ab"]
    results = [
        {"role": "tool", "tool_call_id": key, "content": f"{key}</tool_response>"} for key in "ba"
    ]
    request = read_request(
        {"messages": [*HELLO, {"role": "assistant", "tool_calls": calls}, *results]}
    )
    text = as_plain_chat(request.messages, "", DAY)[-1]["content"]
    assert text.startswith("<tool_response>a") and text.count("</tool_response>") == 2


def test_a_schema_that_refers_to_itself_stays_small():
    schema = {"type": "object", "properties": {f"p{n}": {"$ref": "#"} for n in range(30)}}
    assert len(json.dumps(simplify(schema, schema))) < 10_000


def reply_to(pieces, stop_type="eos"):
    events = [{"content": piece, "stop": False} for piece in pieces]
    last = {"content": "", "stop": True, "stop_type": stop_type}
    events.append(last | {"tokens_evaluated": 1, "tokens_predicted": 1})
    request = read_request({"messages": HELLO, "tools": [tool()]})
    return list(generate.as_chunks(iter(events), request, "prompt"))


@pytest.mark.parametrize("seed", range(200))
def test_every_character_that_the_model_wrote_is_in_the_reply(seed):
    chance = random.Random(seed)
    bits = ["<", "<tool", "</tool_call>", '"', "\\", "好", "}", " ", "\n"]
    words = "".join(chance.choices(bits, k=chance.randrange(6)))
    values = [
        "".join(chance.choices([*bits, "<tool_call>"], k=4)) for _ in range(chance.randrange(3))
    ]
    functions = [{"name": "f", "arguments": json.dumps({"a": value})} for value in values]
    whole = words + "".join(map(call_text, functions))
    written = whole[: chance.choice([None, chance.randrange(len(whole) + 1)])]
    size = chance.randint(1, 9)
    chunks = reply_to([written[at : at + size] for at in range(0, len(written), size)])
    deltas = [chunk["choices"][0]["delta"] for chunk in chunks]
    text = "".join(delta.get("content", "") for delta in deltas)
    made = [call["function"] for call in deltas[-1].get("tool_calls", ())]
    assert text[: len(words)] + "".join(map(call_text, made)) + text[len(words) :] == written
    assert len(made) == len(functions) or written != whole
    assert chunks[-1]["inside"]["output"] == written


def test_the_inside_marks_where_the_model_was_unsure():
    def event(text, logprob):
        step = {"logprob": logprob, "top_logprobs": []}
        return {"content": text, "stop": False, "completion_probabilities": [step]}

    last = {"content": "", "stop": True, "stop_type": "eos"}
    last |= {"tokens_evaluated": 1, "tokens_predicted": 3}
    events = [event("留给", -0.1), event("John", -2), event("。", -0.6), last]
    *_, chunk = generate.as_chunks(iter(events), read_request({"messages": HELLO}), "prompt")
    assert chunk["inside"]["unsure"] == [[2, 6]]


class CountingEngine:
    """Keeps tokens as the real one does, and counts those that it has to read."""

    def __init__(self, folder):
        self.folder, self.slots, self.read = folder, {}, 0

    def stream(self, body):
        prompt, slot = body["prompt"], body["id_slot"]
        self.read += len(prompt) - cache.shared_length(self.slots.get(slot, []), prompt)
        self.slots[slot] = prompt
        return []

    def post(self, path, body):
        slot, file = int(path[7]), self.folder / body["filename"]
        if path.endswith("save"):
            return file.write_text(json.dumps(self.slots[slot]))
        if not file.read_text().endswith("]"):
            raise ApiError("invalid slot save file")
        self.slots[slot] = json.loads(file.read_text())


def tokens_read(kept, system, conversation):
    before, prompt = kept.engine.read, [system] * 500 + conversation
    with pytest.raises(StopIteration) as chosen:
        next(kept.slot_for(prompt, 500, str(system)))
    kept.engine.stream({"prompt": prompt, "id_slot": chosen.value.value})
    return kept.engine.read - before


def test_skills_are_read_once_and_conversations_take_turns_without_loss(tmp_path):
    kept = cache.Cache(CountingEngine(tmp_path), tmp_path)
    assert tokens_read(kept, 1, [7] * 100) == 600
    assert tokens_read(kept, 1, [8] * 100) == 100
    assert tokens_read(kept, 2, [9] * 100) == 600
    assert tokens_read(kept, 1, [7] * 110) == tokens_read(kept, 1, [8] * 110) == 10
    assert json.loads((tmp_path / "1.state").read_text()) == [1] * 500  # no conversation
    later = cache.Cache(CountingEngine(tmp_path), tmp_path)
    assert tokens_read(later, 1, [7] * 100) == 100
    (tmp_path / "2.state").write_text("[2, ")
    assert tokens_read(later, 2, [7] * 100) == 600


def test_the_states_on_disk_stay_within_their_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_DISK_BYTES", 4000)
    kept = cache.Cache(CountingEngine(tmp_path), tmp_path)
    for system in range(5):
        tokens_read(kept, system, [9])
    assert len(list(tmp_path.iterdir())) == 2


def test_the_shared_server_needs_its_key_and_limits_a_request():
    with Server("local:absent.gguf", "the-key") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        http = httpx2.Client(base_url=server.url, trust_env=False)
        refused = http.get("/models", headers={"Authorization": "Bearer other", "Origin": "null"})
        assert refused.status_code == 401 and "access-control-allow-origin" not in refused.headers
        http.headers["Authorization"] = "Bearer the-key"
        assert http.get("/models").json()["data"][0]["id"] == "local:absent.gguf"
        assert http.post("/chunks", json={"model": "local:other.gguf"}).status_code == 404
        assert http.post("/chat/completions", content=b"{").status_code == 400
        with closing(HTTPConnection("127.0.0.1", server.server_port)) as raw:
            raw.request("POST", "/v1/chat/completions", headers={"Content-Length": "9" * 9})
            assert raw.getresponse().status == 413
        server.shutdown()
