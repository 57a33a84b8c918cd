"""A lesson as it is saved. nbval proves that its outputs are what the recording gives."""

import re

import nbformat
from nbval.plugin import get_sanitize_patterns

from skillkit.course import NOTEBOOKS

NAMES = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
WITH_CODE = [name for name in NAMES if name != "00_index"]
LESSONS = [name for name in WITH_CODE if name != "playground"]


def output_text(cell):
    """What a cell printed and returned. A view or a widget gives its words, without markup."""
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain") or output.get("evalue", "")
        for output in cell.outputs
    )


def sanitised(text):
    rules = (NOTEBOOKS / "sanitize.cfg").read_text(encoding="utf-8")
    for pattern, replacement in get_sanitize_patterns(rules):
        text = re.sub(pattern, replacement, text)
    return text


class Saved:
    def __init__(self, name, language="en"):
        self.path = NOTEBOOKS / ("" if language == "en" else language) / f"{name}.ipynb"
        self.name, self.language = name, language
        self.notebook = nbformat.read(self.path, as_version=4)
        self.code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        markdown = [cell.source for cell in self.notebook.cells if cell.cell_type == "markdown"]
        self.prose = "\n\n".join(markdown)

    def output(self, code):
        """The output of the one cell that has this piece of code, in this edition or in English."""
        english = self.code if self.language == "en" else Saved(self.name).code
        pairs = zip(self.code, english, strict=True)
        cells = [cell for cell, source in pairs if code in cell.source or code in source.source]
        assert len(cells) == 1, f"{len(cells)} cells have {code!r}"
        return output_text(cells[0])

    def claim(self, words, *, cell):
        """The output that must bear out these words of the prose."""
        assert words in " ".join(self.prose.split()), f"the prose no longer says {words!r}"
        return self.output(cell)

    def say(self, english, chinese):
        """The one of the two that belongs to this edition."""
        return english if self.language == "en" else chinese
