"""The Chinese edition is whole, and no older than its English source."""

import ast
import re
from pathlib import Path
from string import Formatter

import nbformat
import pytest

import skillkit
from skillkit.cli import main
from skillkit.course import NOTEBOOKS, edition
from skillkit.errors import DefinitionError
from skillkit.recording.file import Recording
from skillkit.views.language import catalogues
from tests.course.other_models import talker
from tests.course.saved import NAMES, Saved

PACKAGE = Path(skillkit.__file__).parent
ALL = slice(None)
# The functions that translate, and which of their arguments.
TRANSLATORS = {"tr": slice(1), "expect": slice(1, 2), "table": slice(1), "label": slice(1)}
TRANSLATORS |= {"flow": ALL, "sequence": ALL, "bars": ALL, "lines": ALL, "exercise": ALL}
FILES = catalogues("zh")
LABELS = {english: chinese for file in FILES.values() for english, chinese in file.items()}


def literals(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for inner in getattr(node, "elts", None) or getattr(node, "keys", None) or ():
        yield from literals(inner)


def labels_in(source):
    for node in ast.walk(ast.parse(source)):
        name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
        if name in TRANSLATORS:
            hints = [keyword.value for keyword in node.keywords if keyword.arg == "hint"]
            for argument in node.args[TRANSLATORS[name]] + hints:
                assert not isinstance(argument, ast.JoinedStr), f"f-string: {ast.unparse(node)}"
                yield from (text for text in literals(argument) if re.search("[A-Za-z]", text))


def untranslated(source):
    return sorted(set(labels_in(source)) - set(LABELS))


@pytest.mark.parametrize("name", NAMES)
def test_the_notebook_is_what_translate_would_make(name):
    english = Saved(name)
    text = edition.text_path(english.path).read_text(encoding="utf-8")
    entries = edition.entries_for(english.path)
    edition.check_entries(english.notebook, entries)
    wanted = edition.translated(english.notebook, text, entries).cells
    saved = Saved(name, "zh").notebook.cells
    assert [(c.source, c.metadata) for c in saved] == [(c.source, c.metadata) for c in wanted]


def test_no_chinese_file_has_lost_its_source():
    files = [*NOTEBOOKS.glob("zh/*.ipynb"), *NOTEBOOKS.glob("zh/*/*.*")]
    assert {file.stem for file in files if file.name[0] != "."} == set(NAMES)


def test_the_labels_in_the_package_are_translated():
    sources = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
    missing = {
        path.name: labels
        for path, source in sources.items()
        if re.search(r"skillkit\.(views|course)", source) and (labels := untranslated(source))
    }
    assert missing == {}


@pytest.mark.parametrize("file", FILES)
def test_a_label_has_one_translation_with_the_same_fields(file):
    def fields(text):
        return {field for _, field, _, _ in Formatter().parse(text)} - {None}

    for english, chinese in FILES[file].items():
        others = {name: entries[english] for name, entries in FILES.items() if english in entries}
        assert set(others.values()) == {chinese}, f"{english!r} is translated as {others}"
        if re.search(r"\{\w+[}:!]", english):
            assert fields(chinese) == fields(english), english


def notebook_saying(*texts):
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(t) for t in texts])


def test_a_changed_source_stays_an_error_until_its_block_is_marked_again():
    text = edition.stamp(notebook_saying("One", "Two"), "<!-- cell -->\n一\n<!-- cell -->\n二\n")
    changed = notebook_saying("One", "Three")
    with pytest.raises(DefinitionError, match=r"^Block 2 .* changed in English"):
        edition.translated(changed, edition.stamp(changed, text), {})
    revised = edition.stamp(changed, re.sub(r"\w+ -->\n二", "-->\n三", text))
    assert [cell.source for cell in edition.translated(changed, revised, {}).cells] == ["一", "三"]


@pytest.mark.parametrize(("text", "why"), [("", "0 blocks"), ("<!-- cell -->\nOne", "no Chinese")])
def test_a_missing_translation_is_an_error(text, why):
    with pytest.raises(DefinitionError, match=why):
        edition.translated(notebook_saying("One"), text, {})


@pytest.mark.usefixtures("env_file", "quick_kernels")
def test_translate_records_the_chinese_requests_in_a_file_of_their_own(
    server, tmp_path, monkeypatch
):
    monkeypatch.setenv("SKILLKIT_MODEL", "other")
    monkeypatch.setenv("SKILLKIT_BASE_URL", server.url)
    server.reply = talker
    english, cells = tmp_path / "a.ipynb", nbformat.v4
    code = "from skillkit import Agent, course\nfrom skillkit.examples import EXAMPLES\n"
    code += 'course.start("recordings/a.json")\nAgent(EXAMPLES).run("Good day")'
    nbformat.write(cells.new_notebook(cells=[cells.new_code_cell(code)]), english)
    (tmp_path / "zh/text").mkdir(parents=True)
    (tmp_path / "zh/text/a.md").touch()
    assert main(["translate", str(english)]) == 1 and not server.requests
    for chinese in ("你好", "您好"):
        (tmp_path / "zh/text/a.yaml").write_text(f"Good day: {chinese}", encoding="utf-8-sig")
        assert main(["translate", str(english)]) == 0
    replies = Recording(tmp_path / "zh/recordings/a.json").replies
    assert [reply["asked"] for reply in replies.values()] == ["您好"]
    assert "做一步算术运算" in str(server.requests[0]["tools"])
    assert not (tmp_path / "recordings").exists()
