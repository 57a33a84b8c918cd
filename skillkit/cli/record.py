"""Record the model's replies for notebooks, and save their outputs from a replay."""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any

from skillkit.ask.endpoint import read_settings, resolve
from skillkit.ask.recordings import JOURNAL, NEW_MODEL, Recording, write_whole
from skillkit.errors import DefinitionError, SkillkitError

Used = dict[Path, set[str]]  # for each recording, the keys of the replies that were asked for
CELL_SECONDS = 3600  # the first live request may have a model to download


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="NOTEBOOK", help="notebooks or folders of them"
    )
    parser.add_argument("--model", help="what Model() means from now on in these recordings")


def main(args: argparse.Namespace) -> int:
    default = Path("notebooks") if Path("notebooks").is_dir() else Path()
    paths = args.paths or [default]
    notebooks = list(dict.fromkeys(each for path in paths for each in _notebooks_in(path)))
    if not notebooks:
        raise DefinitionError(f"There is no notebook in {', '.join(map(str, paths))}.")
    variables = {}
    if args.model:
        variables[NEW_MODEL] = resolve(args.model, None, None, "", read_settings()).identity
    uses: dict[Path, Used | None] = {}
    for notebook in notebooks:
        print(f"{notebook.name}: ", end="", flush=True)
        try:
            used = uses[notebook] = _record(notebook, variables)
            print(f"saved, with {sum(map(len, used.values()))} recorded replies")
        except SkillkitError as error:
            uses[notebook] = None
            print(f"not saved. {error}")
    failed = None in uses.values()
    for file in {file for used in uses.values() for file in used or ()}:
        _drop_unused(file, uses)
    return int(failed)


def _notebooks_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path.resolve()]
    if not path.is_dir():
        raise DefinitionError(f"There is no notebook or folder {path}.")
    found = []
    for folder, folders, files in os.walk(path.resolve()):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [Path(folder, name) for name in sorted(files) if name.endswith(".ipynb")]
    return found


def _record(path: Path, variables: dict[str, str]) -> Used:
    """Run once to record, and again from the recording alone: that is what a reader will see."""
    import nbformat

    before = path.read_bytes()
    _, recorded = _execute(path, variables | {"SKILLKIT_RECORDINGS": "record"})
    for file in recorded if variables else ():  # even if the new model had nothing to add
        recording = Recording(file)
        recording.model = variables[NEW_MODEL]
        recording.save()
    try:
        notebook, replayed = _execute(path, {"SKILLKIT_RECORDINGS": "only"})
    except SkillkitError as error:
        raise SkillkitError(
            f"It ran, but not again from its recording. Does a request hold the time, or "
            f"something random? {error}"
        ) from None
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    if path.read_bytes() != before:
        raise SkillkitError("It was edited meanwhile. The replies are kept: record it again.")
    write_whole(path, nbformat.writes(notebook) + "\n")  # type: ignore[no-untyped-call]
    return {file: keys | replayed.get(file, set()) for file, keys in recorded.items()}


def _execute(path: Path, variables: dict[str, str]) -> tuple[Any, Used]:
    try:
        import nbformat
        from jupyter_client.kernelspec import KernelSpecManager
        from jupyter_client.manager import AsyncKernelManager
        from nbclient import NotebookClient
        from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
    except ImportError:
        raise DefinitionError('Recording needs Jupyter: pip install ".[course]".') from None
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise DefinitionError("It is not a notebook.") from None
    # With no installed kernel to choose from, the kernel is this Python, as in nbval.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=kernel,
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "journal")
        journal.touch()
        environment = os.environ | variables | {JOURNAL: str(journal)}
        try:
            client.execute(cwd=str(path.parent), env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            raise SkillkitError(f"{_failed_cell(notebook)}{error.ename}: {error.evalue}") from None
        except (CellTimeoutError, DeadKernelError):
            raise SkillkitError("Its kernel hung or died.") from None
        used: Used = {}
        for line in journal.read_text(encoding="utf-8").splitlines():
            file, key = json.loads(line)
            used.setdefault(Path(file), set()).update([key] if key else [])
    return notebook, used


def _failed_cell(notebook: Any) -> str:
    for cell in notebook.cells:
        raised = any(output.output_type == "error" for output in cell.get("outputs", ()))
        if raised and "raises-exception" not in cell.metadata.get("tags", ()):
            return f"Cell [{cell.execution_count}] raised "
    return ""


def _drop_unused(file: Path, uses: dict[Path, Used | None]) -> None:
    """Drop a reply only when every notebook that names the file has run without it."""
    recording = Recording(file)
    unused = set(recording.replies)
    users = [notebook for notebook, used in uses.items() if file in (used or ())]
    nearby = _notebooks_in(Path(os.path.commonpath([file, users[0]])))
    name = re.compile(rb"(?<![\w.-])" + re.escape(file.name.encode()))
    others = [each for each in [*uses, *nearby] if name.search(each.read_bytes())]
    for notebook in dict.fromkeys(users + others):
        if unused and notebook not in uses:
            try:
                uses[notebook] = _execute(notebook, {"SKILLKIT_RECORDINGS": "only"})[1]
            except SkillkitError:
                uses[notebook] = None
        if not unused:
            return
        if (used := uses[notebook]) is None:
            print(f"{file.name}: nothing dropped, as {notebook} names it too and doesn't run")
            return
        unused -= used.get(file, set())
    if unused:
        recording.replies = {k: v for k, v in recording.replies.items() if k not in unused}
        recording.save()
        print(f"{file.name}: dropped {len(unused)} unused replies")
