"""Load Agent Skills folders (SKILL.md, agentskills.io), and show each to the model in steps."""

import logging
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from skillkit.define.collection import Skills, portable_name, with_name
from skillkit.define.dialects import as_flag
from skillkit.define.skill import Skill, skill
from skillkit.errors import CallError, DefinitionError
from skillkit.record import Json
from skillkit.serialize import Image, digest
from skillkit.sources.web import IMAGES

log = logging.getLogger("skillkit")
MAX_DEPTH, MAX_FOLDERS, MAX_LISTED = 6, 5000, 200
NOT_SEARCHED = ("node_modules", "__pycache__")
AGENT_FOLDERS = (".agents", ".claude")  # hidden, but where other clients keep skills
FIELD = re.compile(r"^([\w-]+):(.*(?:\n+[ \t].*)*)", re.MULTILINE)  # with its indented lines
MAX_BYTES = 1_000_000
SCRIPT_SECONDS = 60
INTERPRETERS = {".py": [sys.executable, "-X", "utf8"], ".sh": ["bash"], ".js": ["node"]}
# A script gets these variables alone, and so none of the API keys.
SCRIPT_ENVIRONMENT = ("PATH", "HOME", "LANG", "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE")


def load_agent_skills(path: str | Path, *, scripts: bool = False) -> Skills:
    """Skills for a folder with a SKILL.md, or for all such folders under it.

    At first the model sees each name and description. Calling one returns its instructions, and
    `read_skill_file` returns a file that they mention. `scripts=True` adds `run_skill_script`,
    every call of which waits for a person's approval.
    """
    add_guides(skills := Skills(), Path(path).expanduser(), scripts)
    if not skills:
        raise DefinitionError(f"{path}: {skills.why_empty()}")
    skills.log_skipped()
    return skills


def add_guides(skills: Skills, path: Path, scripts: bool = False, **options: Any) -> None:
    found = list(find_guides(path.parent if is_guide(path.name) else path))
    if not found:
        raise DefinitionError(f"There is no SKILL.md in {path}, nor in a folder under it.")
    helpers = ["read_skill_file", *(["run_skill_script"] if scripts else [])]
    folders: dict[str, Path] = {}
    for file in found:
        folder = file.parent
        with skills.skipping(folder.name):
            guide = _guide(folder.resolve(), file.name, {"related": helpers, **options})
            if guide.name in (*folders, *helpers):
                raise DefinitionError(f"{folder} has the name {guide.name!r}, which is taken")
            if skills.wants(guide.name, folder.name):
                folders[guide.name] = folder.resolve()
                skills.append(guide)
    if folders:
        made = _helpers(folders)[: len(helpers)]
        # The options can't take the approval away from a script.
        skills += [
            skill(each, **options | ({"approval": True} if each.approval else {})) for each in made
        ]


def is_guide(file: str) -> bool:
    return file.lower() == "skill.md"


def find_guides(top: Path) -> Iterator[Path]:
    """Each SKILL.md, nearest first. Links are followed: installers make them."""
    waiting, seen = [(top, 0)], set[Path]()
    for folder, depth in waiting:
        if len(seen) == MAX_FOLDERS:
            raise DefinitionError(f"{top} has over {MAX_FOLDERS} folders. Name the skills' own.")
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        _, inner, files = next(os.walk(folder), ("", [], []))
        if guides := sorted(filter(is_guide, files)):
            yield folder / guides[0]
        elif depth < MAX_DEPTH:
            names = [name for name in sorted(inner) if _is_searched(name) or name in AGENT_FOLDERS]
            waiting += [(folder / name, depth + 1) for name in names]


def _is_searched(name: str) -> bool:
    return not name.startswith(".") and name not in NOT_SEARCHED


def _helpers(folders: dict[str, Path]) -> list[Skill]:
    """The skills that read a guide's files, and run its scripts."""

    def find(name: str, file: str) -> Path:
        if name not in folders:
            raise CallError(f"There is no skill {name!r}. Choose from: {', '.join(folders)}.")
        return _inside(folders[name], file)

    version = digest(folders)

    @skill(kind="read")
    def read_skill_file(name: str, file: str) -> str | Image:
        """Read a file that a skill's instructions mention.

        Args:
            name: The name of the skill.
            file: The file's path within the skill, such as references/forms.md.
        """
        path = find(name, file)
        media_type = f"image/{path.suffix[1:].lower()}".replace("jpg", "jpeg")
        return Image(_bytes(path), media_type) if media_type in IMAGES else _text(path)

    @skill(approval=True, timeout=SCRIPT_SECONDS + 5, version=version)
    def run_skill_script(name: str, file: str, arguments: list[str] | None = None) -> Json:
        """Run a script that a skill's instructions tell you to run.

        Args:
            name: The name of the skill.
            file: The script's path within the skill, such as scripts/extract.py.
            arguments: The words to put after it on the command line.
        """
        script = find(name, file)
        if script.suffix not in INTERPRETERS:
            raise CallError(f"Only these kinds of script run: {', '.join(INTERPRETERS)}.")
        done = subprocess.run(
            [*INTERPRETERS[script.suffix], str(script), *(arguments or [])],
            cwd=folders[name],
            env={key: os.environ[key] for key in SCRIPT_ENVIRONMENT if key in os.environ},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SCRIPT_SECONDS,
        )
        return {"exit_code": done.returncode, "output": done.stdout, "errors": done.stderr}

    return [read_skill_file, run_skill_script]


def _guide(folder: Path, file: str, options: Json) -> Skill:
    text = _text(_inside(folder, file))
    parts = re.split(r"^---[ \t]*$", text, maxsplit=2, flags=re.MULTILINE)
    if len(parts) < 3 or parts[0].strip():
        raise DefinitionError(
            "SKILL.md must start with a name and a description between --- lines."
        )
    front = _read_front_matter(parts[1])
    written, description = front.get("name") or folder.name, front.get("description", "").strip()
    if not description:
        raise DefinitionError("SKILL.md needs a description, since a model chooses by that.")
    if as_flag(front.get("disable-model-invocation")) is True:
        raise DefinitionError("its disable-model-invocation says that only a person may start it.")
    if (name := portable_name(written)) != written:
        log.warning("The skill %r is offered as %s, a name that providers accept.", written, name)

    def instructions() -> str:
        needs = f"\n\nIt needs: {front['compatibility']}" if front.get("compatibility") else ""
        return parts[2].strip() + needs + _listing(name, folder)

    summary = with_name(written, description)
    own = {
        "name": name,
        "description": f"{summary} Returns the instructions to follow.",
        "schema": {"type": "object", "properties": {}},
        "kind": "read",
        "whole": True,
    }
    made: Skill = skill(instructions, **own | options)
    return made


def _read_front_matter(text: str) -> dict[str, str]:
    """Each field as text. People write prose there, so what YAML can't read stays as written."""
    written = {key: " ".join(value.split()) for key, value in FIELD.findall(text)}
    fields = dict(written)
    for piece in (*(field[0] for field in FIELD.finditer(text)), text):
        with suppress(yaml.YAMLError, AttributeError):
            read = yaml.load(piece, yaml.BaseLoader)
            fields |= {key: value for key, value in read.items() if isinstance(value, str)}
    if text.strip() and not fields:
        raise DefinitionError("the start of SKILL.md is not valid YAML, such as `name: tea`.")
    if re.match(r"[^\"'|>].* #", written.get("description", "")):  # as in "Post to #news"
        fields["description"] = written["description"]
    return fields


def _listing(name: str, folder: Path) -> str:
    files = []
    for place, inner, names in os.walk(folder):
        inner[:] = filter(_is_searched, inner)
        paths = (Path(place, each) for each in names)
        files += [p.relative_to(folder).as_posix() for p in paths if _shared(folder, p.resolve())]
    files = sorted(file for file in set(files) if not is_guide(file))
    more = f", and {len(files) - MAX_LISTED} more" if len(files) > MAX_LISTED else ""
    listed = ", ".join(files[:MAX_LISTED]) + more
    return f"\n\nFiles of {name}, for read_skill_file: {listed}" if files else ""


def _inside(folder: Path, file: str) -> Path:
    # The text is checked first, since on Windows merely resolving //host/x contacts that host.
    if not Path(file).anchor and _shared(folder, path := (folder / file).resolve()):
        return path
    raise CallError(f"{file!r} is not a file of this skill.", check="permission")


def _shared(folder: Path, path: Path) -> bool:
    """Not outside the folder, by `..` or by a link, and not hidden like `.env`."""
    return (
        path.is_relative_to(folder)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    )


def _bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CallError(f"{path.name} is over {MAX_BYTES:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise CallError(f"{path.name} can't be read ({error.strerror}).") from None


def _text(path: Path) -> str:
    try:
        return re.sub(r"\r\n?", "\n", _bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise CallError(f"{path.name} is not UTF-8 text.") from None
