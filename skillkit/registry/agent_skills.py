"""Load Agent Skills folders (SKILL.md, agentskills.io), and disclose each a step at a time."""

import os
import re
import subprocess
import sys
from pathlib import Path

from skillkit.define.skill import Skill, skill
from skillkit.errors import CallError, DefinitionError
from skillkit.record import Json

MAX_BYTES = 1_000_000
SCRIPT_SECONDS = 60
INTERPRETERS = {".py": [sys.executable, "-X", "utf8"], ".sh": ["bash"], ".js": ["node"]}
# A script gets these variables alone, and so none of the API keys.
SCRIPT_ENVIRONMENT = ("PATH", "HOME", "LANG", "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE")


def load_agent_skills(path: str | Path, *, scripts: bool = False) -> list[Skill]:
    """Skills for one folder with a SKILL.md, or for a folder of such folders.

    At first the model sees each name and description. Calling one returns its instructions, and
    `read_skill_file` returns a file that they mention. `scripts=True` adds `run_skill_script`,
    every call of which waits for a person's approval.
    """
    path = Path(path)
    manuals = [*path.glob("SKILL.md")] or sorted(path.glob("*/SKILL.md"))
    if not manuals:
        raise DefinitionError(f"There is no SKILL.md in {path}, nor in a folder directly under it.")
    guides = [_guide(manual.parent.resolve()) for manual in manuals]
    folders = {g.name: manual.parent.resolve() for g, manual in zip(guides, manuals, strict=True)}
    if len(folders) < len(guides):
        raise DefinitionError(f"Two SKILL.md files under {path} have the same name.")

    def find(name: str, file: str) -> Path:
        if name not in folders:
            raise CallError(f"There is no skill {name!r}. Choose from: {', '.join(folders)}.")
        return _inside(folders[name], file)

    @skill(kind="read")
    def read_skill_file(name: str, file: str) -> str:
        """Read a file that a skill's instructions mention.

        Args:
            name: The name of the skill.
            file: The file's path within the skill, such as references/forms.md.
        """
        return _text(find(name, file))

    @skill(approval=True, timeout=SCRIPT_SECONDS + 5)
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

    return [*guides, read_skill_file, *([run_skill_script] if scripts else [])]


def _guide(folder: Path) -> Skill:
    import yaml

    place = folder / "SKILL.md"
    try:
        text = _text(_inside(folder, "SKILL.md"))
        parts = re.split(r"^---[ \t]*$", text, maxsplit=2, flags=re.MULTILINE)
        framed = len(parts) == 3 and not parts[0].strip()
        front = yaml.load(parts[1], yaml.BaseLoader) if framed else None  # every value stays text
    except (CallError, yaml.YAMLError, RecursionError) as error:
        raise DefinitionError(f"{place}: {error}") from None
    if not isinstance(front, dict):
        raise DefinitionError(
            f"{place} must start with a name and a description between --- lines."
        )
    name, description = front.get("name"), front.get("description")
    if not isinstance(name, str) or not re.fullmatch(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*", name):
        raise DefinitionError(f"{place}: a name is 1 to 64 of a-z, 0-9 and single inner hyphens.")
    if not isinstance(description, str) or not 0 < len(description.strip()) <= 1024:
        raise DefinitionError(f"{place}: a description is 1 to 1,024 characters of text.")

    def instructions() -> str:
        files = [
            path.relative_to(folder).as_posix()
            for path in sorted(folder.rglob("*"))
            if _shared(folder, path.resolve()) and path != place
        ]
        listing = f"\n\nFiles of {name}, for read_skill_file: {', '.join(files)}" if files else ""
        return parts[2].strip() + listing

    summary = f"{description.strip()} Returns the instructions to follow."
    definition = {
        "name": name,
        "description": summary,
        "parameters": {"type": "object", "properties": {}},
    }
    return Skill.from_dict(definition, instructions, kind="read")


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


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise CallError(f"{path.name} is over {MAX_BYTES:,} bytes.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CallError(f"{path.name} is not UTF-8 text.") from None
