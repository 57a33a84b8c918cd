"""Run a notebook in a kernel of its own, and save it. Needs the course extra."""

import copy
import json
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from skillkit.atomic import write_atomically
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.recording.file import JOURNAL, MODE, Recording

Notebook = Any  # nbformat's NotebookNode, which has no types
CELL_SECONDS = 3600  # the first live request may have a model to download
LAST_CELL = """if transport := __import__("sys").modules.get("skillkit.recording.transport"):
    transport.wait_for_threads()"""
# As under nbval, what is written past sys.stdout and sys.stderr is no cell's output.
KERNEL_OPTIONS = ["--IPKernelApp.capture_fd_output=False", "--log-level=ERROR"]


@dataclass
class Usage:
    """What one run of a notebook did with one recording, as sets of keys."""

    found: set[str] = field(default_factory=set)  # in the file when the notebook opened it
    used: set[str] = field(default_factory=set)
    tried: set[str] = field(default_factory=set)  # look-ups that may go unanswered


Usages = dict[Path, Usage]


def read(path: Path) -> Notebook:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
    except ValueError, AttributeError, nbformat.ValidationError:
        raise DefinitionError(f"{path.name} is not a notebook.") from None


def execute(notebook: Notebook, folder: Path, variables: dict[str, str]) -> tuple[Notebook, Usages]:
    """Run a copy of the notebook in this folder, with these environment variables added."""
    notebook = copy.deepcopy(notebook)
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))  # type: ignore[no-untyped-call]
    usages: Usages = {}
    with tempfile.TemporaryDirectory() as scratch:
        journal = Path(scratch, "journal")
        journal.touch()
        _run_cells(notebook, folder, os.environ | variables | {JOURNAL: str(journal)})
        for path, news in map(json.loads, journal.read_text(encoding="utf-8").splitlines()):
            for kind, keys in news.items():
                getattr(usages.setdefault(Path(path), Usage()), kind).update(keys)
    notebook.cells.pop()
    return notebook, usages


def _run_cells(notebook: Notebook, folder: Path, environment: dict[str, str]) -> None:
    client = NotebookClient(
        notebook,
        # With no installed kernel to choose from, the kernel is this Python, as in nbval.
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
        extra_arguments=list(KERNEL_OPTIONS),
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
    )
    # client.execute() would take Ctrl-C for itself, and the caller would carry on.
    with client.setup_kernel(cwd=str(folder), env=environment, cleanup_kc=True):
        for index, cell in enumerate(notebook.cells):
            try:
                client.execute_cell(cell, index, client.code_cells_executed + 1)
            except CellExecutionError as error:
                why = f"{error.ename}: {error.evalue}"
                raise SkillkitError(f"Cell {index + 1} raised {why}") from None
            except CellTimeoutError, DeadKernelError:
                raise SkillkitError(f"The kernel hung or died in cell {index + 1}.") from None


def execute_recorded(
    notebook: Notebook, folder: Path, mode: str = "only", **variables: str
) -> tuple[Notebook, Usages]:
    """Run a copy of the notebook, and make sure that each of its requests has a recorded reply."""
    notebook, usages = execute(notebook, folder, {MODE: mode, **variables})
    for path, usage in usages.items():  # a widget or an `except` may have swallowed the error
        if missing := usage.used - set(Recording(path).replies):
            raise SkillkitError(f"{path.name} has no reply to {len(missing)} of its requests.")
    return notebook, usages


def save(notebook: Notebook, path: Path) -> None:
    """Write it without timings or widget state. A widget's static picture stays."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    write_atomically(path, nbformat.writes(notebook) + "\n")  # type: ignore[no-untyped-call]
