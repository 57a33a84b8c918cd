"""Plans, long results, long conversations and many skills. Every reply here is scripted."""

import json

import pytest

from skillkit import Agent, Context, DefinitionError, Image, Plan, skill
from skillkit.choose.tokens import count_tokens
from skillkit.respond.context import size
from skillkit.testing import calls, scripted

STEPS = [skill(lambda: "ok", name=name) for name in ("find", "check", "label", "create", "chat")]
RETURN = Plan("return", ["find", ("check", "label"), "create"], keywords=["return", "退货"])


def each(*names):
    return [calls((name, {})) for name in names]


def test_a_plan_offers_and_allows_only_the_next_step():
    model = scripted(*each("create", "find", "label", "check", "create"), "done")
    run = Agent(STEPS, model, plan=RETURN, max_rounds=6).run("我要退货")
    assert [call.check for call in run.calls] == ["plan", None, None, None, None]
    assert [round_.offered for round_ in run.rounds] == [
        *(["find"], ["find"], ["check", "label"], ["check"], ["create"], [])
    ]


@pytest.mark.parametrize(
    ("reply", "offered"), [("It is broken", 2), ("Yes, return it", 2), ("Never mind the return", 5)]
)
def test_a_plan_holds_until_the_user_changes_their_mind(reply, offered):
    agent = Agent(STEPS, scripted(*each("find"), "Why?"), plan=RETURN)
    run = agent.run(reply, history=agent.run("Return my order").messages)
    assert len(run.rounds[0].offered) == offered


def test_a_plan_needs_its_skills():
    with pytest.raises(DefinitionError, match="'create'"):
        Agent(STEPS[:3], scripted("x"), plan=RETURN)


@pytest.mark.parametrize("filler", ["word ", "汉字", "7", "😀"])
def test_a_huge_result_is_cut_kept_and_fetched(filler):
    text = filler * 500_000 + "NEEDLE 42"
    dump = skill(lambda: text, name="dump", kind="read")
    fetch = calls(("read_result", {"result_id": "call_0_0", "find": "NEEDLE"}))
    run = Agent([dump], scripted(*each("dump"), fetch, "42")).run("?")
    assert run.calls[0].result == text
    assert count_tokens(run.calls[0].content) < 2000
    assert f"{len(text)} characters" in run.calls[0].content
    assert "NEEDLE 42" in run.calls[1].content
    assert [round_.offered for round_ in run.rounds[:2]] == [["dump"], ["dump", "read_result"]]


def test_a_summary_keeps_totals_and_short_fields():
    report = skill(lambda: {"rows": list(range(9000)), "total": 123}, name="report")
    told = Agent([report], scripted(*each("report"), "x")).run("?").calls[0].content
    summary = json.loads(told.split("\n")[0])
    assert summary == {"rows": {"count": 9000, "first": [0, 1, 2]}, "total": 123}


@pytest.mark.parametrize("summarizer", [None, scripted("Pages were read.")])
def test_trimming_keeps_the_goal_and_every_pair(summarizer):
    page = skill(lambda n: f"page {n} " + "text " * 150, name="page", kind="read")
    model = scripted(*[calls(("page", {"n": n})) for n in range(9)], "done")
    run = Agent([page], model, max_rounds=10, context=Context(700, summarizer)).run("The goal")
    sent = run.rounds[-1].request["messages"]
    assert sent[0]["content"] == "The goal"
    assert ("Pages were read." if summarizer else "page 5") in sent[1]["content"]
    assert sent[-1]["content"].startswith("page 8")
    asked = [call["id"] for m in sent for call in m.get("tool_calls", ())]
    assert asked == [m["tool_call_id"] for m in sent if m["role"] == "tool"]
    assert count_tokens(json.dumps(sent)) <= 700
    assert len(run.messages) == 20


def test_many_skills_are_routed_and_the_rest_can_be_found():
    many = [skill(lambda: 1, name=f"lamp_{n}", description="Switch a lamp.") for n in range(30)]
    many.append(skill(lambda: 1, name="brew", description="Make coffee."))
    replies = calls(("search_skills", {"query": "coffee"})), *each("brew")
    run = Agent(many, scripted(*replies)).preview("Switch the lamp")
    assert len(run.rounds[0].offered) == 9
    assert "brew" in set(run.rounds[1].offered) - set(run.rounds[0].offered)
    assert [call.name for call in run.pending] == ["brew"]
    assert len(Agent(many, scripted("x"), router=False).run("lamp").rounds[0].offered) == 31


@pytest.mark.parametrize(
    ("question", "is_offered"),
    [("Can I return a gift?", True), ("Tell me the return policy", True), ("Return it", False)],
)
def test_a_plan_leaves_other_reads_open(question, is_offered):
    policy = skill(lambda: "30 days", name="get_return_policy", kind="read")
    model = scripted(*each("get_return_policy", "chat"), "done")
    run = Agent([*STEPS, policy], model, plan=RETURN).run(question)
    assert [call.check for call in run.calls] == [None, "plan"]
    assert ("get_return_policy" in run.rounds[0].offered) == is_offered


def test_trimming_keeps_to_every_budget_that_can_be_kept():
    page = skill(lambda n: "text 字 " * 15, name="page", kind="read")
    model = scripted(*[calls(("page", {"n": n})) for n in range(4)], "done")
    messages = Agent([page], model).run("The goal").messages[:-1]
    for budget in range(size([messages[0], *messages[-2:]]), size(messages)):
        assert size(Context(budget).fit(messages)) <= budget
    assert Context(size(messages)).fit(messages) is messages


def test_a_whole_result_is_neither_cut_nor_trimmed():
    guide = skill(lambda: "step " * 5000, name="guide", kind="read", whole=True)
    model = scripted(*each("guide", "find", "chat"), "done")
    run = Agent([guide, *STEPS], model, context=Context(500)).run("Go")
    assert guide() in [message["content"] for message in run.rounds[-1].request["messages"]]


def test_an_image_goes_into_the_history_and_the_timeline():
    image = Image(b"\x89PNG" + bytes(90_000))
    draw = skill(lambda: {"chart": image}, name="draw", kind="read")
    agent = Agent([draw], scripted(*each("draw"), "A chart."), context=Context(2000))
    run = agent.run("Draw")
    text, picture = agent.run("More", history=run.messages).messages[2]["content"]
    assert (text["text"], picture["image_url"]["url"]) == (
        '{"chart": "<image/png, 90004 bytes>"}',
        image.url,
    )
    assert run._repr_mimebundle_()["text/html"].count(image.url) == 1
    assert size(run.messages) < 2000
    with pytest.raises(DefinitionError, match="not a PNG"):
        Image(b"text")
