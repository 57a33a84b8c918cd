"""The Chinese edition is whole, and no older than its English source."""

import ast
import re
from pathlib import Path
from string import Formatter

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

import skillkit
from skillkit.course import NOTEBOOKS, edition
from skillkit.errors import DefinitionError
from skillkit.views.language import catalogues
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
    wanted = edition.translated(english.notebook, text).cells
    saved = Saved(name, "zh").notebook.cells
    assert [(c.source, c.metadata) for c in saved] == [(c.source, c.metadata) for c in wanted]


def test_no_chinese_file_has_lost_its_source():
    files = [*NOTEBOOKS.glob("zh/*.ipynb"), *NOTEBOOKS.glob("zh/text/*.md")]
    assert {file.stem for file in files} == set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_the_labels_in_a_notebook_are_translated(name):
    cells = [TransformerManager().transform_cell(cell.source) for cell in Saved(name).code]
    assert untranslated("\n".join(cells)) == []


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
        edition.translated(changed, edition.stamp(changed, text))
    revised = edition.stamp(changed, re.sub(r"\w+ -->\n二", "-->\n三", text))
    assert [cell.source for cell in edition.translated(changed, revised).cells] == ["一", "三"]


@pytest.mark.parametrize(("text", "why"), [("", "0 blocks"), ("<!-- cell -->\nOne", "no Chinese")])
def test_a_missing_translation_is_an_error(text, why):
    with pytest.raises(DefinitionError, match=why):
        edition.translated(notebook_saying("One"), text)
