"""Run a notebook in a kernel of its own, and save it. Needs the course extra."""

import copy
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from skillkit.ask.recordings import JOURNAL, Recording, write_whole
from skillkit.errors import DefinitionError, SkillkitError

Notebook = Any  # nbformat's NotebookNode, which has no types
Used = dict[Path, set[str]]  # for each recording, the keys of the replies that were asked for
CELL_SECONDS = 3600  # the first live request may have a model to download
LAST_CELL = """if playback := __import__("sys").modules.get("skillkit.ask.playback"):
    playback.wait_for_threads()"""


class _Echoing(NotebookClient):
    """Passes on what cells write to stderr, such as the progress of a model's download."""

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        if msg["msg_type"] == "stream" and msg["content"]["name"] == "stderr":
            print(msg["content"]["text"], end="", file=sys.stderr, flush=True)
        return super().process_message(msg, cell, cell_index)


def read(path: Path) -> Notebook:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise DefinitionError(f"{path.name} is not a notebook.") from None


def execute(notebook: Notebook, folder: Path, variables: dict[str, str]) -> tuple[Notebook, Used]:
    """Run a copy of the notebook in this folder, with these environment variables added."""
    notebook = copy.deepcopy(notebook)
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))  # type: ignore[no-untyped-call]
    client = (_Echoing if variables.get("SKILLKIT_RECORDINGS") == "record" else NotebookClient)(
        notebook,
        # With no installed kernel to choose from, the kernel is this Python, as in nbval.
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
    )
    used: Used = {}
    with tempfile.TemporaryDirectory() as scratch:
        journal = Path(scratch, "journal")
        journal.touch()
        environment = os.environ | variables | {JOURNAL: str(journal)}
        # client.execute() would take Ctrl-C for itself, and the caller would carry on.
        with client.setup_kernel(
            cwd=str(folder), env=environment, stderr=subprocess.DEVNULL, cleanup_kc=True
        ):
            for index, cell in enumerate(notebook.cells):
                try:
                    client.execute_cell(cell, index, client.code_cells_executed + 1)
                except CellExecutionError as error:
                    why = f"{error.ename}: {error.evalue}"
                    raise SkillkitError(f"Cell {index + 1} raised {why}") from None
                except (CellTimeoutError, DeadKernelError):
                    raise SkillkitError(f"The kernel hung or died in cell {index + 1}.") from None
        for file, key in map(json.loads, journal.read_text(encoding="utf-8").splitlines()):
            used.setdefault(Path(file), set()).update([key] if key else [])
    notebook.cells.pop()
    return notebook, used


def execute_recorded(notebook: Notebook, folder: Path) -> tuple[Notebook, Used]:
    """Run a copy of the notebook from its recordings alone."""
    notebook, used = execute(notebook, folder, {"SKILLKIT_RECORDINGS": "only"})
    for file, keys in used.items():  # a widget or an `except` may have swallowed the error
        if missing := keys - set(Recording(file).replies):
            raise SkillkitError(f"{file.name} has no reply to {len(missing)} of its requests.")
    return notebook, used


def save(notebook: Notebook, path: Path) -> None:
    """Write it without timings or widget state. A widget's static picture stays."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    write_whole(path, nbformat.writes(notebook) + "\n")  # type: ignore[no-untyped-call]
