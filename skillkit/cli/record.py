"""Run notebooks once, record the model's replies, and save the outputs."""

import argparse
import os
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skillkit.ask.endpoint import read_settings, resolve
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.record import Json
from skillkit.recording import open_tabs
from skillkit.recording.file import NEW_MODEL, Recording

if TYPE_CHECKING:
    from skillkit.recording.kernel import Notebook, Usages


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="NOTEBOOK", help="notebooks or folders of them"
    )
    parser.add_argument("--model", help="what Model() means from now on in these recordings")


def main(args: argparse.Namespace) -> int:
    require_jupyter()
    from skillkit.recording import kernel

    paths = args.paths or [Path("notebooks") if Path("notebooks").is_dir() else Path()]
    notebooks = list(dict.fromkeys(each for path in paths for each in _notebooks_in(path)))
    if not notebooks:
        raise DefinitionError(f"There is no notebook in {', '.join(map(str, paths))}.")
    return record_all(notebooks, kernel.read, args.model)


def require_jupyter() -> None:
    if not find_spec("nbclient"):
        raise DefinitionError('This needs Jupyter. In skillkit\'s folder: pip install ".[course]"')


def record_all(notebooks: list[Path], read: Callable[[Path], Notebook], name: str | None) -> int:
    """Run what `read` gives for each path, and save it there. Returns the exit status."""
    model = resolve(name, read_settings()).identity if name else ""
    saved: dict[Path, Usages] = {}
    for path in notebooks:
        print(f"{path.parent.name}/{path.name}: ", end="", flush=True)
        try:
            saved[path] = _record(path, read, model)
            print(_summary(saved[path]))
        except SkillkitError as error:
            print(f"not saved. {error}")
    for file in {file for usages in saved.values() for file in usages}:
        _drop_unused(file, saved, notebooks)
    if saved:
        print("If a notebook is open, reload it from disk to see its recorded outputs.")
    return int(len(saved) < len(notebooks))


def _notebooks_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path.resolve()]
    if not path.is_dir():
        raise DefinitionError(f"There is no notebook or folder {path}.")
    found = []
    for folder, folders, files in os.walk(path.resolve()):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "site-packages")
        found += [Path(folder, name) for name in sorted(files) if name.endswith(".ipynb")]
    return found


def _record(path: Path, read: Callable[[Path], Notebook], model: str) -> Usages:
    """Each cell runs once, because its skills may send mail or pay."""
    from skillkit.recording import kernel  # it needs the course extra

    before = path.exists() and path.read_bytes()
    notebook, usages = kernel.execute_recorded(
        read(path), path.parent, "record", **{NEW_MODEL: model}
    )
    for recording in map(Recording, usages if model else ()):
        with recording.changing():  # even if the new model had nothing to add
            recording.model = model
    if before and path.read_bytes() != before:
        raise SkillkitError("It was edited meanwhile. The replies are kept: record it again.")
    open_tabs.stamp(notebook, _replies(usages))
    kernel.save(notebook, path)
    return usages


def _replies(usages: Usages) -> list[Json]:
    return [
        reply
        for file, usage in usages.items()
        for key, reply in Recording(file).replies.items()
        if key in usage.used
    ]


def _summary(usages: Usages) -> str:
    models = [reply["model"] for reply in _replies(usages)]
    names = ", ".join(sorted(set(models)))
    return f"saved, with {len(models)} replies of {names}" if models else "saved"


def _drop_unused(file: Path, saved: dict[Path, Usages], asked_for: list[Path]) -> None:
    """Drop a reply only when every notebook that names the file has just run without it."""
    users = {path: usages[file] for path, usages in saved.items() if file in usages}
    # A reply that came later than this belongs to another process.
    unused = set(next(iter(users.values())).found)
    for usage in users.values():
        unused -= usage.used | usage.tried
    if not unused:
        return
    nearby = _notebooks_in(Path(os.path.commonpath([file, *users])))
    for path in [*asked_for, *nearby]:
        if path not in saved and _may_use(path, file):
            print(f"{file.name}: nothing dropped, as {path} names it too. Record them together.")
            return
    with Recording(file).changing() as replies:
        for key in unused:
            replies.pop(key, None)
    print(f"{file.name}: dropped {len(unused)} unused replies")


def _may_use(notebook: Path, file: Path) -> bool:
    """Whether it has the file's name, other than as the path of another file that exists."""
    text = notebook.read_text(encoding="utf-8", errors="replace") if notebook.exists() else ""
    paths = re.findall(rf"(?<![\w./-])(?:[\w./-]*/)?{re.escape(file.name)}", text)
    named = ((notebook.parent / path).resolve() for path in paths)
    return any(each == file or not each.exists() for each in named)
