"""Run notebooks once, record the model's replies, and save the outputs."""

import argparse
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skillkit.ask.endpoint import read_settings, resolve
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.record import Json
from skillkit.recording import open_tabs
from skillkit.recording.file import NEW_MODEL, Recording

if TYPE_CHECKING:
    from skillkit.recording.kernel import Usages


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="NOTEBOOK", help="notebooks or folders of them"
    )
    parser.add_argument("--model", help="what Model() means from now on in these recordings")


def main(args: argparse.Namespace) -> int:
    if not find_spec("nbclient"):
        raise DefinitionError('This needs Jupyter. In skillkit\'s folder: pip install ".[course]"')
    paths = args.paths or [Path("notebooks") if Path("notebooks").is_dir() else Path()]
    notebooks = list(dict.fromkeys(each for path in paths for each in _notebooks_in(path)))
    if not notebooks:
        raise DefinitionError(f"There is no notebook in {', '.join(map(str, paths))}.")
    model = resolve(args.model, read_settings()).identity if args.model else ""
    saved: dict[Path, Usages] = {}
    for path in notebooks:
        print(f"{path.parent.name}/{path.name}: ", end="", flush=True)
        try:
            saved[path] = _record(path, model)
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


def _record(path: Path, model: str) -> "Usages":
    """Each cell runs once, because its skills may send mail or pay."""
    from skillkit.recording import kernel  # it needs the course extra

    before = path.read_bytes()
    notebook, usages = kernel.execute_recorded(
        kernel.read(path), path.parent, "record", **{NEW_MODEL: model}
    )
    for recording in map(Recording, usages if model else ()):
        with recording.changing():  # even if the new model had nothing to add
            recording.model = model
    if path.read_bytes() != before:
        raise SkillkitError("It was edited meanwhile. The replies are kept: record it again.")
    open_tabs.stamp(notebook, _replies(usages))
    kernel.save(notebook, path)
    return usages


def _replies(usages: "Usages") -> list[Json]:
    return [
        reply
        for file, usage in usages.items()
        for key, reply in Recording(file).replies.items()
        if key in usage.used
    ]


def _summary(usages: "Usages") -> str:
    models = [reply["model"] for reply in _replies(usages)]
    names = ", ".join(sorted(set(models)))
    return f"saved, with {len(models)} replies of {names}" if models else "saved"


def _drop_unused(file: Path, saved: "dict[Path, Usages]", asked_for: list[Path]) -> None:
    """Drop a reply only when every notebook that names the file has just run without it."""
    users = {path: usages[file] for path, usages in saved.items() if file in usages}
    # A reply that came later than this belongs to another process.
    unused = set(next(iter(users.values())).found)
    for usage in users.values():
        unused -= usage.used | usage.tried
    if not unused:
        return
    name = re.compile(rb"(?<![\w.-])" + re.escape(file.name.encode()))
    nearby = _notebooks_in(Path(os.path.commonpath([file, *users])))
    for path in [*asked_for, *nearby]:
        if path not in saved and name.search(path.read_bytes()):
            print(f"{file.name}: nothing dropped, as {path} names it too. Record them together.")
            return
    with Recording(file).changing() as replies:
        for key in unused:
            replies.pop(key, None)
    print(f"{file.name}: dropped {len(unused)} unused replies")
