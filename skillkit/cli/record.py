"""Record the model's replies for notebooks, and save their outputs from a replay."""

import argparse
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skillkit.ask.endpoint import read_settings, resolve
from skillkit.ask.recordings import NEW_MODEL, Recording
from skillkit.errors import DefinitionError, SkillkitError

if TYPE_CHECKING:
    from skillkit.notebooks import Used


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="NOTEBOOK", help="notebooks or folders of them"
    )
    parser.add_argument("--model", help="what Model() means from now on in these recordings")


def main(args: argparse.Namespace) -> int:
    if not find_spec("nbclient"):
        raise DefinitionError('This needs Jupyter. In skillkit\'s folder: pip install ".[course]"')
    paths = args.paths or [Path("notebooks") if Path("notebooks").is_dir() else Path()]
    found = list(dict.fromkeys(each for path in paths for each in _notebooks_in(path)))
    if not found:
        raise DefinitionError(f"There is no notebook in {', '.join(map(str, paths))}.")
    model = resolve(args.model, None, None, "", read_settings()).identity if args.model else ""
    uses: dict[Path, Used | None] = {}  # None for a notebook that failed
    for path in found:
        print(f"{path.parent.name}/{path.name}: ", end="", flush=True)
        try:
            used = uses[path] = _record(path, model)
            replies = [Recording(file).replies[key] for file in used for key in used[file]]
            models = ", ".join(sorted({reply["model"] for reply in replies}))
            print(f"saved, with {len(replies)} replies of {models}" if replies else "saved")
        except SkillkitError as error:
            uses[path] = None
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
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "site-packages")
        found += [Path(folder, name) for name in sorted(files) if name.endswith(".ipynb")]
    return found


def _record(path: Path, model: str) -> "Used":
    """Run once to record, and again from the recording alone: that is what a reader will see."""
    from skillkit import notebooks

    before, notebook = path.read_bytes(), notebooks.read(path)
    variables = {"SKILLKIT_RECORDINGS": "record", NEW_MODEL: model}
    _, recorded = notebooks.execute(notebook, path.parent, variables)
    for file in recorded if model else ():  # even if the new model had nothing to add
        recording = Recording(file)
        recording.model = model
        recording.save()
    try:
        notebook, replayed = notebooks.execute_recorded(notebook, path.parent)
    except SkillkitError as error:
        raise SkillkitError(
            "It ran, but not again from its recording. Did a request fail, or hold the time or "
            f"something random? {error}"
        ) from None
    if path.read_bytes() != before:
        raise SkillkitError("It was edited meanwhile. The replies are kept: record it again.")
    notebooks.save(notebook, path)
    return replayed


def _drop_unused(file: Path, uses: "dict[Path, Used | None]") -> None:
    """Drop a reply only when every notebook that names the file has run without it."""
    from skillkit import notebooks

    recording = Recording(file)
    unused = set(recording.replies)
    users = [path for path, used in uses.items() if file in (used or ())]
    nearby = _notebooks_in(Path(os.path.commonpath([file, users[0]])))
    name = re.compile(rb"(?<![\w.-])" + re.escape(file.name.encode()))
    others = [path for path in [*uses, *nearby] if name.search(path.read_bytes())]
    for path in dict.fromkeys(users + others):
        if not unused:
            return
        if path not in uses:
            try:
                uses[path] = notebooks.execute_recorded(notebooks.read(path), path.parent)[1]
            except SkillkitError:
                uses[path] = None
        if (used := uses[path]) is None:
            print(f"{file.name}: nothing dropped, as {path} names it too and doesn't replay")
            return
        unused -= used.get(file, set())
    if unused:
        recording.replies = {k: v for k, v in recording.replies.items() if k not in unused}
        recording.save()
        print(f"{file.name}: dropped {len(unused)} unused replies")
