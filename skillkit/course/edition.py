"""Make a lesson's Chinese notebook from the English one and a file of translated text.

The file has one block for each Markdown cell, in order. A block begins with a marker that holds
a digest of the English it translates, so a change to the English can't go unnoticed.
"""

import copy
import hashlib
import re
from pathlib import Path
from typing import Any

from skillkit.errors import DefinitionError

MARKER = re.compile(r"^<!-- cell ?(\w*) -->[ \t]*$", re.MULTILINE)
START = re.compile(r'course\.start\("(recordings/\w+\.json)"\)')


def chinese_path(english: Path) -> Path:
    return english.parent / "zh" / english.name


def text_path(english: Path) -> Path:
    return english.parent / "zh" / "text" / f"{english.stem}.md"


def stamp(notebook: Any, text: str) -> str:
    """Fill in each bare `<!-- cell -->`, by which a translator says that a block is up to date."""
    digests = iter([_digest(cell.source) for cell, _, _ in _pairs(notebook, text)])

    def filled(marker: re.Match[str]) -> str:
        current = next(digests)
        return f"<!-- cell {marker[1] or current} -->"

    return MARKER.sub(filled, text)


def translated(english: Any, text: str) -> Any:
    """A copy of the notebook with the text in place of its prose. Its code is the same."""
    notebook, problems = copy.deepcopy(english), []
    for number, (cell, digest, block) in enumerate(_pairs(notebook, text), 1):
        where = f"Block {number} ({cell.source[:40]!r})"
        if not re.search(r"[\u4e00-\u9fff]", block):
            problems.append(f"{where} has no Chinese.")
        elif digest != _digest(cell.source):
            problems.append(f"{where} changed in English: revise it, and mark it <!-- cell -->.")
        cell.source = block
    if problems:
        raise DefinitionError(" ".join(problems))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = START.sub(r'course.start("../\1", language="zh")', cell.source)
    return notebook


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
