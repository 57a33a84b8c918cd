"""Errors, repair notes and the lint are shown in Chinese, and the model is told the English."""

import ast
import random
import re
import sys
from datetime import date
from pathlib import Path
from string import Formatter
from typing import Annotated, Literal, get_args

import httpx2
import pytest
from pydantic import Field

import skillkit
from skillkit import Agent, Model, Skill, course, execute, make_call, skill
from skillkit.cli import main
from skillkit.errors import CallError, Check, DefinitionError, ModelError
from skillkit.evaluation import evaluate
from skillkit.examples import EXAMPLES
from skillkit.local.catalog import BUILT_IN
from skillkit.local.weights import announce
from skillkit.testing import calls, scripted
from skillkit.views import language, timeline
from skillkit.views.messages import translate

PACKAGE = Path(skillkit.__file__).parent
KINDS = language.catalogues("zh/messages")
# All the prose in these files is for the reader of a call or of the lint.
WHOLE = re.compile(
    r"check/(?!grounding)|execute/|choose/lint|read/(calls|text|values|written)|errors"
)
# Anywhere else, it is what these are given.
MAKERS = re.compile(r"^(CallError|Unreadable|Finding|refuse)$|mended\.append")
NOT_SHOWN = re.compile(r"DefinitionError|^re\.|^log\.|^terms$")
WORD_LISTS = ("SYNONYMS", "Check")
LOOKED_FOR = ("SQLite objects created in a thread", " must be null, ")  # and never shown


@pytest.fixture(autouse=True)
def chinese():
    language.use("zh")
    yield
    language.use("en")


def strings(node):
    """Each piece of fixed text in the code, an f-string's pieces among them."""
    match node:
        case ast.Expr(ast.Constant()):  # a docstring
            return
        case ast.Call(function) if NOT_SHOWN.search(ast.unparse(function)):
            return
        case ast.Assign([ast.Name(name)]) if name in WORD_LISTS:
            return
        case ast.Constant(str(text)):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from strings(child)


def messages_in(source, whole):
    tree = ast.parse(source)
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    made = [call for call in calls if MAKERS.search(ast.unparse(call.func))]
    for node in [tree] if whole else [argument for call in made for argument in call.args]:
        yield from (text for text in strings(node) if re.search(r"[a-z]{2} | [a-z]{2}", text))


def untranslated(source, whole):
    """A message is put together from pieces, and each has to be in some template."""
    english = "\n".join(template for file in KINDS.values() for template in file)
    english = english.replace("{{", "{").replace("}}", "}")
    pieces = messages_in(source, whole)
    return [text for text in pieces if text.strip() not in english and text not in LOOKED_FOR]


def test_every_message_has_a_translation():
    missing = {}
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        # The examples stand for a user's own code, and the others' errors are about no call.
        if not name.startswith(("examples/", "evaluation/", "output.py")):
            source = path.read_text(encoding="utf-8")
            missing |= dict.fromkeys(untranslated(source, WHOLE.match(name)), name)
    assert not missing, f"add these to skillkit/views/zh/messages: {missing}"


def test_a_new_or_reworded_message_is_noticed():
    source = 'raise CallError(f"This user must not use {name}.")'
    assert untranslated(source, whole=False) == ["This user must not use "]


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("kind", KINDS)
def test_each_template_is_reached_and_keeps_its_values(kind):
    rng = random.Random(1)
    for english, chinese in KINDS[kind].items():
        assert fields(english) == fields(chinese)
        values = {name: "".join(rng.choices("xyz_{}<>\\é", k=6)) for name in fields(english)}
        assert translate(english.format(**values), Path(kind).stem) == chinese.format(**values)


@skill
def book(day: date, people: Annotated[int, Field(ge=1)], seat: Literal["a", "b"] | None = None):
    """Book seats."""
    raise ConnectionError("the line is dead")


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ('{"day": ', "无法解析这个调用，没有执行：它被截断了。请完整地重新发送。"),
        (
            '{"people": "x; y, not z"}',
            'book 的参数无效：people 必须是 integer，而不是 "x; y, not z"；缺少必填的 day。',
        ),
        ('{"day": "2026-01-01", "people": 0}', "people 必须"),
        (
            '{"day": "2026-01-01", "people": 1}',
            "ConnectionError: the line is dead（结果未知：可能已经执行，请不要重复）",
        ),
    ],
)
def test_a_real_error_is_shown_in_chinese_and_sent_in_english(arguments, shown):
    call = execute([book], make_call("book", arguments, ["book"]))
    assert shown in translate(call.error)
    assert call.content.isascii()


@pytest.mark.parametrize("error", ["Size must be small, not large.", "x; " * 1300, '"' * 3999])
def test_a_skills_own_error_stays_as_it_is(error):
    assert translate(error) == error


def test_a_message_that_nests_without_end_is_still_shown():
    assert translate(f"Invalid arguments for f: {'; ' * 1900}.").startswith("f 的参数无效")


def english_in(text):
    return re.findall(r"[a-z]+ [a-z]+ [a-z]+", text)


def test_every_check_has_a_chinese_name():
    assert not [check for check in get_args(Check) if language.tr(f"[{check}]").isascii()]


@pytest.mark.parametrize(
    "definition",
    [
        "[]",
        "{}",
        '{"name": "a b"}',
        '{"name": "a", "name": "b"}',
        '{"name": "a", "paramters": []}',
        '{"name": "a", "parameters": 1}',
        '{"name": "a", "parameters": [{}]}',
        '{"name": "a", "parameters": [{"name": "y"}]}',
        '{"name": "a", "parameters": [{"name": "x", "required": false}]}',
        '{"name": "a", "parameters": [{"name": "x", "type": "whole"}]}',
    ],
)
def test_a_refused_definition_is_explained_in_chinese(definition):
    with pytest.raises(DefinitionError) as refused:
        Skill.from_dict(definition, lambda x: x)
    shown = course.show(refused.value).text
    assert not shown.isascii() and not english_in(shown)


def test_a_skills_error_is_shown_in_chinese_too():
    assert course.show(CallError("This user may not use pay.")).text == "该用户无权使用 pay。"


@pytest.mark.parametrize("status", [401, 402, 404, 413])
@pytest.mark.usefixtures("env_file")
def test_a_servers_refusal_is_explained_in_chinese(status, server):
    server.reply = lambda request: httpx2.Response(status, json={"error": "No"})
    with pytest.raises(ModelError) as failed:
        Agent([], Model("other", base_url=server.url)).run("你好")
    assert not english_in(course.show(failed.value).text)


@pytest.mark.usefixtures("env_file")
def test_the_way_to_get_the_model_is_explained_in_chinese(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys.modules.get("ipykernel"))
    with pytest.raises(ModelError) as missing:
        announce("local", BUILT_IN.about, agreed=False)
    shown = course.show(missing.value).text
    assert english_in(shown) == ["from skillkit import"]


def test_the_notes_on_a_typed_answer_are_chinese():
    model = scripted("一 二", '{"answer": "x"}', '{"answer": "3"}')
    shown = timeline.as_text(Agent([], model).run("几个？", output=int))
    assert shown.count("不能作为回答") == 2 and "已修正回答" in shown and not english_in(shown)


def test_the_note_that_stands_in_for_an_answer_is_chinese():
    run = Agent([], scripted(calls(("a", {})), calls(("a", {}))), max_rounds=1).run("你好")
    assert run.answer in run.notes and "达到了 1 轮的上限" in timeline.as_text(run)


def test_an_evaluation_shows_a_refusal_in_chinese():
    model = scripted(*[calls(("get_inventory", {"product_id": 1}))] * 9)
    case = {"question": "库存？", "calls": [{"name": "get_inventory", "with": {"product_id": "A"}}]}
    assert "的参数无效" in repr(evaluate(Agent(EXAMPLES, model), [case]))


def test_the_lint_command_speaks_chinese(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def convert(x): pass", encoding="utf-8")
    assert main(["lint", "--lang", "zh", str(tmp_path / "mine.py")]) == 1
    said = capsys.readouterr().out
    assert "convert：警告：请描述 x，最好给一个示例值。 [undescribed]" in said
    assert "错误：1" in said
