"""What every saved lesson has in common, in both editions."""

import re
import tomllib
from itertools import pairwise

import pytest

from skillkit.ask.endpoint import resolve
from skillkit.course import NOTEBOOKS
from skillkit.recording.file import Recording
from tests.course.saved import LESSONS, NAMES, WITH_CODE, Saved

LINK = re.compile(r"\]\(([^)#\s]*)[^)]*\)")
EXEMPT = re.compile(r"nbval.(ignore.output|skip)|PYTEST_VALIDATE_IGNORE", re.IGNORECASE)
MACHINE = re.compile(r"/(?:tmp|home|root|Users|work|var/folders)/|[A-Z]:\\\\|site-packages")
HEADINGS = {
    "en": ["You will be able to", "## Exercises", "## Recap"],
    "zh": ["学完本课", "## 练习", "## 小结"],
}
both_editions = pytest.mark.parametrize("language", ["en", "zh"])


@both_editions
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_goals_then_exercises_then_a_recap(name, language):
    prose = Saved(name, language).prose
    places = [prose.find(heading) for heading in HEADINGS[language]]
    assert prose.startswith("# ")
    assert 0 < places[0] < places[1] < places[2]


@both_editions
@pytest.mark.parametrize(("name", "following"), list(pairwise(NAMES)))
def test_it_ends_with_a_link_to_the_next(name, following, language):
    assert f"{following}.ipynb" in LINK.findall(Saved(name, language).notebook.cells[-1].source)


@both_editions
def test_the_index_lists_every_notebook(language):
    linked = LINK.findall(Saved("00_index", language).prose)
    assert {f"{name}.ipynb" for name in WITH_CODE} <= set(linked)


@both_editions
@pytest.mark.parametrize("name", NAMES)
def test_links_and_named_files_exist(name, language):
    saved = Saved(name, language)
    links = [link for link in LINK.findall(saved.prose) if link and "://" not in link]
    targets = [(saved.path.parent / link).resolve() for link in links]
    # A reader's copy of the course has nothing above this folder.
    assert [path for path in targets if not path.is_relative_to(NOTEBOOKS)] == []
    named = re.findall(r"`((?:skillkit|docs)/[\w/.]+)`", saved.prose)
    targets += [NOTEBOOKS.parent / file for file in named]
    assert [path.name for path in targets if not path.exists()] == []


@both_editions
@pytest.mark.parametrize("name", WITH_CODE)
def test_nbval_really_compares_it(name, language):
    code = Saved(name, language).code
    assert f"recordings/{name}.json" in code[0].source
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    exempt = [cell for cell in code if EXEMPT.search(f"{cell.source} {cell.metadata}")]
    assert len(exempt) * 20 <= len(code)


@both_editions
@pytest.mark.parametrize("name", NAMES)
def test_it_is_saved_clean(name, language):
    saved = Saved(name, language)
    text = saved.path.read_text(encoding="utf-8")
    assert set(saved.notebook.metadata) - {"skillkit"} == {"kernelspec", "language_info"}
    assert "vnd.jupyter.widget" not in text
    assert not MACHINE.findall(re.sub(r'"image/png": .*', "", text))
    assert '"name": "stderr"' not in text
    assert 'role=\\"alert\\"' not in text, "a widget shows an error"
    assert len(text) < 500_000


@both_editions
@pytest.mark.parametrize("name", WITH_CODE)
def test_its_replies_are_from_the_built_in_model_as_it_is_today(name, language):
    replies = Recording(Saved(name, language).path.parent / f"recordings/{name}.json").replies
    built_in = resolve("local", {})
    revisions = {r["revision"] for r in replies.values() if r["model"] == built_in.identity}
    assert revisions == {built_in.revision}, "run skillkit record and skillkit translate"


def test_the_teachers_pages_install_alike_and_without_the_development_tools():
    root = NOTEBOOKS.parent
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pages = [(root / f"docs/teaching{end}.md").read_text(encoding="utf-8") for end in ("", ".zh")]
    english, chinese = (re.findall(r"^.*/pip .*", page, re.MULTILINE) for page in pages)
    assert english == chinese
    extras = set(",".join(re.findall(r"\[(.*?)\]", " ".join(english))).split(","))
    assert extras <= project["optional-dependencies"].keys() - {"dev"}
    assert f"skillkit-{project['version']}-py3" in english[-1]


@pytest.mark.parametrize("name", WITH_CODE)
def test_it_has_a_widget_with_a_still_picture(name):
    assert any("Interactive: run this cell" in str(cell.outputs) for cell in Saved(name).code)
