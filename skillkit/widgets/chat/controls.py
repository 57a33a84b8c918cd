"""The controls above the chat: the choice of skills, and of model, mode and instructions."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets

from skillkit.ask.model import Model
from skillkit.ask.modes import MODES
from skillkit.choose.lint import lint
from skillkit.define.collection import Skills
from skillkit.define.files import load_skills
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.providers import PROVIDERS
from skillkit.state import close_when_unused
from skillkit.views import html
from skillkit.views.language import tr
from skillkit.widgets.panel import Screen, alert


class SkillPicker(widgets.VBox):  # type: ignore[misc]
    """The skills from cells and from files, each with a checkbox."""

    def __init__(self) -> None:
        self.from_cells: dict[str, Skill] = {}
        self.from_files: dict[Path, Skills] = {}
        self.switches: dict[str, Any] = {}
        self._read: dict[Path, bytes | None] = {}
        self._broken: dict[Path, str] = {}
        self.row, self.notes = widgets.HBox(), Screen()
        self._label = widgets.Label(tr("Skills"), layout={"min_width": "86px"})
        super().__init__([self.row, self.notes])

    def skills(self) -> dict[str, Skill]:
        """All the skills. If a cell and a file use the same name, the newer skill wins."""
        kept = {skill.name: skill for skills in self.from_files.values() for skill in skills}
        return self.from_cells | kept | self.from_cells  # skills from cells are listed first

    def switched_on(self) -> list[Skill]:
        return [skill for name, skill in self.skills().items() if self.switches[name].value]

    def reload(self) -> None:
        """Read each file that has changed. A broken one keeps the skills that it last had."""
        for path in self.from_files:
            content = path.read_bytes() if path.is_file() else None
            # An unchanged file is not run again, which would empty its lists and dicts.
            if content is None or content != self._read.get(path) or path in self._broken:
                self._read[path] = content
                self._load(path)
        self.draw()

    def _load(self, path: Path) -> None:
        old = self.from_files[path]
        try:
            self.from_files[path] = load_skills(path)
        except DefinitionError as error:
            self._broken[path] = str(error).replace(str(path), path.name)
            return
        self._broken.pop(path, None)
        close_when_unused(old)
        for skill in self.from_files[path]:
            self.from_cells.pop(skill.name, None)

    def draw(self) -> None:
        skills = self.skills()
        for name, skill in skills.items():
            if name not in self.switches:
                self.switches[name] = widgets.Checkbox(True, description=name, indent=False)
            self.switches[name].tooltip = skill.description
        self.row.children = [self._label, *(self.switches[name] for name in skills)]
        skipped = [
            html.box(tr("Skipped {name}: {reason}", name=name, reason=reason), tone="warn")
            for loaded in self.from_files.values()
            for name, reason in loaded.skipped.items()
        ]
        kept = tr("Until it is mended, its last working skills stay in use.")
        errors = [alert(f"{error}\n{kept}") for error in self._broken.values()]
        self.notes.show(*errors, *skipped, *_advice(list(skills.values())))


def _advice(skills: list[Skill]) -> list[html.Html]:
    if not (findings := lint(skills)):
        return []
    title = html.muted(tr("Advice on the definitions ({count})", count=len(findings)))
    return [html.folded(title, *(html.box(each, tone="warn") for each in findings))]


class Settings(widgets.VBox):  # type: ignore[misc]
    """`first` is the first model in the list, before the built-in one and the providers."""

    def __init__(self, first: Model, instructions: str) -> None:
        self.first = first
        wide = {"flex": "1 1 160px", "width": "auto"}
        names = list(dict.fromkeys([first.label, "local", *PROVIDERS]))
        self.provider = widgets.Dropdown(
            options=names, description=tr("Model"), layout={"width": "auto", "min_width": "220px"}
        )
        beside = {"margin": "2px 2px 2px 16px"}
        self.name = widgets.Text(
            description=tr("Model name"), layout=wide | beside | {"display": "none"}
        )
        self.mode = widgets.Dropdown(
            options=list(MODES), description=tr("Mode"), layout={"width": "180px"} | beside
        )
        self.instructions = widgets.Text(
            instructions,
            description=tr("Instructions"),
            placeholder=tr("Optional, such as: Answer in one sentence."),
            layout=wide,
        )
        self.provider.style.description_width = self.instructions.style.description_width = "80px"
        self.provider.observe(self._offer_name, "value")
        rows = [self.provider, self.name, self.mode], [self.instructions]
        super().__init__([widgets.HBox(row) for row in rows])

    def model(self) -> Model:
        """A new Model each time, so that a key just added to .env counts."""
        if self.provider.index == 0:
            return self.first
        return Model(f"{self.provider.value}:{self.name.value.strip()}".removesuffix(":"))

    def _offer_name(self, change: Any) -> None:
        preset = PROVIDERS.get(change.new) if change.new != self.first.label else None
        self.name.value, self.name.placeholder = "", preset.model if preset else ""
        self.name.layout.display = None if preset else "none"
