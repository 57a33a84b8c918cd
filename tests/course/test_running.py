"""Run each lesson in a kernel: as a learner would, and on other models."""

import re
import shutil
from importlib import import_module
from itertools import pairwise, product
from pathlib import Path

import pytest
import yaml
from nbformat.v4 import new_code_cell

from skillkit.course import NOTEBOOKS
from skillkit.recording.kernel import execute
from tests.course.other_models import eager, talker
from tests.course.saved import LESSONS, WITH_CODE, Saved, output_text, sanitised

pytestmark = pytest.mark.usefixtures("env_file", "quick_kernels")
CHECK = re.compile(r"^(lesson\d\d)\.(\w+)\.check\(.*\)\Z", re.MULTILINE)
ANSWERS = yaml.safe_load(Path(__file__).with_name("answers.yaml").read_bytes())
CORRECT = {"en": "Correct Well done.", "zh": "正确 做得好。"}
NOT_YET = {"en": "Not yet", "zh": "还不对"}


def run(saved, folder, **settings):
    shutil.copytree(NOTEBOOKS, folder, dirs_exist_ok=True)
    return execute(saved.notebook, folder / saved.path.parent.relative_to(NOTEBOOKS), settings)[0]


def exercise_in(check):
    return getattr(import_module(f"skillkit.course.{check[1]}"), check[2])


def as_a_learner_runs_it(cell, language):
    """A cell twice. An exercise's starter, and then each answer in its place."""
    if not (check := CHECK.search(cell.source.strip())):
        return [new_code_cell(cell.source), new_code_cell(cell.source, metadata={"again": True})]
    answers, starter = ANSWERS[check[2]], cell.source.replace(check[0], "")
    assert answers["right"] and answers["wrong"]
    if language == "zh":  # its solution, and any answers that have a section `zh`
        answers = {"right": [], "wrong": {}} | answers.get("zh", {})
    solution = exercise_in(check).solution_in(language)
    right = [(CORRECT[language], answer) for answer in [*answers["right"], solution]]
    return [
        new_code_cell(f"{starter}\n{answer}\n{check[0]}", metadata={"says": says})
        for says, answer in [(NOT_YET[language], ""), *right, *answers["wrong"].items()]
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", LESSONS)
def test_each_cell_can_run_twice_and_each_answer_gets_its_verdict(name, language, tmp_path):
    lesson, correct = Saved(name, language), CORRECT[language]
    assert 2 <= sum(bool(CHECK.search(cell.source.strip())) for cell in lesson.code) <= 3
    lesson.notebook.cells = [
        c for cell in lesson.code for c in as_a_learner_runs_it(cell, language)
    ]
    # A request that leaves the recording is an error in this mode.
    cells, faults = run(lesson, tmp_path, SKILLKIT_RECORDINGS="only").cells, []
    for before, cell in pairwise(cells):
        shown, says = output_text(cell), cell.metadata.get("says")
        if says and (says not in shown or (correct in shown) != (says == correct)):
            faults.append(f"{cell.source}\nshould say {says!r}, but says: {shown}")
        if cell.metadata.get("again") and sanitised(shown) != sanitised(output_text(before)):
            faults.append(f"{cell.source}\ngave {output_text(before)}\nand then {shown}")
    assert not faults, "\n\n".join(faults)


@pytest.mark.parametrize("name", LESSONS)
def test_no_answer_of_the_wrong_shape_breaks_a_check(name):
    values = [None, 3, "text", [], [None], [{}], {}, {"tools": 1}]
    answers = [*values, *(lambda *_, value=value: value for value in values)]
    checks = (CHECK.search(cell.source.strip()) for cell in Saved(name).code)
    for check, answer in product(filter(None, checks), answers):
        others = {"helpful_rule": [{"A0045": 37}], "labels": [answer]}.get(check[2], [])
        verdict = exercise_in(check).check(answer, *others).text
        assert verdict.startswith("Not yet") and "Checking your code raised" not in verdict


@pytest.mark.parametrize("reply", [talker, eager])
@pytest.mark.parametrize("name", WITH_CODE)
def test_it_runs_to_the_end_on_another_model(name, reply, server, tmp_path):
    server.reply = reply
    settings = {"SKILLKIT_MODEL": "other", "SKILLKIT_BASE_URL": server.url}
    done = run(Saved(name), tmp_path, SKILLKIT_RECORDINGS="off", **settings)
    assert server.requests, "it never asked the reader's model"
    shown = [str(cell.outputs) for cell in done.cells if cell.cell_type == "code"]
    assert not [text for text in shown if 'role="alert"' in text], "a widget shows an error"
