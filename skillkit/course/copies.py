"""Keep a learner's copy of the course up to date, without losing any of their work."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from skillkit import course
from skillkit.atomic import write_atomically
from skillkit.errors import DefinitionError
from skillkit.recording.file import Recording

LESSONS, RECORDINGS = ("*.ipynb", "zh/*.ipynb"), ("recordings/*.json", "zh/recordings/*.json")
COURSE_FILES = (*LESSONS, *RECORDINGS, "conftest.py", "sanitize.cfg")
REPLACED = {"12_capstone": ("12_connecting", "16_project")}  # a lesson, and those in its place
# For each file, two digests: of what the learner could edit, and of the whole file as shipped.
MANIFEST, VERSION = ".skillkit-course.json", 1
FIRST_RELEASE = Path(__file__).with_name("copied-by-0.2.0.json")  # which left no manifest


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # edited, and there is a newer version
    removed: list[str] = field(default_factory=list)  # replaced by other lessons, and never edited
    replaced: list[str] = field(default_factory=list)  # the same, but edited and so kept


def copy_course(folder: Path) -> Changes:
    """Add the files that the folder lacks, and refresh those that were never edited."""
    try:
        noted = _read_manifest(folder / MANIFEST)
        copied = _read_manifest(FIRST_RELEASE) | noted
        changes, in_use = Changes(), set[str]()
        for pattern in COURSE_FILES:  # lessons before recordings, so that `in_use` is complete
            for source in sorted(course.NOTEBOOKS.glob(pattern)):
                name = source.relative_to(course.NOTEBOOKS).as_posix()
                _update(folder, name, copied, changes, in_use)
        for lesson in REPLACED:
            _retire(folder, lesson, copied, changes)
        if copied != noted:
            manifest = json.dumps({"version": VERSION, "files": copied})
            write_atomically(folder / MANIFEST, manifest + "\n")
    except OSError as error:
        raise DefinitionError(
            f"Can't copy the course to {folder}: {error.strerror}. Choose another --folder."
        ) from None
    return changes


def _update(
    folder: Path, name: str, copied: dict[str, list[str]], changes: Changes, in_use: set[str]
) -> None:
    """`in_use` collects the lessons that stay old, and so still need their old replies."""
    source, target = course.NOTEBOOKS / name, folder / name
    text = source.read_text(encoding="utf-8")
    new, old = [source_digest(source), _digest(text)], copied.get(name, ["", ""])
    if not target.exists():
        changes.added.append(name)
    elif old[1] == new[1]:
        return
    elif source_digest(target) not in (old[0], new[0]):
        in_use.add(target.stem)
        changes.outdated += [name] if old[0] != new[0] else []
        return
    elif target.read_bytes() != source.read_bytes():
        changes.refreshed.append(name)
    is_needed = target.suffix == ".json" and target.stem in in_use
    older = Recording(target).replies if is_needed else {}
    write_atomically(target, text)
    if older:
        with Recording(target).changing() as replies:
            replies |= older | replies
    copied[name] = [source_digest(target), new[1]]


def _retire(folder: Path, lesson: str, copied: dict[str, list[str]], changes: Changes) -> None:
    """Remove a lesson that the course has dropped, but no work of the learner's."""

    def is_as_copied(name: str) -> bool:
        return name in copied and source_digest(folder / name) == copied[name][0]

    for name in (f"{lesson}.ipynb", f"zh/{lesson}.ipynb"):
        if (folder / name).is_file():
            (changes.removed if is_as_copied(name) else changes.replaced).append(name)
            if name in changes.removed:
                (folder / name).unlink()
    recording = f"recordings/{lesson}.json"
    if (folder / recording).is_file() and is_as_copied(recording):
        # The learner's notebook may have any name by now, and still replays from this file.
        notebooks = (path for path in folder.rglob("*.ipynb") if path.is_file())
        own = (path for path in notebooks if path.parent.name != ".ipynb_checkpoints")
        if not any(recording.encode() in path.read_bytes() for path in own):
            (folder / recording).unlink()


def source_digest(path: Path) -> str:
    """A digest that running and saving leave alone: it skips outputs, and cells that are empty."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if path.suffix != ".ipynb":
        return _digest(text)
    try:
        cells = [
            (cell["cell_type"], "".join(cell["source"]), cell["metadata"].get("tags") or [])
            for cell in json.loads(text)["cells"]
        ]
    except ValueError, LookupError, TypeError, AttributeError:
        return _digest(text)  # whatever it is now, it is the learner's
    return _digest(json.dumps([cell for cell in cells if cell[1].strip()]))


def _read_manifest(path: Path) -> dict[str, list[str]]:
    """Without a readable one, more files count as edited. So nothing is lost."""
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["version"] > VERSION:
            raise DefinitionError(f"{path.parent} was copied by a newer skillkit. Use that one.")
        return {name: [source, whole] for name, (source, whole) in data["files"].items()}
    except DefinitionError:
        raise
    except FileNotFoundError, ValueError, LookupError, TypeError, AttributeError:
        return {}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
