"""`skillkit record` and nbval, in real kernels, against a scripted server."""

import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import httpx2
import nbformat
import pytest

from skillkit.cli import record
from skillkit.recording.file import Recording
from tests.loopback import KEY

pytestmark = pytest.mark.usefixtures("env_file")
START = """from skillkit.ask.model import Model
from skillkit.recording import replay
model = Model()
replay({!r})
def ask(text):
    body = model.prepare({{"messages": [{{"role": "user", "content": text}}]}})
    return model.label, model.complete(body)["choices"][0]["message"]["content"]"""
# The cell ends once the request is on its way, however busy the machine is.
IN_A_THREAD = """import threading, time
from skillkit.recording import transport
(thread := threading.Thread(target=ask, args=["late"])).start()
while thread.is_alive() and not transport._in_progress:
    time.sleep(0.001)"""


def write(name, *cells):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    start = START.format("../" * (len(path.parts) - 1) + "recordings/a.json")
    cells = [nbformat.v4.new_code_cell(cell) for cell in (start, *cells)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def run(name):
    return record.main(Namespace(paths=[Path(name)], model=None))


def recorded():
    return {reply["asked"] for reply in Recording(Path("recordings/a.json")).replies.values()}


@pytest.fixture(autouse=True)
def hosted(env_file, server):
    env_file.write_text(f"SKILLKIT_MODEL=m\nSKILLKIT_BASE_URL={server.url}\nSKILLKIT_API_KEY={KEY}")
    server.reply = lambda request: request["messages"][0]["content"].upper()


def test_a_recorded_notebook_passes_nbval_and_a_new_request_fails(server, env_file):
    write("a.ipynb", "import ipywidgets; display(ipywidgets.Button()); ask('one')")
    assert run("a.ipynb") == 0
    notebook = nbformat.read("a.ipynb", 4)
    assert notebook.cells[-1].outputs[1].data["text/plain"] == "('m', 'ONE')"
    assert "widget-view" not in str(notebook) and "widgets" not in notebook.metadata
    assert [(cell.execution_count, cell.metadata) for cell in notebook.cells] == [(1, {}), (2, {})]
    notebook.cells.append(nbformat.v4.new_code_cell("ask('two')", execution_count=3))
    nbformat.write(notebook, "a.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "a.ipynb"]
    output = subprocess.run(command, capture_output=True).stdout
    assert b"1 failed, 2 passed" in output and b"a.json has no reply of m" in output
    assert len(server.requests) == 1


def test_only_what_no_notebook_uses_is_dropped(server):
    write("a.ipynb", "ask('shared'), ask('old')")
    assert run(".") == 0
    write("zh/a.ipynb", "ask('shared')")
    write("a.ipynb", IN_A_THREAD)
    assert run("a.ipynb") == 0
    assert recorded() == {"shared", "old", "late"}  # the other notebook was not run to find out
    assert run(".") == 0
    assert recorded() == {"shared", "late"} and len(server.requests) == 3


def test_each_cell_runs_once_and_no_other_notebook_runs(server):
    pay = "open('payments', 'a').write('{} '); ask('{}')"
    write("a.ipynb", "ask('old')")
    assert run("a.ipynb") == 0
    write("a.ipynb", pay.format("a", "new"))
    write("b.ipynb", pay.format("b", "new"))
    assert run("a.ipynb") == 0
    assert Path("payments").read_text("utf-8") == "a "


def test_progress_goes_to_the_terminal_and_a_cells_own_stderr_is_saved(capfd):
    noisy = """import sys
from skillkit.ask.client import Network
send = Network.handle_request
Network.handle_request = lambda *given: print("50%", file=sys.stderr) or send(*given)"""
    write("a.ipynb", noisy, "ask('one'); print('mine', file=sys.stderr)")
    assert run("a.ipynb") == 0
    assert [output.text for output in nbformat.read("a.ipynb", 4).cells[-1].outputs] == ["mine\n"]
    assert capfd.readouterr().err == "50%\n"


def test_a_reply_that_another_process_adds_meanwhile_is_not_dropped():
    write("a.ipynb", "ask('old')")
    assert run("a.ipynb") == 0
    another = """from pathlib import Path
from skillkit.recording.file import Recording
with Recording(Path("recordings/a.json")).changing() as replies:
    replies["x"] = {"asked": "theirs", "response": {}}"""
    write("a.ipynb", another, "ask('new')")
    assert run("a.ipynb") == 0
    assert recorded() == {"theirs", "new"}


def test_a_failure_loses_nothing_even_if_the_notebook_hides_it(server, capsys):
    refusal = httpx2.Response(401, json={})
    server.reply = lambda request: refusal if len(server.requests) > 1 else "done"
    write("a.ipynb", "ask('one')", "try: ask('two')\nexcept Exception: pass")
    before = Path("a.ipynb").read_bytes()
    assert run("a.ipynb") == 1
    assert recorded() == {"one"} and Path("a.ipynb").read_bytes() == before
    assert "no reply to 1 of its requests" in capsys.readouterr().out
