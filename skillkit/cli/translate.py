"""`skillkit translate`: generate the Chinese notebooks, and run them from the same recordings."""

import argparse
from pathlib import Path

from skillkit.atomic import write_atomically
from skillkit.course import edition
from skillkit.errors import DefinitionError, SkillkitError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="NOTEBOOK", help="default: notebooks/*.ipynb"
    )


def main(args: argparse.Namespace) -> int:
    if not (paths := args.paths or sorted(Path("notebooks").glob("*.ipynb"))):
        raise DefinitionError("There is no notebooks/*.ipynb here. Name the English notebooks.")
    failed = False
    for path in paths:
        try:
            _translate(path)
            print(f"{edition.chinese_path(path)}: saved")
        except (SkillkitError, OSError, ValueError) as error:
            print(f"{path}: {error}")
            failed = True
    return int(failed)


def _translate(path: Path) -> None:
    from skillkit.recording import kernel  # it needs the course extra

    english = kernel.read(path)
    source, target = edition.text_path(path), edition.chinese_path(path)
    text = edition.stamp(english, source.read_text(encoding="utf-8-sig"))
    write_atomically(source, text)
    chinese, _ = kernel.execute_recorded(edition.translated(english, text), target.parent)
    kernel.save(chinese, target)
