"""Lesson 13's widget, and its view of a reply's tokens."""

import json
from math import log

import httpx2
import pytest

from skillkit import Agent, Model
from skillkit.examples import EXAMPLES
from skillkit.testing import respond, scripted
from skillkit.views.html import Html
from skillkit.widgets.token_trail import TokenTrail


def step(token, chances):
    """As a server reports it: only the two likeliest tokens are listed."""
    each = {text: {"token": text, "logprob": log(chance)} for text, chance in chances.items()}
    return each[token] | {"top_logprobs": list(each.values())[:2]}


STEPS = [
    step("<b>", {"<b>": 0.6, "A": 0.3}),
    step(" lat", {" tea": 0.9, " green": 0.05, " lat": 0.002}),
    step("", {"": 0.95, "\n": 0.04}),
]
STEPS[0]["top_logprobs"][1]["bytes"] = list("茶".encode()[:2])
INSIDE = {"inside": {"prompt": "Hi", "output": "<b> lat", "call_chance": 0}}


def panel_for(extra=INSIDE, sent=None, **options):
    def answer(request):
        body = json.loads(request.content)
        if sent is not None:
            sent.append(body)
        reply = respond(body, "<b> lat").json() | extra
        reply["choices"][0]["logprobs"] = {"content": STEPS}
        return httpx2.Response(200, json=reply)

    model = Model("scripted", transport=httpx2.MockTransport(answer), **options)
    return TokenTrail(Agent(EXAMPLES, model), "Hi")


def shown(panel):
    return Html(panel.screen.value).text


def test_it_opens_on_the_least_likely_token_and_says_which_were_forbidden():
    assert shown(panel_for()).splitlines()[:4] == [
        "<b> 60% ␣lat 0.20% forced (end) 95%",
        "␣tea forbidden  90%",
        "␣green forbidden  5%",
        "␣lat written  0.20%",
    ]


def test_it_steps_within_the_reply_and_spells_a_part_of_a_character():
    panel = panel_for()
    for _ in range(3):
        panel.back.click()
    assert shown(panel).splitlines()[1:3] == ["<b> written  60%", r"\xe8\x8c  30%"]
    for _ in range(4):
        panel.next.click()
    assert "(end) written  95%\n↵  4%" in shown(panel)


@pytest.mark.parametrize("options", [{"extra": {}}, {"temperature": 1}], ids=["hosted", "sampled"])
def test_a_token_that_may_have_lost_by_chance_is_not_called_forbidden(options):
    text = shown(panel_for(**options))
    assert "␣tea  90%" in text and "forbidden" not in text and "forced" not in text


def test_a_new_tool_choice_asks_again():
    sent = []
    panel = panel_for(sent=sent)
    panel.choice.value = "none"
    panel.wait()
    assert [body.get("tool_choice") for body in sent] == [None, "none"]


def test_a_model_that_reports_no_tokens_still_shows_its_reply():
    text = shown(TokenTrail(Agent(EXAMPLES, scripted("Hello.")), "Hi"))
    assert "did not report its tokens" in text and "Answer Hello." in text
