"""`skillkit lab`, the exercises' frame and the sanitiser."""

import json
import shutil
import subprocess
import sys
from urllib.parse import urljoin

import nbformat
import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager
from jupyterlab.labapp import LabApp
from jupyterlab_server.settings_utils import get_settings
from nbformat.v4 import new_code_cell

from skillkit import Agent, course
from skillkit.cli import main
from skillkit.course import copies
from skillkit.course.exercise import exercise, expect, result_of
from skillkit.examples import EXAMPLES
from skillkit.recording import open_tabs
from skillkit.recording.file import Recording
from skillkit.testing import calls, scripted
from skillkit.views.language import use
from skillkit.views.waterfall import waterfall
from tests.course.saved import output_text, sanitised


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """The options that JupyterLab would have been started with."""
    options = []
    monkeypatch.setattr(LabApp, "launch_instance", options.extend)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # so that it is put back afterwards
    yield options
    use("en")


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


@pytest.mark.parametrize(("language", "locale"), [("zh", "zh_CN"), ("en", "default")])
def test_the_menus_follow_the_language(launched, tmp_path, language, locale):
    main(["lab", "--lang", language])
    app, plugin = LabApp(), "@jupyterlab/translation-extension:plugin"
    found, _ = get_settings(app.app_settings_dir, app.schemas_dir, str(tmp_path), plugin)
    assert found["schema"]["properties"]["locale"]["default"] == locale


def test_help_loads_no_engine():
    code = "import sys, skillkit.cli.lab; sys.exit('skillkit.local' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


LESSON, RECORDING = "01_first_call.ipynb", "recordings/01_first_call.json"


def rewrite(path, change):
    data = json.loads(path.read_bytes())
    change(data)
    path.write_text(json.dumps(data), encoding="utf-8")


def run_and_save(notebook):
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        cell.update({"outputs": [], "execution_count": 99} if "outputs" in cell else {})
    notebook["cells"].append(new_code_cell())  # Shift+Enter on the last cell
    notebook["metadata"]["language_info"]["version"] = "3.99"


def edit(notebook):
    notebook["cells"][1]["source"] = "# mine"


@pytest.fixture(params=["with a manifest", "as 0.2.0 left it"])
def copy(request, tmp_path, monkeypatch):
    """A copy of an older course, in which lesson 1 and its recording were different."""
    old, folder = tmp_path / "old", tmp_path / "copy"
    (old / "recordings").mkdir(parents=True)
    for name in (LESSON, RECORDING):
        shutil.copy(course.NOTEBOOKS / name, old / name)
    rewrite(old / LESSON, lambda notebook: notebook["cells"].pop())
    rewrite(old / RECORDING, lambda data: data.update(replies={"old": {"response": {}}}))
    with monkeypatch.context() as patch:
        patch.setattr(course, "NOTEBOOKS", old)
        copies.copy_course(folder)
    if "0.2.0" in request.param:
        monkeypatch.setattr(
            copies, "FIRST_RELEASE", (folder / copies.MANIFEST).rename(old / "list")
        )
    return folder


def test_an_upgrade_refreshes_a_lesson_that_was_only_run(launched, copy, capsys):
    rewrite(copy / LESSON, run_and_save)
    main(["lab", "--folder", str(copy)])
    assert capsys.readouterr().out.endswith("2 refreshed).\n")
    for name in (LESSON, RECORDING):
        assert (copy / name).read_bytes() == (course.NOTEBOOKS / name).read_bytes()
    rewrite(copy / LESSON, run_and_save)
    ran = (copy / LESSON).read_bytes()
    assert copies.copy_course(copy) == copies.Changes()
    assert (copy / LESSON).read_bytes() == ran


def test_an_edited_lesson_is_kept_with_its_replies_and_is_named(launched, copy, capsys):
    rewrite(copy / LESSON, edit)
    mine = (copy / LESSON).read_bytes()
    for _ in range(2):
        main(["lab", "--folder", str(copy)])
        assert f"so they are kept:\n  {LESSON}\nTo get" in capsys.readouterr().out
    assert (copy / LESSON).read_bytes() == mine
    replies = Recording(course.NOTEBOOKS / RECORDING).replies | {"old": {"response": {}}}
    assert Recording(copy / RECORDING).replies == replies
    (copy / LESSON).rename(copy / "mine.ipynb")
    assert copies.copy_course(copy) == copies.Changes(added=[LESSON])


CAPSTONE = ["12_capstone.ipynb", "zh/12_capstone.ipynb", "recordings/12_capstone.json"]


@pytest.fixture(params=["with a manifest", "as 0.2.0 left it"])
def with_capstone(request, tmp_path, monkeypatch):
    """A copy of a course that had a lesson which this one has not."""
    old, folder = tmp_path / "old", tmp_path / "copy"
    cells = [new_code_cell(f'course.start("{CAPSTONE[2]}")'), new_code_cell("1 + 1")]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    for name in CAPSTONE:
        (old / name).parent.mkdir(parents=True, exist_ok=True)
        (old / name).write_text(json.dumps(notebook if "ipynb" in name else {}), encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(course, "NOTEBOOKS", old)
        patch.setattr(copies, "REPLACED", {})
        copies.copy_course(folder)
    if "0.2.0" in request.param:
        listed = (folder / copies.MANIFEST).rename(old / "list")
        monkeypatch.setattr(copies, "FIRST_RELEASE", listed)
    return folder


def left_in(folder):
    return [name for name in CAPSTONE if (folder / name).exists()]


def test_a_replaced_lesson_that_was_only_run_is_removed(launched, with_capstone, capsys):
    rewrite(with_capstone / CAPSTONE[0], run_and_save)
    (saved := with_capstone / ".ipynb_checkpoints").mkdir()
    shutil.copy(with_capstone / CAPSTONE[0], saved)
    main(["lab", "--folder", str(with_capstone)])
    said = capsys.readouterr().out
    assert said.count("by 12_connecting.ipynb, 16_project.ipynb. It had no edits") == 2
    assert left_in(with_capstone) == []
    assert copies.copy_course(with_capstone) == copies.Changes()


@pytest.mark.parametrize("name", CAPSTONE[:2])
def test_a_replaced_lesson_that_was_edited_keeps_its_replies(launched, with_capstone, capsys, name):
    rewrite(with_capstone / name, edit)
    mine = (with_capstone / name).read_bytes()
    main(["lab", "--folder", str(with_capstone), "--lang", "zh"])
    assert (
        f"\n{name} 已由 12_connecting.ipynb, 16_project.ipynb 取代。你修改过它"
        in capsys.readouterr().out
    )
    assert left_in(with_capstone) == [name, CAPSTONE[2]]
    assert (with_capstone / name).read_bytes() == mine
    (with_capstone / name).rename(with_capstone / "mine.ipynb")
    assert copies.copy_course(with_capstone) == copies.Changes()
    assert left_in(with_capstone) == [CAPSTONE[2]]


def test_a_replaced_lessons_recording_is_kept_if_it_was_added_to(with_capstone):
    rewrite(with_capstone / CAPSTONE[2], lambda data: data.update(replies={}))
    copies.copy_course(with_capstone)
    assert left_in(with_capstone) == [CAPSTONE[2]]


def test_a_copy_has_the_chinese_recordings(tmp_path):
    assert "zh/recordings/12_connecting.json" in copies.copy_course(tmp_path).added
    for file in course.NOTEBOOKS.glob("zh/recordings/*.json"):
        assert (tmp_path / "zh/recordings" / file.name).read_bytes() == file.read_bytes()


def test_a_recording_that_the_learner_added_to_is_kept(copy):
    rewrite(copy / RECORDING, lambda data: data["replies"].update(mine={"response": {}}))
    assert copies.copy_course(copy).outdated == [RECORDING]
    assert "mine" in Recording(copy / RECORDING).replies


@pytest.mark.parametrize("manifest", ["", "[]", '{"version": 1, "files": {"a": 1}}'])
def test_a_broken_manifest_loses_no_edit(copy, manifest):
    rewrite(copy / LESSON, edit)
    (copy / copies.MANIFEST).write_text(manifest, encoding="utf-8")
    assert LESSON in copies.copy_course(copy).outdated


def test_an_older_skillkit_does_not_take_a_copy_back(launched, copy, capsys):
    (copy / copies.MANIFEST).write_text('{"version": 2}', encoding="utf-8")
    assert main(["lab", "--folder", str(copy)]) == 1
    assert "a newer skillkit" in capsys.readouterr().err


def test_overwriting_from_an_open_tab_keeps_the_recorded_outputs(tmp_path, monkeypatch):
    def notebook(**outputs):
        shown = {
            code: nbformat.v4.new_output("stream", text=text) for code, text in outputs.items()
        }
        cells = [new_code_cell(code, execution_count=1, outputs=[shown[code]]) for code in shown]
        return nbformat.v4.new_notebook(cells=cells)

    def save(tab):
        manager.save({"type": "notebook", "content": json.loads(json.dumps(tab))}, "mine.ipynb")
        return [output_text(cell) for cell in nbformat.read(path, as_version=4).cells]

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))  # where it notes trusted notebooks
    manager, path = FileContentsManager(root_dir=str(tmp_path)), tmp_path / "mine.ipynb"
    manager.register_pre_save_hook(open_tabs.keep_recorded_outputs)
    recorded, tab = notebook(ask="recorded"), notebook(ask="live", added="new")
    assert save(tab) == ["live", "new"]
    open_tabs.stamp(recorded, [{"response": "recorded"}])
    nbformat.write(recorded, path)
    assert save(tab) == save(tab) == ["recorded", "new"]
    reloaded = notebook(ask="run again") | {"metadata": recorded.metadata}
    assert save(reloaded) == ["run again"]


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


@exercise(hint="Think of 21.", solution="answer = lambda: 42")
def forty_two(answer):
    expect((got := result_of(answer)) == 42, "It gives {got}.", got=got)


@pytest.mark.parametrize(
    ("attempt", "verdict"),
    [
        (lambda: 42, "Correct Well done."),
        (lambda: "<b>{x}", "Not yet It gives <b>{x}."),
        (lambda: 1 / 0, "Not yet Your code raised ZeroDivisionError: division by zero"),
    ],
)
def test_a_check_gives_a_verdict_and_keeps_the_solution_folded(attempt, verdict):
    shown = forty_two.check(attempt)
    assert shown.text.splitlines()[0] == verdict
    assert "lambda: 42" in shown
    assert "lambda: 42" not in shown.text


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
