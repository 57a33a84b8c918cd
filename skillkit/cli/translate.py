"""`skillkit translate`: generate the Chinese notebooks, and record the model's replies to them."""

import argparse
from pathlib import Path
from typing import Any

from skillkit.atomic import write_atomically
from skillkit.cli.record import record_all, require_jupyter
from skillkit.course import edition
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.recording.open_tabs import STAMP


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="NOTEBOOK", help="default: notebooks/*.ipynb"
    )
    parser.add_argument("--model", help="what Model() means from now on in these recordings")
    parser.add_argument(
        "--check", action="store_true", help="list what is not translated yet, and run nothing"
    )


def main(args: argparse.Namespace) -> int:
    require_jupyter()
    if not (paths := args.paths or sorted(Path("notebooks").glob("*.ipynb"))):
        raise DefinitionError("There is no notebooks/*.ipynb here. Name the English notebooks.")
    ready, failed = {}, False
    for path in paths:
        try:
            ready[edition.chinese_path(path.resolve())] = _translate(path)
        except (SkillkitError, OSError, ValueError) as error:
            print(f"{path}: {error}")
            failed = True
    if args.check:
        print(f"Ready to record: {len(ready)} of {len(paths)}.")
        return int(failed)
    return record_all(list(ready), ready.__getitem__, args.model) or int(failed)


def _translate(path: Path) -> Any:
    from skillkit.recording import kernel  # it needs the course extra

    english, source = kernel.read(path), edition.text_path(path)
    english.metadata.pop(STAMP, None)
    entries = edition.entries_for(path)
    edition.check_entries(english, entries)
    text = edition.stamp(english, source.read_text(encoding="utf-8-sig"))
    write_atomically(source, text)
    return edition.translated(english, text, entries)
