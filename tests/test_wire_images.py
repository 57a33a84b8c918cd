"""A skill's image reaches a model that takes one, and any other model is told of it."""

import httpx2
import pytest

from skillkit import Agent, Image, Model, ModelError, local
from skillkit.ask.modes import MODES
from skillkit.read.reply import read_reply
from skillkit.read.stream import StreamReader
from skillkit.testing import calls, respond
from tests.loopback import ask

pytestmark = pytest.mark.usefixtures("env_file")
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
CALLS = [
    call | {"id": id_}
    for id_, call in zip("ab", calls(("plot", {}), ("sum", {}))["tool_calls"], strict=True)
]
HISTORY = [
    {"role": "user", "content": "Plot it."},
    {"role": "assistant", "content": None, "tool_calls": CALLS},
    {"role": "tool", "tool_call_id": "a", "content": [{"type": "text", "text": "A plot"}, IMAGE]},
    {"role": "tool", "tool_call_id": "b", "content": "7"},
]


def refuse_images(request):
    refusal = httpx2.Response(422, text="unknown variant `image_url`")
    return refusal if "AAAA" in str(request) else "Done."


@pytest.mark.parametrize(
    ("mode", "roles"),
    [
        ("native", "user assistant tool tool user"),
        ("prompt", "user assistant user"),
        ("legacy", "user assistant function user assistant function"),
    ],
)
def test_the_image_is_in_a_user_message_after_the_results(mode, roles, server):
    ask(Model("m", base_url=server.url), **MODES[mode](HISTORY, [], None))
    messages = server.requests[0]["messages"]
    assert [message["role"] for message in messages] == roles.split()
    (holder,) = (message for message in messages if isinstance(message["content"], list))
    assert holder["role"] == "user" and IMAGE in holder["content"] and "A plot" in str(holder)


@pytest.mark.parametrize("mode", MODES)
def test_a_server_that_refuses_images_gets_the_text_and_the_reply_says_so(mode, server):
    server.reply, model = refuse_images, Model("m", base_url=server.url)
    body, reader = model.prepare(MODES[mode](HISTORY, [], None)), StreamReader(())
    for chunk in model.stream(body):
        reader.feed(chunk)
    for response in reader.response(), model.complete(body):
        (note,) = read_reply(response, ()).notes
        assert "without the images" in note and "HTTP 422" in note
    assert "can't be shown" in str(server.requests[-1]) and "A plot" in str(server.requests[-1])


@pytest.mark.parametrize("takes_images", [True, False])
def test_a_run_whose_skill_returns_an_image(takes_images, server):
    picture = Image(b"\x89PNG\r\n\x1a\n\0\0\0\0")

    def plot() -> Image:
        """Plot."""
        return picture

    def reply(request):
        if len(request["messages"]) == 1:
            return calls(("plot", {}))
        return "Done." if takes_images else refuse_images(request)

    server.reply = reply
    run = Agent([plot], Model("m", base_url=server.url)).run("Plot it.")
    assert (picture.url in str(server.requests[-1])) == takes_images
    assert (run.answer, len(run.notes)) == ("Done.", 0 if takes_images else 1)


def test_the_users_own_image_is_never_left_out(server):
    server.reply = refuse_images
    with pytest.raises(ModelError, match="unknown variant"):
        ask(Model("m", base_url=server.url), messages=[{"role": "user", "content": [IMAGE]}])
    assert len(server.requests) == 1


def test_the_built_in_model_gets_text_at_once(monkeypatch):
    asked = []
    stand_in = httpx2.MockTransport(lambda sent: asked.append(sent.content) or respond({}, "Hi"))
    monkeypatch.setattr(local, "transport", lambda name: stand_in)
    assert "text only" in read_reply(ask(Model(), messages=HISTORY), ()).notes[0]
    assert len(asked) == 1 and b"AAAA" not in asked[0]
