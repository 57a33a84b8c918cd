"""Skills from a file: Python, or definitions in JSON or YAML."""

import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from skillkit.define.documents import FilePath, naming, parse_file, read_data, read_text
from skillkit.define.skill import Skill, as_skill
from skillkit.errors import DefinitionError
from skillkit.record import new_id

__all__ = ["load_skills", "read_data", "read_text"]


def load_skills(path: FilePath, text: str | None = None) -> list[Skill]:
    """The skills in a .py, .json, .jsonc or .yaml file. `text` stands in for its content."""
    path = Path(path).expanduser()
    with naming(path):
        if path.suffix.lower() == ".py":
            skills = _run(path, read_text(path) if text is None else text)
        else:
            skills = [Skill.from_dict(each) for each in _definitions_in(parse_file(path, text))]
        if not skills:
            raise DefinitionError("it has no skills")
        by_name: dict[str, Skill] = {}
        for each in skills:
            if by_name.setdefault(each.name, each) is not each:
                raise DefinitionError(f"two skills are named {each.name!r}")
        return list(by_name.values())


def _definitions_in(data: Any) -> list[Any]:
    """One definition, a list of them, or a list under "skills", "tools" or "functions"."""
    if isinstance(data, list):
        return [definition for each in data for definition in _definitions_in(each)]
    if not isinstance(data, dict):
        raise DefinitionError(f"expected a definition or a list of them, not {data!r:.60}")
    groups = [data[key] for key in ("skills", "tools", "functions") if key in data]
    return _definitions_in(groups) if groups and "parameters" not in data else [data]


def _run(path: Path, source: str) -> list[Skill]:
    """Run the file as a fresh module, so that skills loaded from it before keep working."""
    module = ModuleType(f"skills_{new_id()}")
    module.__file__ = filename = str(path.resolve())
    folder = str(path.resolve().parent)
    sys.modules[module.__name__] = module  # dataclasses and pydantic look for it there
    sys.path.insert(0, folder)
    try:
        exec(compile(source.removeprefix("\ufeff"), filename, "exec"), vars(module))
        return _skills_in(module)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == filename]
        raise DefinitionError(f"{''.join(lines[-1:])}{type(error).__name__}: {error}") from error
    finally:
        del sys.modules[module.__name__]
        sys.path.remove(folder)
        if folder not in sys.path:  # last, for a skill that imports a neighbour when it is called
            sys.path.append(folder)


def _skills_in(module: ModuleType) -> list[Skill]:
    """Its list named `skills`; or else its skills; or else, with none, its public functions."""
    listed = getattr(module, "skills", None)
    if isinstance(listed, list | tuple):
        return [as_skill(each) for each in listed]
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    marked = [value for value in public.values() if isinstance(value, Skill)]
    return marked or [
        as_skill(value)
        for name, value in public.items()
        if inspect.isfunction(value) and value.__module__ == module.__name__ and name != "main"
    ]
