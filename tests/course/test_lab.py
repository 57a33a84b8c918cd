"""`skillkit lab`, the exercises' frame and the sanitiser."""

import re
from urllib.parse import urljoin

import pytest
from jupyterlab.labapp import LabApp
from nbval.plugin import get_sanitize_patterns

from skillkit import Agent, course
from skillkit.cli import main
from skillkit.course.exercise import exercise, expect
from skillkit.examples import EXAMPLES
from skillkit.testing import calls, scripted
from skillkit.views.waterfall import waterfall


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """The options that JupyterLab would have been started with."""
    options = []
    monkeypatch.setattr(LabApp, "launch_instance", options.extend)
    monkeypatch.chdir(tmp_path)
    return options


def test_in_a_clone_it_opens_the_clones_own_lesson(launched, tmp_path):
    assert main(["lab", "--lang", "zh"]) == 0
    assert f"--ServerApp.root_dir={course.NOTEBOOKS.parent}" in launched
    assert "--LabApp.default_url=/lab/tree/notebooks/zh/01_first_call.ipynb" in launched
    assert list(tmp_path.iterdir()) == []


def test_from_a_wheel_it_copies_the_course_and_keeps_edits(launched, tmp_path, monkeypatch):
    monkeypatch.setattr(course, "IN_CLONE", False)
    main(["lab"])
    folder = tmp_path / "skillkit-course"
    (folder / "01_first_call.ipynb").write_bytes(b"my work")
    (folder / "recordings" / "01_first_call.json").unlink()
    main(["lab"])
    assert (folder / "01_first_call.ipynb").read_bytes() == b"my work"
    for name in ("recordings/01_first_call.json", "zh/01_first_call.ipynb", "sanitize.cfg"):
        assert (folder / name).read_bytes() == (course.NOTEBOOKS / name).read_bytes()
    assert f"--ServerApp.root_dir={folder}" in launched


def test_a_folder_that_cannot_be_made_is_one_clear_line(launched, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["lab", "--folder", "file"]) == 1
    assert "Can't copy the course" in capsys.readouterr().err
    assert launched == []


@pytest.mark.browser
def test_the_server_wants_its_token(lab):
    stranger = lab.page.context.browser.new_context()
    assert stranger.request.get(urljoin(lab.page.url, "/api/contents")).status == 403
    stranger.close()


@exercise(hint="Think of 21.", solution="answer = lambda: 42", wrong=["answer = lambda: 21"])
def forty_two(answer):
    expect(answer() == 42, "It gives {got}.", got=answer())


@pytest.mark.parametrize(
    ("attempt", "verdict"),
    [
        (lambda: 42, "Correct Well done."),
        (lambda: "<b>{x}", "Not yet It gives <b>{x}."),
        (lambda: 1 / 0, "Not yet Checking your code raised ZeroDivisionError: division by zero"),
    ],
)
def test_a_check_gives_a_verdict_and_keeps_the_solution_folded(attempt, verdict):
    shown = forty_two.check(attempt)
    assert shown.text.splitlines()[0] == verdict
    assert "lambda: 42" in shown
    assert "lambda: 42" not in shown.text


def sanitised(text):
    rules = (course.NOTEBOOKS / "sanitize.cfg").read_text(encoding="utf-8")
    for pattern, replacement in get_sanitize_patterns(rules):
        text = re.sub(pattern, replacement, text)
    return text


def test_the_sanitiser_hides_times_and_ids():
    def shown(seconds):
        model = scripted(calls(("get_inventory", {"product_id": "A0045"})), "37")
        run = Agent(EXAMPLES, model).run("Stock?")
        run.calls[0].seconds = seconds
        return f"{run.id} {waterfall(run)}"

    assert sanitised(shown(1)) == sanitised(shown(20))


def test_the_sanitiser_leaves_results_alone():
    results = "83810205 157.0 0.3333333333333333 A0045 2027-03-01 8 s, 3.5 stars width:40.0%"
    assert sanitised(results) == results
