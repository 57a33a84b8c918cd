"""Run each lesson in a kernel: with attempts at its exercises, and on other models."""

import re
from importlib import import_module

import nbformat
import pytest

from skillkit.cli.lab import copy_course
from skillkit.recording.kernel import execute
from tests.course.other_models import eager, talker
from tests.course.saved import LESSONS, WITH_CODE, Saved, output_text

pytestmark = pytest.mark.usefixtures("env_file")
CHECK = re.compile(r"^(lesson\d\d)\.(\w+)\.check\(.*\)\Z", re.MULTILINE)


def run(notebook, folder, **settings):
    copy_course(folder)
    return execute(notebook, folder, settings)[0]


def with_attempts(cell):
    """The starter, then each wrong answer, then the solution, all followed by the same check."""
    if cell.cell_type != "code" or not (check := CHECK.search(cell.source.strip())):
        return [cell]
    exercise = getattr(import_module(f"skillkit.course.{check[1]}"), check[2])
    assert exercise.wrong, f"{check[2]} has no wrong answer to test its check with"
    cells = [cell]
    for source in [*exercise.wrong, exercise.solution]:
        cells.append(nbformat.v4.new_code_cell(f"{source}\n{check[0]}"))
    for each in cells:
        each.metadata["exercise"] = check[2]
    return cells


@pytest.mark.parametrize("name", LESSONS)
def test_only_the_solution_passes_each_exercise(name, tmp_path):
    notebook = Saved(name).notebook
    notebook.cells = [attempt for cell in notebook.cells for attempt in with_attempts(cell)]
    verdicts = {}
    for cell in run(notebook, tmp_path, SKILLKIT_RECORDINGS="only").cells:
        if exercise := cell.metadata.get("exercise"):
            verdicts.setdefault(exercise, []).append(output_text(cell))
    assert 2 <= len(verdicts) <= 3
    for exercise, (starter, *wrong, solution) in verdicts.items():
        assert "Correct Well done." in solution, f"{exercise}: {solution}"
        for verdict in [starter, *wrong]:
            assert "Not yet" in verdict, f"{exercise} passed a wrong attempt"
            assert "Checking your code raised" not in verdict, f"{exercise}: {verdict}"
        assert starter not in wrong, f"{exercise} says no more of a mistake than of the starter"


@pytest.mark.parametrize("reply", [talker, eager])
@pytest.mark.parametrize("name", WITH_CODE)
def test_it_runs_to_the_end_on_another_model(name, reply, server, tmp_path):
    server.reply = reply
    settings = {"SKILLKIT_MODEL": "other", "SKILLKIT_BASE_URL": server.url}
    done = run(Saved(name).notebook, tmp_path, SKILLKIT_RECORDINGS="off", **settings)
    assert server.requests, "it never asked the reader's model"
    shown = [str(cell.outputs) for cell in done.cells if cell.cell_type == "code"]
    assert not [text for text in shown if 'role="alert"' in text], "a widget shows an error"
