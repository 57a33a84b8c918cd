"""Make a lesson's Chinese notebook from the English one and two files of translated text.

NAME.md has one block for each Markdown cell, in order. A block begins with a marker that holds
a digest of the English it translates, so a change to the English can't go unnoticed.
NAME.yaml has the Chinese for each string and comment in the code cells and in their solutions.
"""

import copy
import hashlib
import re
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from skillkit.course import code_text
from skillkit.errors import DefinitionError

MARKER = re.compile(r"^<!-- cell ?(\w*) -->[ \t]*$", re.MULTILINE)
START = re.compile(r'course\.start\("(recordings/\w+\.json)"\)')
EXAMPLES = re.compile(r"^from skillkit\.examples[\w.]* import", re.MULTILINE)
CHECK = re.compile(r"\b(lesson\d\d)\.(\w+)\.check\(")


def chinese_path(english: Path) -> Path:
    return english.parent / "zh" / english.name


def text_path(english: Path) -> Path:
    return english.parent / "zh" / "text" / f"{english.stem}.md"


def entries_for(english: Path) -> dict[str, str]:
    """The Chinese for the text in a notebook's code."""
    path = text_path(english).with_suffix(".yaml")
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    try:
        entries = yaml.load(text, yaml.BaseLoader) or {}
        return {key.strip("\n"): value.strip("\n") for key, value in entries.items()}
    except (yaml.YAMLError, AttributeError) as error:
        raise DefinitionError(f"{path.name} is not lines of `English: Chinese`. {error}") from None


def stamp(notebook: Any, text: str) -> str:
    """Fill in each bare `<!-- cell -->`, by which a translator says that a block is up to date."""
    digests = iter([_digest(cell.source) for cell, _, _ in _pairs(notebook, text)])

    def filled(marker: re.Match[str]) -> str:
        current = next(digests)
        return f"<!-- cell {marker[1] or current} -->"

    return MARKER.sub(filled, text)


def translated(english: Any, text: str, entries: Mapping[str, str]) -> Any:
    """A copy of the notebook with the text as its prose, and the entries in its code."""
    notebook, problems = copy.deepcopy(english), []
    for number, (cell, digest, block) in enumerate(_pairs(notebook, text), 1):
        where = f"Block {number} ({cell.source[:40]!r})"
        if not re.search(r"[\u4e00-\u9fff]", block):
            problems.append(f"{where} has no Chinese.")
        elif digest != _digest(cell.source):
            problems.append(f"{where} changed in English: revise it, and mark it <!-- cell -->.")
        cell.source = block
    if problems:
        raise DefinitionError("\n".join(problems))
    for cell in _code(notebook):
        source = code_text.substitute(cell.source, entries)
        source = EXAMPLES.sub("from skillkit.examples.zh import", source)
        cell.source = START.sub(r'course.start("\1", language="zh")', source)
    return notebook


def check_entries(english: Any, entries: Mapping[str, str]) -> None:
    """Raise an error that lists the missing entries and the unused ones, as YAML."""
    cells = [cell.source for cell in _code(english)]
    solutions = [
        getattr(import_module(f"skillkit.course.{lesson}"), name).solution
        for lesson, name in CHECK.findall("\n".join(cells))
    ]
    missing, unused = code_text.missing_and_unused([*cells, *solutions], entries)
    problems = [
        f"{what}\n{''.join(map(_empty_entry, keys))}"
        for what, keys in [
            ("Add these to its .yaml. An empty value keeps the English.", missing),
            ("Nothing uses these entries of its .yaml. Remove them.", unused),
        ]
        if keys
    ]
    if problems:
        raise DefinitionError("\n".join(problems))


def _code(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _empty_entry(key: str) -> str:
    style = "|" if "\n" in key else None
    return yaml.dump({key: ""}, allow_unicode=True, width=10_000, default_style=style)


def _pairs(notebook: Any, text: str) -> list[tuple[Any, str, str]]:
    cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    _, *pieces = MARKER.split(text)
    digests, blocks = pieces[::2], [block.strip() for block in pieces[1::2]]
    if len(blocks) != len(cells):
        raise DefinitionError(
            f"The English has {len(cells)} Markdown cells, but the translation has {len(blocks)} "
            "blocks. Begin each block with a line <!-- cell -->."
        )
    return list(zip(cells, digests, blocks, strict=True))


def _digest(source: str) -> str:
    return hashlib.sha256(source.strip().encode()).hexdigest()[:8]
