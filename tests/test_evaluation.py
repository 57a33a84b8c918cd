"""Evaluation: scores, intervals, comparison, resuming, export and the command."""

import json
import random

import httpx2
import pytest

from skillkit import Agent, DefinitionError, Model, ModelError, Router, skill
from skillkit.cli import main
from skillkit.evaluation import (
    EXAMPLE_CASES,
    Case,
    add_case,
    compare,
    evaluate,
    export_finetuning,
    load_cases,
)
from skillkit.evaluation.stats import gain, share
from skillkit.examples import EXAMPLES
from skillkit.testing import calls, respond, scripted


@skill
def order(item: str, count: int = 1, gift: bool = False, note: str | None = None) -> None:
    """Order an item."""
    pytest.fail("an evaluation executes nothing")


@skill
def cancel(item: str) -> None:
    """Cancel an order."""
    pytest.fail("an evaluation executes nothing")


TEA = {"name": "order", "arguments": {"item": "tea"}}
TEAS = [Case(f"tea {number}", [TEA]) for number in range(6)]
ORDER_TEA = calls(("order", {"item": "tea"}))


def agent(*replies, **options):
    return Agent([order, cancel], scripted(*replies), **options)


def flaky(asked, down=()):
    """A server that notes each question, and fails on some."""

    def answer(sent):
        request = json.loads(sent.content)
        asked.append(request["messages"][-1]["content"])
        if asked[-1] in down:
            return httpx2.Response(400, json={"error": {"message": "out of order"}})
        body = respond(request, ORDER_TEA).json()
        usage = {"prompt_tokens": 90, "completion_tokens": 10}
        return httpx2.Response(200, json=body | {"model": "flaky", "usage": usage})

    return Model("flaky", transport=httpx2.MockTransport(answer))


@pytest.mark.parametrize(
    ("due", "replies", "intent", "valid", "exact"),
    [
        ([TEA], [ORDER_TEA], 1, 1, 1),
        ([TEA], [calls(("order", {"item": "tea", "count": "1", "note": None}))], 1, 1, 1),
        ([TEA], [calls(("order", {"item": "tea", "count": 2}))], 1, 1, 0),
        ([TEA], [calls(("cancel", {"item": "tea"}))], 0, 1, 0),
        ([TEA], [calls(("order", {"item": 7})), ORDER_TEA], 1, 0, 1),
        ([TEA], [calls(("order", {"item": 7})), "Sorry."], 1, 0, 0),
        ([TEA], [calls(("order", {"item": "tea"}), ("order", {"item": "x"}))], 1, 1, 0),
        (
            [{"name": "order"}, TEA],
            [calls(("order", {"item": "tea"}), ("order", {"item": "x"}))],
            1,
            1,
            1,
        ),
        ([TEA], ["No."], 0, None, 0),
        ([], ["Hello."], 1, None, 1),
        ([], [ORDER_TEA], 0, 1, 0),
    ],
)
def test_scores(due, replies, intent, valid, exact):
    report = evaluate(agent(*replies), [Case("?", due)])
    assert (report.intent.value, report.exact.value) == (intent, exact)
    assert (report.validity.value if report.validity.count else None) == valid


def test_another_right_answer_counts():
    report = evaluate(agent(ORDER_TEA), [{"question": "?", "calls": [], "also": [[TEA]]}])
    assert report.exact.value == report.intent.value == 1


@pytest.mark.parametrize("call", [{"name": "ordre"}, {"name": "order", "arguments": {"it": "x"}}])
def test_a_case_that_cannot_be_met_is_refused_before_any_request(call):
    asked = []
    with pytest.raises(DefinitionError, match="'second' can't be used"):
        evaluate(Agent([order], flaky(asked)), [*TEAS, Case("second", [call])])
    assert asked == []


def test_wilson_interval():
    estimate = share([True] * 8 + [False] * 2)
    assert (estimate.low, estimate.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert str(share([True] * 10)) == "100% (72% to 100%)"
    assert share([True] * 90, [False] * 10).value == 0.5


def test_the_paired_interval_covers_the_truth():
    draw = random.Random(0)
    kinds, weights = [(False, True), (True, False), (True, True)], [0.2, 0.05, 0.75]
    gains = [gain(draw.choices(kinds, weights, k=40)) for _ in range(1000)]
    assert 0.93 < sum(each.low <= 0.15 <= each.high for each in gains) / 1000 < 0.99


def test_comparison_pairs_cases_by_question():
    before = evaluate(agent(ORDER_TEA, "No."), TEAS)
    after = evaluate(agent(ORDER_TEA), [Case("other", []), *reversed(TEAS)])
    comparison = compare(before, after)
    assert (comparison.exact.value, comparison.exact.count) == (5 / 6, 6)
    assert "better" in comparison.verdict
    assert "worse" in compare(after, before).verdict
    assert "luck: its" in compare(after, after).verdict
    assert repr(comparison).count("Now:      right") == 5


def test_a_report_draws_the_same_each_time_and_text_stays_text(capsys):
    cases = [Case("<b>来杯茶</b>", [TEA]), Case("hi", []), Case("tea", [TEA])]
    replies = calls(("cancel", {"item": "茶"})), "Hi", "<script>\x1b[2J"
    first, second = (evaluate(agent(*replies), cases) for _ in range(2))
    drawn = first._repr_mimebundle_()
    assert drawn == second._repr_mimebundle_()
    assert capsys.readouterr() == ("", "")
    assert first.confusion == {
        ("order", "cancel"): 1,
        ("order", "(no call)"): 1,
        ("(no call)", "(no call)"): 1,
    }
    assert "&lt;b&gt;来杯茶" in drawn["text/html"] and "<script" not in drawn["text/html"]
    assert 'cancel(item="茶")' in drawn["text/plain"] and "\x1b" not in drawn["text/plain"]
    assert "(scripted)" in drawn["text/plain"]


def test_a_server_failure_is_not_scored_and_is_asked_again(tmp_path, capsys):
    progress, asked = tmp_path / "progress.jsonl", []
    report = evaluate(Agent([order], flaky(asked, ["tea 1"])), TEAS, progress=progress)
    assert (report.exact.value, report.exact.count, report.failures) == (1, 5, [])
    assert report.tokens == [100] * 5 and min(report.seconds) > 0
    assert "out of order" in repr(report) and "6 of 6" in capsys.readouterr().err
    progress.write_bytes(progress.read_bytes()[:-20])  # as a crash would leave it
    for _ in range(2):
        assert evaluate(Agent([order], flaky(asked)), TEAS, progress=progress).exact.count == 6
        assert asked[6:] == ["tea 5", "tea 1"]


def test_a_dead_server_is_an_error_and_failing_cases_do_not_block_the_rest(tmp_path):
    asked, progress = [], tmp_path / "progress.jsonl"
    shop = Agent([order], flaky(asked, ["tea 0", "tea 1", "tea 2"]))
    with pytest.raises(ModelError, match="out of order"):
        evaluate(shop, TEAS, progress=progress)
    assert len(asked) == 3
    assert evaluate(shop, TEAS, progress=progress).exact.count == 3


def test_workers_give_up_on_a_dead_server_too():
    asked = []
    with pytest.raises(ModelError, match="out of order"):
        evaluate(Agent([order], flaky(asked, ["tea 0"])), TEAS[:1] * 50, workers=4)
    assert 3 <= len(asked) <= 6


def test_progress_saved_by_an_earlier_release_is_resumed(tmp_path):
    @skill(kind="read")
    def stock(item: str, n: int = 1) -> int:
        """Count an item."""

    wanted = [{"name": "stock", "arguments": {"item": "a"}}]
    key = "3a0a30f2ce87d195146a45cb0db5a72e-1"  # as 0.2.0 wrote it for this agent and question
    line = {"skillkit_progress": 1, "key": key, "attempt": {"calls": wanted}}
    (progress := tmp_path / "p.jsonl").write_text(json.dumps(line), encoding="utf-8")
    report = evaluate(Agent([stock], scripted("No call.")), [Case("a?", wanted)], progress=progress)
    assert report.exact.value == 1


def test_progress_is_used_only_for_the_same_setup(tmp_path):
    asked = []

    def requests(skills=(order,), case=TEAS[0], options=(), **settings):
        asked.clear()
        model = flaky(asked)
        model.options.update(options)
        evaluate(Agent(skills, model, **settings), [case], progress=tmp_path / "p.jsonl")
        return len(asked)

    assert (requests(), requests()) == (1, 0)
    assert requests(case=Case("tea 0", [])) == 0  # a new label only needs new scoring
    assert requests(case=Case("tea?", [TEA])) == 1
    assert requests([skill(order, description="Buy.")]) == 1
    assert requests(options={"temperature": 1}) == 1
    assert requests(mode="prompt") == requests(instructions="Be brief.") == 1
    assert requests(router=False) == 1
    sold = [skill(order, domain="shop")]
    assert [requests(sold, router=Router(sold)) for _ in range(2)] == [1, 0]
    assert requests(sold, router=Router(sold, model=scripted("shop"))) == 1


@pytest.mark.parametrize(
    ("text", "why"),
    [('{"skillkit_progress": 3}\n', "newer"), ('{"question": "?"}\n', "not a prog")],
)
def test_a_foreign_progress_file_is_left_alone(tmp_path, text, why):
    (path := tmp_path / "p.jsonl").write_text(text, encoding="utf-8")
    with pytest.raises(DefinitionError, match=why):
        evaluate(agent("Hi"), TEAS, progress=path)
    assert path.read_text(encoding="utf-8") == text


def test_export_keeps_exact_and_clean_runs_only(tmp_path):
    replies = ORDER_TEA, "No.", calls(("order", {})), ORDER_TEA
    report = evaluate(agent(*replies, instructions="Be brief."), TEAS[:3])
    path = tmp_path / "train.jsonl"
    assert export_finetuning(report, path) == 1
    example = json.loads(path.read_text(encoding="utf-8"))
    assert [message["role"] for message in example["messages"]] == ["system", "user", "assistant"]
    assert json.loads(example["messages"][2]["tool_calls"][0]["function"]["arguments"]) == {
        "item": "tea"
    }
    assert example["tools"] == [order.definition, cancel.definition]


def test_export_of_whole_runs_leaves_out_sensitive_ones(tmp_path):
    def run(**options):
        skills = [skill(EXAMPLES[1], **options)]
        return Agent(skills, scripted(calls(("get_inventory", {"product_id": "A0045"})), "37")).run(
            "?"
        )

    path = tmp_path / "train.jsonl"
    assert export_finetuning([run(), run(sensitive="product_id")], path) == 1
    messages = json.loads(path.read_text(encoding="utf-8"))["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "tool", "assistant"]


def test_a_saved_run_is_a_case(tmp_path):
    (path := tmp_path / "cases.jsonl").write_text(
        '{"question": "hi", "calls": []}', encoding="utf-8"
    )
    hello = agent("Hello.").run("你好")
    add_case(path, hello)
    add_case(path, agent(calls(("order", {})), ORDER_TEA).preview("茶", history=hello.messages))
    assert load_cases(path) == [
        Case("hi", []),
        Case("你好", []),
        Case("茶", [TEA], history=hello.messages),
    ]
    with pytest.raises(DefinitionError, match="no good call"):
        add_case(path, agent(calls(("order", {})), "Sorry.").run("tea"))


def test_the_example_cases_fit_the_example_skills():
    report = evaluate(Agent(EXAMPLES, scripted("No.")), EXAMPLE_CASES)
    assert (report.exact.count, len(report.failures)) == (22, 16)


def test_the_command_resumes_compares_and_tidies_up(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    source = 'def order(item: str):\n    "Order."\n'
    (tmp_path / "shop.py").write_text(source, encoding="utf-8")
    (tmp_path / "cases.csv").write_text(
        "question,skill,arguments\ntea,order\nhi\n", encoding="utf-8"
    )
    asked, down = [], ["hi"]
    monkeypatch.setattr("skillkit.agent.Model", lambda name: flaky(asked, down))
    command = "eval cases.csv --skills shop.py --mode native --mode prompt --export t.jsonl"
    assert main([*command.split(), "--min", "0"]) == 1  # an unscored case fails any build
    assert "again to resume" in capsys.readouterr().err
    down.clear()
    assert main(command.split()) == 0
    assert asked == ["tea", "hi", "tea", "hi", "hi", "hi"]
    assert "+0% (" in capsys.readouterr().out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.csv", "shop.py", "t.jsonl"]
