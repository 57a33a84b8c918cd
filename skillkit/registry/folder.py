"""A folder of skills that can change while agents use it."""

import logging
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from skillkit.choose.lint import lint
from skillkit.define.caller import as_names
from skillkit.define.collection import Skills
from skillkit.define.documents import read_text
from skillkit.define.files import load_skills
from skillkit.define.skill import Skill
from skillkit.errors import DefinitionError
from skillkit.registry.versions import History, locked, read_histories, write_histories
from skillkit.serialize import digest
from skillkit.state import close_when_unused
from skillkit.views.messages import translate

SUFFIXES = (".py", ".json", ".jsonc", ".yaml", ".yml")
log = logging.getLogger("skillkit.registry")


@dataclass(eq=False)
class Version:
    """One text of a file, and the skills that it defines."""

    text: str
    skills: list[Skill]  # as they were reviewed, even if an MCP server changes its tools later
    source: Skills


class Registry:
    """The reviewed skills in a folder. Give it to an Agent, which reads it anew for each run.

    Args:
        folder: Holds Python and definition files. Names that start with _ or . are left out.
        permissions: The permissions that exist. A skill that names another is held.
        sets: For each scenario, the names and domains of its skills.
        history: The file that keeps the versions. By default, .registry.json in the folder.
    """

    def __init__(
        self,
        folder: str | Path,
        *,
        permissions: Collection[str] | None = None,
        sets: Mapping[str, Collection[str]] | None = None,
        history: str | Path | None = None,
    ) -> None:
        self.folder = Path(folder).resolve()
        self.permissions = None if permissions is None else as_names(permissions)
        self.sets = dict(sets or {})
        self.held: dict[str, list[str]] = {}  # why each file's latest text is not live
        self._path = Path(history or self.folder / ".registry.json").resolve()
        self._histories: dict[str, History] = {}
        self._live: dict[str, Version] = {}
        self._waiting: dict[str, Version] = {}
        self._loaded: set[Version] = set()  # all that may have MCP servers running
        self._owners: dict[str, str] = {}  # the file of each live skill
        self._skills: list[Skill] = []
        self._lock = threading.Lock()
        self.reload()

    def __iter__(self) -> Iterator[Skill]:
        return iter(self._skills)

    def scenario(self, name: str) -> Scenario:
        """One named set of the skills. Like the registry, it follows every reload."""
        if name not in self.sets:
            raise DefinitionError(f"There is no set {name!r} among {list(self.sets)}.")
        known = {word for skill in self for word in (skill.name, skill.domain)}
        if unknown := set(as_names(self.sets[name])) - known:
            raise DefinitionError(f"Set {name!r}: no live skill or domain is {min(unknown)!r}.")
        return Scenario(self, name)

    def reload(self) -> Self:
        """Load what has changed. A file that fails its review keeps its last good version."""
        with self._change():
            files, before = self._files(), {skill.name: skill for skill in self._skills}
            for gone in self._live.keys() - set(files):
                self._withdraw(gone)
            self._waiting.clear()
            held = {file: self._restore(file) for file in files}
            before |= {skill.name: skill for live in self._live.values() for skill in live.skills}
            held |= {file: self._read(file) or held[file] for file in files}
            for _ in range(2):  # a skill that moves to another file must leave its old one first
                held |= {file: self._review(file, before) for file in list(self._waiting)}
            for file, reasons in held.items():
                if reasons and reasons != self.held.get(file):
                    log.warning("%s is held: %s", file, " ".join(reasons))
            self.held = {file: reasons for file, reasons in held.items() if reasons}
        return self

    def approve(self, file: str) -> Self:
        """Let a held file go live as it was last reviewed. Errors can't be approved."""
        with self._change():
            if file not in self._waiting:
                raise DefinitionError(" ".join(self.held.get(file, [f"{file} is not held."])))
            self._accept(file)
            del self.held[file]
        return self

    def versions(self, file: str) -> list[str]:
        """Each text of the file that went live. Version 1 is the first."""
        if file not in self._histories:
            raise DefinitionError(f"{file!r} has no versions. These do: {list(self._histories)}.")
        return list(self._histories[file].versions)

    def live_version(self, file: str) -> int:
        """The number of the version that callers get, or 0 if they get none."""
        return self._histories[file].live if file in self._live else 0

    def rollback(self, file: str, version: int | None = None) -> Self:
        """Go back to what was live before, or to any version, until the file is next edited."""
        with self._change():
            texts, history = self.versions(file), self._histories[file]
            if version is None and not history.earlier:
                raise DefinitionError(
                    f"Nothing was live before this version of {file}. "
                    f"Choose one by its number, from 1 to {len(texts)}."
                )
            number = history.earlier[-1] if version is None else version
            if not 1 <= number <= len(texts):
                raise DefinitionError(f"{file} has versions 1 to {len(texts)}, and no {number}.")
            if not (self.folder / file).exists():
                raise DefinitionError(f"{file} was removed. Write it again from versions().")
            self._go_live(file, self._load(file, texts[number - 1]))
            history.go_to(number)
        return self

    def __repr__(self) -> str:
        lines = [f"Registry of {len(self._skills)} skills"]
        for file in sorted({*self._live, *self.held}):
            if live := self._live.get(file):
                history, names = self._histories[file], ", ".join(s.name for s in live.skills)
                lines.append(
                    f"  {file}, version {history.live} of {len(history.versions)}: {names}"
                )
            lines += [f"  {file} is held: {reason}" for reason in self.held.get(file, [])]
        return "\n".join(translate(line, "registry") for line in lines)

    @contextmanager
    def _change(self) -> Iterator[None]:
        """Agents see a change all at once, and only when it has been saved."""
        if not self.folder.is_dir():
            raise DefinitionError(f"{self.folder} is not a folder.")
        with self._lock, locked(self._path):
            self._histories = read_histories(self._path)  # another process may have changed it
            saved = deepcopy(self._histories)
            yield
            if self._histories != saved:
                write_histories(self._path, self._histories)
            self._skills = [
                skill for file in sorted(self._live) for skill in self._live[file].skills
            ]
            kept = {*self._live.values(), *self._waiting.values()}
            for version in self._loaded - kept:
                close_when_unused(version.source)
            self._loaded = kept

    def _files(self) -> list[str]:
        paths = (
            p for p in self.folder.iterdir() if p.suffix.lower() in SUFFIXES and p != self._path
        )
        return sorted(path.name for path in paths if not path.name.startswith(("_", ".")))

    def _restore(self, file: str) -> list[str]:
        """Make live the version that the history names. Returns the errors, if any."""
        try:
            if history := self._histories.get(file):
                text = history.versions[history.live - 1]
                if file not in self._live or self._live[file].text != text:
                    self._go_live(file, self._load(file, text))
        except DefinitionError as error:
            return [str(error)]
        return []

    def _read(self, file: str) -> list[str]:
        """Load an edited file, to wait for its review. Returns the errors, if any."""
        try:
            text = read_text(self.folder / file)
            if self._histories.get(file, History()).is_new(text):
                self._waiting[file] = self._load(file, text)
        except DefinitionError as error:
            return [str(error)]
        return []

    def _review(self, file: str, before: dict[str, Skill]) -> list[str]:
        skills = self._waiting[file].skills
        reasons = [*self._errors(file, skills), *_concerns(skills, before, self.permissions)]
        if not reasons:
            self._accept(file)
        return reasons

    def _accept(self, file: str) -> None:
        self._go_live(file, self._waiting[file])
        history = self._histories.setdefault(file, History())
        if history.is_new(text := self._waiting.pop(file).text):  # or another process was first
            history.versions.append(text)
        history.go_to(len(history.versions))

    def _go_live(self, file: str, version: Version) -> None:
        if errors := self._errors(file, version.skills):
            raise DefinitionError(" ".join(errors))
        self._withdraw(file)
        self._live[file] = version
        self._owners |= {skill.name: file for skill in version.skills}

    def _withdraw(self, file: str) -> None:
        for skill in self._live.pop(file).skills if file in self._live else ():
            del self._owners[skill.name]

    def _errors(self, file: str, skills: list[Skill]) -> list[str]:
        owners = {skill.name: self._owners.get(skill.name, file) for skill in skills}
        clashes = [
            f"{name} is already in {other}." for name, other in owners.items() if other != file
        ]
        return [*_flaws(skills), *clashes]

    def _load(self, file: str, text: str) -> Version:
        try:
            skills = load_skills(self.folder / file, text)
        except DefinitionError as error:  # the file is named already, wherever this is shown
            raise DefinitionError(str(error).removeprefix(f"{self.folder / file}: ")) from error
        if skills.skipped:  # half of a file must not go live
            skills.close()
            reasons = (f"{name}: {why}" for name, why in skills.skipped.items())
            raise DefinitionError(" ".join(reasons))
        version = Version(text, list(skills), skills)
        for skill in version.skills:  # any edit withdraws the approvals that still wait
            skill.version = skill.version or digest(text)
        self._loaded.add(version)
        return version


@dataclass
class Scenario:
    """The skills of a registry that one of its sets names, by their own name or their domain."""

    registry: Registry = field(repr=False)
    name: str

    def __iter__(self) -> Iterator[Skill]:
        wanted = set(as_names(self.registry.sets[self.name]))
        return (skill for skill in self.registry if {skill.name, skill.domain} & wanted)


# The review that a file's skills pass before they go live.


def _flaws(skills: list[Skill]) -> Iterator[str]:
    """What can't work as written."""
    yield from (str(finding) for finding in lint(skills) if finding.severity == "error")
    for skill in skills:
        if not skill.implemented:
            yield f"{skill.name} has no http section, so there is nothing to run."


def _concerns(
    skills: list[Skill], live: Mapping[str, Skill], permissions: Collection[str] | None
) -> Iterator[str]:
    """What a person should agree to first. `live` has the skills that these would replace."""
    for skill in skills:
        if skill.kind == "write" and not (skill.permission or skill.allow or skill.approval):
            yield f'Anyone could write with {skill.name}. Give it a permission, or kind="read".'
        if permissions is not None and skill.permission and skill.permission not in permissions:
            yield f"{skill.name} needs {skill.permission!r}, which is not a known permission."
        if (old := live.get(skill.name)) and (lost := list(_guards_lost(old, skill))):
            yield f"{skill.name} no longer has its {' or its '.join(lost)}."


def _guards_lost(old: Skill, new: Skill) -> Iterator[str]:
    if old.permission and new.permission != old.permission:
        yield f"permission {old.permission!r}"
    if old.allow and not new.allow:
        yield "data permission"
    if (old.approval and not new.approval) or (old.approval is True and callable(new.approval)):
        yield "approval"
    if old.rules and not new.rules:
        yield "rules"
    if old.kind == "write" and new.kind == "read":
        yield 'kind="write"'
    if not set(old.sensitive) <= set(new.sensitive):
        yield "sensitive fields"
