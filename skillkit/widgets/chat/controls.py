"""The controls above the chat: the choice of skills, and of model, mode and instructions."""

import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from skillkit.ask.model import Model
from skillkit.ask.modes import MODES
from skillkit.choose.lint import lint
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.providers import PROVIDERS
from skillkit.views import html
from skillkit.views.language import tr
from skillkit.views.messages import translate
from skillkit.widgets.chat.skill_file import SkillFile
from skillkit.widgets.inputs import Choice, Line, Tick
from skillkit.widgets.panel import Screen, alert

Source = Path | str  # a file, "cell" or "agent"


class SkillPicker(widgets.VBox):  # type: ignore[misc]
    """The skills from cells and from files, each with a checkbox."""

    def __init__(self) -> None:
        self.files: dict[Path, SkillFile] = {}
        self.switches: dict[str, Tick] = {}
        self._known: dict[tuple[Source, str], Skill] = {}  # the newest is last
        self._lock = threading.RLock()  # a cell may add a skill while a turn reads the files
        self.row, self.notes = widgets.HBox(), Screen()
        self._label = widgets.Label(tr("Skills"), layout={"min_width": "76px"})
        super().__init__([self.row, self.notes])

    def skills(self) -> dict[str, Skill]:
        """All the skills. Of two with the same name, the newer one wins."""
        newest = {name: skill for (_, name), skill in self._known.items()}
        return {name: newest[name] for name in self.switches if name in newest}

    def switched_on(self) -> list[Skill]:
        return [skill for name, skill in self.skills().items() if self.switches[name].value]

    def of(self, source: Source) -> list[Skill]:
        return [skill for (place, _), skill in self._known.items() if place == source]

    def put(self, source: Source, skills: Iterable[Skill], *, replace: bool = False) -> None:
        """Add skills from this source. With `replace`, it has no others any more."""
        with self._lock:
            new = {(source, skill.name): skill for skill in skills}
            kept = (
                key for key in self._known if not (key in new or (replace and key[0] == source))
            )
            for _, name in new:
                if name not in self.switches:
                    self.switches[name] = Tick(name, True)
            self._known = {key: self._known[key] for key in kept} | new
            self._draw()

    def reload(self, retry: bool = False) -> None:
        """Read each file that has changed."""
        with self._lock:
            for path, file in self.files.copy().items():
                error, is_new = file.error, file.refresh(retry)
                if is_new or self.of(path) != list(file.skills):  # an MCP server's may change
                    self.put(path, file.skills, replace=True)
                elif file.error != error:
                    self._draw()

    def _draw(self) -> None:
        skills = self.skills()
        for name, skill in skills.items():
            self.switches[name].tooltip = skill.description
        self.row.children = [self._label, *(self.switches[name] for name in skills)]
        kept = tr("Until it is fixed, its last working skills stay in use.")
        errors = [alert(f"{file.error}\n{kept}") for file in self.files.values() if file.error]
        warnings = (html.box(warning, tone="warn") for warning in self._warnings())
        self.notes.show(*errors, *warnings, *_advice(list(skills.values())))

    def _warnings(self) -> Iterator[str]:
        for path, file in self.files.items():
            for name, reason in file.skills.skipped.items():
                yield tr("Skipped {name}: {reason}", name=name, reason=reason)
            for name in file.unmarked:
                words = {"name": name, "file": path.name}
                yield tr("{name} in {file} is no skill yet. Put @skill above it.", **words)
        places: dict[str, str] = {}
        for source, name in self._known:
            place = source.name if isinstance(source, Path) else tr("a cell")
            if name in places:
                words = {"name": name, "new": place, "old": places[name]}
                yield tr("{name} from {new} is used, and not the older one from {old}.", **words)
            places[name] = place


def _advice(skills: list[Skill]) -> list[html.Html]:
    if not (findings := lint(skills)):
        return []
    title = html.muted(tr("Advice on the definitions ({count})", count=len(findings)))
    lines = (f"{each.skill}: {translate(each.message, 'finding')}" for each in findings)
    return [html.folded(title, *(html.box(line, tone="warn") for line in lines))]


class Settings(widgets.VBox):  # type: ignore[misc]
    """`first` heads the list of models. With None, that is whichever the settings name now."""

    def __init__(self, first: Model | None, mode: str, instructions: str) -> None:
        self.first = first
        beside = {"margin": "2px 2px 2px 16px"}
        self.provider = Choice(tr("Model"), self._choices())
        self.name = Line(tr("Model name"), layout={"flex": "1 1 160px", "display": "none"} | beside)
        self.mode = Choice(tr("Mode"), {name: name for name in MODES}, mode, layout=beside)
        example = tr("Optional, such as: Answer in one sentence.")
        self.instructions = Line(tr("Instructions"), instructions, placeholder=example)
        self.provider.observe(self._offer_name, "state")
        rows = [self.provider, self.name, self.mode], [self.instructions]
        super().__init__([widgets.HBox(row) for row in rows])

    def model(self) -> Model:
        """A new Model each time, so that a key or a server just added to .env counts."""
        chosen, name = self.provider.value, self.name.value.strip()
        if (choices := self._choices()) != self.provider.choices:
            self.provider.offer(choices)
        if not chosen:
            return self.first or Model()
        return Model(f"{chosen}:{name}".removesuffix(":"))

    def _choices(self) -> dict[str, str]:
        """The name of each model by its label. The first has none."""
        try:
            first = (self.first or Model()).label
        except DefinitionError:  # the turn that asks it shows why
            first = "SKILLKIT_MODEL"
        return {first: ""} | {name: name for name in ("local", *PROVIDERS) if name != first}

    def _offer_name(self, _: Any) -> None:
        preset = PROVIDERS.get(self.provider.value)
        self.name.value, self.name.placeholder = "", preset.model if preset else ""
        self.name.layout.display = None if preset else "none"
