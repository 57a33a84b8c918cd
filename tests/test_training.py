"""Growing a training set, and running a tuned model. A script stands in for each model."""

import json
import math
import random
from datetime import date
from pathlib import Path
from typing import Literal

import gguf
import pytest

from skillkit import Agent, DefinitionError, Model, ModelError, Skill, load_skills, skill
from skillkit.check.arguments import check_arguments
from skillkit.cli import main
from skillkit.evaluation import export_finetuning, load_cases
from skillkit.examples import hotel
from skillkit.local import convert, tuned
from skillkit.testing import calls, scripted
from skillkit.training import prepare, recipe
from skillkit.training.wordings import spellings

SETS = Path(__file__).parent.parent / "benchmarks" / "training" / "sets"


@skill(kind="read")
def get_member(member_id: str) -> str:
    """Get a member's plan."""
    return "gold"


@skill
def freeze(member_id: str, weeks: int, plan: Literal["gold", "basic"] = "basic") -> str:
    """Pause a membership."""
    return "paused"


def case(question, name=None, **arguments):
    return {"question": question, "calls": [{"name": name, "arguments": arguments}] if name else []}


SKILLS = [get_member, freeze]
EXAMPLES = [
    case("What plan is M204 on?", "get_member", member_id="M204"),
    case("Show member M317", "get_member", member_id="M317"),
    case("Who is M118?", "get_member", member_id="M118"),
    case("查一下会员M452", "get_member", member_id="M452"),
    case("Pause M204 for 2 weeks", "freeze", weeks=2, member_id="M204"),
    case("把M317的金卡停三周", "freeze", member_id="M317", weeks=3, plan="gold"),
]


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def grown(folder, examples=EXAMPLES, skills=SKILLS, **options):
    return read(prepare(skills, examples, folder / "a.gguf", **{"rewordings": 0} | options))


def calls_in(rows):
    return [(row["question"], call["arguments"]) for row in rows for call in row["calls"]]


@pytest.mark.parametrize("name", ["shop", "hotel", "office"])
def test_every_grown_call_passes_the_checks_and_its_values_are_in_its_question(name, tmp_path):
    folder = hotel.EXAMPLES.parent if name == "hotel" else SETS
    skills = {each.name: each for each in load_skills(folder / f"{name}.py")}
    examples, test = (folder / f"{name}.{kind}.tsv" for kind in ("examples", "fresh"))
    rows = grown(tmp_path, examples, skills.values(), test=test, rows=40)
    assert len(rows) == 400 and {len(row["calls"]) for row in rows} == {0, 1, 2}
    for row in rows:
        for call in row["calls"]:
            if None not in (arguments := call["arguments"]).values():
                assert check_arguments(skills[call["name"]], arguments).arguments == arguments
            for key, value in arguments.items():
                is_listed = "enum" in skills[call["name"]].parameters["properties"][key]
                if value not in (None, 1) and not is_listed:
                    assert any(words in row["question"] for words in spellings(value)), row


def test_values_vary_and_some_are_missing(tmp_path):
    made = calls_in(grown(tmp_path, rows=200))
    assert len({arguments["member_id"] for _, arguments in made}) > 150
    assert any("周" in asked and arguments["weeks"] not in (3, None) for asked, arguments in made)
    assert {key for _, arguments in made for key in arguments if arguments[key] is None} == {
        "member_id",
        "weeks",
    }
    assert {next(iter(arguments)) for _, arguments in made} == {"member_id"}  # the grammar's order


def test_values_keep_to_bounds_patterns_and_nesting(tmp_path):
    properties = {
        "code": {"type": "string", "pattern": "^[A-C]-\\d{2}$"},
        "size": {"type": "object", "properties": {"cm": {"type": "integer", "maximum": 5}}},
        "tags": {"type": "array", "items": {"type": "string"}},
    }
    box = Skill.from_dict({"name": "box", "parameters": {"properties": properties}})
    example = case(
        "Box {x} B-12, 3 cm, as glass", "box", code="B-12", size={"cm": 3}, tags=["glass"]
    )
    made = calls_in(grown(tmp_path, [example], [box], rows=100))
    assert {arguments["size"]["cm"] for _, arguments in made} == {1, 2, 3, 4, 5}
    assert len({arguments["tags"][0] for asked, arguments in made}) > 20
    assert all(arguments["tags"][0] in asked for asked, arguments in made)


def test_a_date_that_depends_on_today_is_never_learned(tmp_path):
    def book(day: date | None = None):
        """Book a table."""

    examples = [case("Book for tomorrow", "book", day="2027-03-02")]
    assert {arguments["day"] for _, arguments in calls_in(grown(tmp_path, examples, [book]))} == {
        None
    }


def test_small_talk_on_a_skills_topic_is_left_out(tmp_path):
    def get_weather(city: str):
        """Get the weather."""

    rows = grown(
        tmp_path, [case("Rain in Rome?", "get_weather", city="Rome")], [get_weather], rows=2000
    )
    idle = [row["question"] for row in rows if not row["calls"]]
    assert any("dragon" in asked for asked in idle)
    assert not any("like in Oslo" in asked or "杭州天气怎么样" in asked[:7] for asked in idle)


def teacher(request):
    prompt = request["messages"][-1]["content"]
    if "Word: " in prompt:
        return "1. 金卡\n2. 卡" if prompt.endswith("gold") else "1. 普卡\n2. 卡"
    if "{weeks}" in prompt:
        return (
            "Sure:\n1. 冻结{member_id}{weeks}周\n2. 冻结{member_id}\n3. hold {member_id} 4 {weeks}"
        )
    return "1. Describe {member_id}\n2. 介绍{member_id}\n3. Who is {name}"


def test_rewordings_that_keep_the_values_are_learned_and_asked_for_only_once(tmp_path):
    asked, test = [], [case("Who is M999?", "get_member", member_id="M999")]

    def failing(request):
        if len(asked) == 3:
            raise KeyboardInterrupt
        asked.append(request)
        return teacher(request)

    with pytest.raises(KeyboardInterrupt):
        grown(tmp_path, model=scripted(failing), rewordings=2)
    model = scripted(lambda request: asked.append(request) or teacher(request))
    made = calls_in(grown(tmp_path, model=model, rewordings=2, test=test, rows=300))
    assert len(asked) == 2 + 4  # the two choices, and two examples of each skill
    text = "\n".join(question for question, _ in made)
    assert "冻结" in text and "介绍" in text
    assert "hold" not in text and "{" not in text and "Who is M" not in text
    plans = {a["plan"] for question, a in made if "普卡" in question and "plan" in a}
    assert plans == {"basic"}


def test_a_held_out_wording_is_not_trained_on_with_any_value(tmp_path):
    rows = grown(tmp_path, rows=300)
    [held] = [c for c in load_cases(tmp_path / "a.training" / "test.jsonl") if c.calls]
    start = held.question.split("M")[0].lower()
    assert held.question in [example["question"] for example in EXAMPLES]
    assert not any(asked.lower().startswith(f"{start}m") for asked, _ in calls_in(rows))


def test_edits_stay_until_the_examples_change_and_are_then_kept_aside(tmp_path):
    path = prepare(SKILLS, EXAMPLES, tmp_path / "a.gguf", rewordings=0)
    edited = path.read_text(encoding="utf-8") + json.dumps(case("Howdy")) + "\n"
    path.write_text(edited, encoding="utf-8")
    assert grown(tmp_path)[-1] == case("Howdy")
    assert case("Howdy") not in grown(tmp_path, EXAMPLES[1:])
    [aside] = path.parent.glob("train.edited-*")
    assert aside.read_text(encoding="utf-8") == edited


@pytest.mark.parametrize("mode", ["native", "prompt", "legacy"])
def test_exported_runs_join_the_examples(mode, tmp_path):
    model = scripted(calls(("get_member", {"member_id": "M7"})), "Gold.")
    export_finetuning([Agent(SKILLS, model, mode).run("Describe M7")], tmp_path / "runs.jsonl")
    made = calls_in(grown(tmp_path, [*EXAMPLES[4:], tmp_path / "runs.jsonl"]))
    assert any(asked == f"Describe {arguments['member_id']}" for asked, arguments in made)


@pytest.mark.parametrize(
    ("examples", "out", "error"),
    [
        (EXAMPLES[:4], "a.gguf", "none for freeze"),
        ([*EXAMPLES, case("Hm", "thaw")], "a.gguf", "'Hm': There is no skill 'thaw'"),
        ([*EXAMPLES, case("Hm", "freeze", member_id="M1")], "a.gguf", "'Hm'.*weeks"),
        ("nowhere.jsonl", "a.gguf", "nowhere.jsonl"),
        (EXAMPLES, "a.bin", "ends in .gguf"),
        (EXAMPLES, "other.gguf", "is no tuned model"),
    ],
)
def test_bad_input_is_named_before_any_request(examples, out, error, tmp_path):
    (tmp_path / "other.gguf").write_bytes(b"GGUF")
    with pytest.raises(DefinitionError, match=error):
        prepare(SKILLS, examples, tmp_path / out, model=scripted(pytest.fail))


def test_the_command_prepares_without_the_extra_and_names_it_for_training(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(recipe, "find_spec", lambda name: None)
    command = ["train", "--skills", str(SETS / "shop.py"), "--out", str(tmp_path / "a.gguf")]
    command += ["--examples", str(SETS / "shop.examples.tsv"), "--rewordings", "0", "--rows", "2"]
    assert main([*command, "--prepare"]) == 0
    assert len(load_cases(tmp_path / "a.training" / "train.jsonl")) == 20
    assert main(command) == 1
    assert 'pip install ".[train]"' in capsys.readouterr().err


def test_the_short_form_is_read_back_as_it_was_written():
    chance = random.Random(0)

    def value(depth=0):
        text = "".join(chance.choices('a =\n"\\中\u2028', k=chance.randrange(5)))
        nested = [[value(1)], {text: value(1)}] if not depth else []
        return chance.choice([text, None, True, -1.5, 7, *nested])

    for _ in range(300):
        wanted = [
            {"name": "a-b", "arguments": {k: value() for k in chance.sample(["x", "y z"], n)}}
            for n in chance.choices(range(3), k=chance.randrange(3))
        ]
        assert tuned.from_text(tuned.as_text(wanted)) == wanted


# Running a tuned model.


def write_card(path, card):
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_string(tuned.CARD, json.dumps(card))
    convert.save(writer)
    return f"local:{path}"


@pytest.fixture
def writing(tmp_path, monkeypatch, env_file):
    """Gives the name of a tuned model whose engine writes this text, with this chance."""

    def make(text, confidence=0.99):
        class Engine:
            def reply(self, request):
                step = {"logprob": math.log(confidence), "top_logprobs": []}
                choice = {"finish_reason": "stop", "logprobs": {"content": [step]}}
                yield {"choices": [choice], "usage": {}, "inside": {"output": text}}

        monkeypatch.setattr(tuned, "load", lambda path: Engine())
        return write_card(tmp_path / "a.gguf", recipe.card_of(recipe.by_name(SKILLS), EXAMPLES))

    return make


@pytest.mark.parametrize("streamed", [False, True])
def test_the_tuned_model_calls_and_its_partner_words_the_answer(writing, streamed):
    partner = scripted(lambda request: f"It is {request['messages'][-1]['content']}.")
    agent = Agent(SKILLS, Model(writing('get_member member_id="M1"'), partner=partner))
    run = list(agent.stream("Show M1"))[-1] if streamed else agent.run("Show M1")
    assert (run.calls[0].arguments, run.answer) == ({"member_id": "M1"}, "It is gold.")
    assert run.rounds[0].inside["confidence"] == 0.99
    [note] = run.notes
    assert "left a step to scripted" in note


@pytest.mark.parametrize(
    ("text", "confidence", "options", "why"),
    [
        ('get_member member_id="M1"', 0.6, {}, "only 60% sure"),
        ("get_member member_id=null", 1, {}, "no member_id"),
        ("none", 1, {}, "no skill"),
        ('get_member member_id="M1"', 1, {"tool_choice": "freeze"}, "not on offer"),
        ('get_member member_id="M1"', 1, {"tool_choice": "none"}, "first calls"),
    ],
)
def test_what_it_is_unsure_of_is_handed_over(writing, text, confidence, options, why):
    name = writing(text, confidence)
    run = Agent(SKILLS, Model(name, partner=scripted("Which?"))).run("Show M1", **options)
    assert (run.calls, run.answer) == ([], "Which?") and why in run.notes[0]
    alone = Agent(SKILLS, Model(name, partner=False)).run("Show M1", **options)
    assert alone.calls == [] and why in alone.answer


def test_the_partner_is_asked_about_a_write(writing):
    name = writing('freeze member_id="M1" weeks=2', 0.6)
    doubting = Model(name, partner=scripted("no"), min_confidence=0.5)
    assert [c.check for c in Agent(SKILLS, doubting).run("Is M1 paused?").calls] == ["unasked"]
    assert Agent(SKILLS, Model(name, partner=False, min_confidence=0.5)).propose("Pause M1")


def test_it_says_which_skills_have_changed(writing, caplog):
    @skill(name="freeze")
    def changed(member_id: str, days: int):
        """Pause a membership."""

    model = Model(writing('get_member member_id="M1"'), partner=False)
    assert Agent([get_member], model).propose("Show M1")  # fewer skills are no change
    assert Agent([get_member, changed], model).propose("Show M1") == []
    assert "changed since it was trained: freeze" in caplog.text


def test_a_newer_or_cut_file_is_refused(tmp_path):
    write_card(path := tmp_path / "a.gguf", {"format": tuned.FORMAT + 1, "skills": "x" * 200})
    with pytest.raises(ModelError, match="newer skillkit"):
        tuned.read_card(path)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(ModelError, match="damaged"):
        tuned.read_card(path)


@pytest.mark.train
def test_a_short_real_training_resumes_and_learns(tmp_path, monkeypatch):
    from skillkit.training import lora, train

    test = [
        case("Which plan does M861 have?", "get_member", member_id="M861"),
        case("Please show me M530", "get_member", member_id="M530"),
        case("看看会员M779", "get_member", member_id="M779"),
        case("Could you pause M642 for 6 weeks?", "freeze", member_id="M642", weeks=6),
        case("M905 wants a pause of 4 weeks", "freeze", member_id="M905", weeks=4),
        case("Pause member M388 for the next 12 weeks", "freeze", member_id="M388", weeks=12),
    ]
    options = {"base": "HuggingFaceTB/SmolLM2-135M-Instruct", "rewordings": 0, "rows": 100}
    options |= {"test": test, "against": ["base"]}
    learn, steps = lora.Learner.learn, []

    def interrupted(self, batch):
        steps.append(batch)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return learn(self, batch)

    monkeypatch.setattr(lora.Learner, "learn", interrupted)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lora, "SAVE_SECONDS", 0)
        train(SKILLS, EXAMPLES, tmp_path / "a.gguf", **options)
    result = train(SKILLS, EXAMPLES, tmp_path / "a.gguf", **options)

    assert len(steps) == len(result.losses) + 1 and steps[2] == steps[3]
    assert sum(result.losses[-3:]) < sum(result.losses[:3]) / 5
    right = {name: len(test) - len(report.failures) for name, report in result.reports.items()}
    assert right["tuned"] >= 5 and right["tuned"] > right["base"], result
    model = Model(f"local:{result.path}", partner=scripted("Gold."), min_confidence=0.5)
    assert Agent(SKILLS, model).run("Show member M555").calls[0].result == "gold"
