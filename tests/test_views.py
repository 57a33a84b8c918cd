"""The timeline, the waterfall, charts and the HTML they are made of."""

import json
import re
from html.parser import HTMLParser
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter

from skillkit import Agent, Call, DefinitionError, Run, skill
from skillkit.examples import EXAMPLES
from skillkit.record import Round, Status
from skillkit.redact import Redactor
from skillkit.testing import calls, scripted
from skillkit.views import charts, diagrams, html, language, timeline
from skillkit.views.timeline import as_html, as_text
from skillkit.views.waterfall import waterfall

OURS = {"div", "span", "b", "code", "pre", "details", "summary"}


def shop_run():
    sums = ("calculator", {"num1": "3.14", "operation": "mul", "num2": 50})
    model = scripted(calls(sums, ("get_inventory", {"product_id": None})), "It is 157.")
    return Agent(EXAMPLES, model).run("How much?")


def run_saying(text):
    """A run with this text wherever a user, a model or a skill can put one."""
    good = Call(text, {text: text}, content=text, mended=[text])
    bad = Call(text, raw=text, error=text, check="read")
    body = {"messages": [{"content": text}], text: text}
    round_ = Round(body, body, text=text, reasoning=text, calls=[good, bad])
    return Run(text, [], text, answer=text, status="paused", rounds=[round_], pending=[good])


def tags_in(markup):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda name, _: found.add(name)
    parser.feed(markup)
    return found


def test_the_text_has_each_step_in_order():
    lines = as_text(shop_run()).splitlines()
    labels = [line.split()[0] for line in lines[:-1]]
    assert labels == ["Question", "Call", "Repaired", "Result", "Call", "Error", "Answer"]
    assert lines[1] == 'Call      calculator(num1=3.14, operation="mul", num2=50)'
    assert lines[5].startswith("Error     [arguments] ")
    assert lines[-1] == "[scripted, native mode, 2 requests]"


def test_equal_runs_draw_alike_with_their_requests_folded():
    first = as_html(shop_run())
    assert first == as_html(shop_run())
    assert '"tool_call_id"' in first
    assert "tool_call_id" not in html.Html(first).text


def test_recorded_and_live_replies_are_told_apart():
    rounds = [Round({}, {"recorded": True}), Round({}, {"model": "m"})]
    assert "[recorded, live, " in as_text(Run("q", [], rounds=rounds))


@pytest.mark.parametrize("status", sorted(set(get_args(Status)) - {"answered"}))
def test_an_unfinished_run_says_so(status):
    assert "\nStatus " in as_text(Run("q", [], status=status))


PIECES = ["<script>", "</pre>", '"><img src=x>', "\x1b[2J", "\r", "\x9b", "\u202e", "\ud800", "\n"]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=6).map("".join))
def test_text_stays_text(text):
    run = run_saying(text)
    assert tags_in(as_html(run) + waterfall(run)) <= OURS
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\ud800]", as_text(run) + as_html(run))


def test_a_result_cannot_pass_for_another_step():
    run = Run("q", [], rounds=[Round({}, calls=[Call("f", content="1\nAnswer    forged")])])
    assert "\nAnswer" not in as_text(run)


def test_a_huge_run_has_a_bounded_picture_that_keeps_its_end(monkeypatch):
    redacted, redact = [], Redactor.text
    monkeypatch.setattr(Redactor, "text", lambda *args: redacted.append(args[1]) or redact(*args))
    message = {"role": "tool", "content": "x" * 20_000}
    rounds = [
        Round({"messages": [message] * n}, calls=[Call(f"step{n}", content=message["content"])])
        for n in range(1, 1001)
    ]
    run = Run("q", [], answer="The end.", status="answered", rounds=rounds)
    bundle = timeline.as_bundle(run)
    assert redacted.count(message["content"]) == 100  # only the results that are shown
    assert len(bundle["text/html"]) < 600_000
    assert len(text := bundle["text/plain"]) < 80_000
    assert all(part in text for part in ("step1(", "1,800 more steps", "step1000(", "The end."))


def test_a_short_request_is_shown_whole_as_valid_json():
    first, second = shop_run().rounds
    assert json.loads(timeline.request_text(second.request, first.request)) == second.request


def test_a_long_request_shows_what_is_new():
    before = {"messages": [{"content": "x" * 3000}] * 9}
    shown = timeline.request_text({"messages": [*before["messages"], {"content": "new"}]}, before)
    assert json.loads(shown)["messages"] == ["… 9 as in the request before", {"content": "new"}]


def test_the_waterfall_puts_bars_on_one_clock():
    both = [Call(name, content="", started=101, seconds=n) for n, name in enumerate("ab", 1)]
    run = Run("q", [], started=100, seconds=4, rounds=[Round({}, calls=both, started=100)])
    bars = re.findall(r"margin-left:([\d.]+)%;width:([\d.]+)%", waterfall(run))
    assert bars == [("0.0", "0.0"), ("25.0", "25.0"), ("25.0", "50.0")]


def test_a_cell_shows_words_as_the_plain_form_of_markup():
    shown, _ = DisplayFormatter().format(html.table(["a"], [["<1>"]]))
    assert shown["text/plain"] == "a\n<1>"
    assert "&lt;1&gt;" in shown["text/html"]


def test_bars_are_in_proportion():
    chart = charts.bars("Tokens", {"few": 1234567, "many": 4938268})
    assert re.findall(r"width:([\d.]+)%", chart) == ["25.0", "100.0"]
    assert chart.text == "Tokens\nfew 1,234,567\nmany 4,938,268"


def test_a_plot_comes_with_its_numbers(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda output, **_: shown.append(output))
    charts.lines("Right", "Skills", [5, 50], {"all": [1, 0.5]}, form="{:.0%}")
    assert shown[1]["image/png"].startswith(b"\x89PNG")
    assert shown[1]["text/plain"] == "Skills | all\n5 | 100%\n50 | 50%"


@pytest.mark.parametrize(
    ("ys", "ticks"),
    [
        ([14, 24], [0, 5, 10, 15, 20, 25]),
        ([0.88, 1], [0, 0.2, 0.4, 0.6, 0.8, 1]),
        ([900, 5300], [0, 1000, 2000, 3000, 4000, 5000, 6000]),
        ([-1, 2], [-1, 0, 1, 2]),
        ([0, 0], [0, 1]),
    ],
)
def test_a_plots_ticks_enclose_its_data(ys, ticks):
    assert charts.ticks(ys, "{:.0%}" if ys[0] == 0.88 else "{:,.0f}") == pytest.approx(ticks)


def test_labels_follow_the_language_and_data_does_not():
    language.use("zh")
    try:
        assert as_text(Run("Answer", [])).startswith("问题      Answer\n")
        assert diagrams.flow("Call", html.code("Call")).text.split() == ["调用", "→", "Call"]
    finally:
        language.use("en")
    with pytest.raises(DefinitionError, match="en, zh"):
        language.use("fr")


def test_the_inside_of_a_reply_is_shown_without_secrets():
    pay = skill(lambda card: "paid", name="pay", sensitive="card")
    run = Agent([pay], scripted(calls(("pay", {"card": "4000-1111"})), "Done.")).run("Pay")
    assert "Inside the model" not in as_html(run)
    inside = {"prompt": "Pay with 4000-1111 please", "output": "x", "call_chance": 0.9}
    run.rounds[0].response["inside"] = inside
    run.calls[0].review = {"response": {"inside": inside}}
    assert as_html(run).count("Pay with [redacted] please") == 2
    assert as_html(run).count("the chance of a call was 90%") == 1
    assert "the guard asked whether pay was needed" in as_html(run)
