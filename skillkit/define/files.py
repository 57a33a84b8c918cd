"""`load_skills`: the skills in a file, a folder or an OpenAPI document."""

import inspect
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from skillkit.define.caller import as_names
from skillkit.define.collection import Skills, check_shared
from skillkit.define.definition import refuse_guards
from skillkit.define.documents import FilePath, naming, parse_file, read_text
from skillkit.define.http import mark_as_from_file
from skillkit.define.schema import resolve
from skillkit.define.skill import Skill, as_skill, skill
from skillkit.errors import DefinitionError
from skillkit.record import Json, new_id
from skillkit.sources import openapi
from skillkit.sources.agent_skills import add_guides, is_guide
from skillkit.sources.mcp_tools import load_servers

GROUPS = ("skills", "tools", "functions", "functionDeclarations", "function_declarations")
SOURCE_OPTIONS = {*openapi.OPTIONS, "trust_hints", "scripts"}


def load_skills(
    path: FilePath, text: str | None = None, *, only: Collection[str] = (), **options: Any
) -> Skills:
    """Load skills. A part that can't be used is logged, and listed in the result's `skipped`.

    Args:
        path: A Python file, definitions in JSON or YAML, an `mcpServers` file, a folder of Agent
            Skills, or an OpenAPI document, which may be a URL.
        text: Stands in for the file's content.
        only: The names, tags or paths to load, which may have `*`. By default, everything.
        options: Those of `@skill`, for every skill. Also `base_url`, `headers` and `credentials`
            for OpenAPI, `trust_hints` for MCP, and `scripts` for Agent Skills.
    """
    check_shared({k: v for k, v in options.items() if k not in SOURCE_OPTIONS})
    skills, is_url = Skills(as_names(only)), re.match("https?://", str(path))
    source = re.sub(r"(?<=//)[^/]*@|\?.*", "", str(path))  # without a password or a key
    with naming(source if is_url else Path(path).expanduser()):
        try:
            if is_url:  # only OpenAPI: the other kinds of file can run code or read secrets
                openapi.add_operations(skills, str(path), _for_source(options, *openapi.OPTIONS))
            else:
                _add_file(skills, Path(path).expanduser(), text, options)
            _check(skills)
        except BaseException:
            skills.close()
            raise
    skills.log_skipped()
    return skills


def _check(skills: Skills) -> None:
    if unmatched := skills.unmatched - skills.skipped.keys():
        raise DefinitionError(f"nothing in it matches only={min(unmatched)!r}")
    if not skills:
        raise DefinitionError(skills.why_empty())
    names: set[str] = set()
    for each in skills:
        if each.name in names:  # we can't know which is meant, and only one may have the guard
            raise DefinitionError(f"two skills are named {each.name!r}")
        names.add(each.name)


def _add_file(skills: Skills, path: Path, text: str | None, options: Json) -> None:
    if path.is_dir() or is_guide(path.name):
        return add_guides(skills, path, **_for_source(options, "scripts"))
    if path.suffix.lower() == ".py":
        options = _for_source(options)
        with running(path, read_text(path) if text is None else text) as names:
            found = skills_in(names)
        for each in found:
            if skills.wants(each.name, each.domain):
                skills.append(skill(each, **options) if options else each)
        return None
    data = parse_file(path, text)
    if openapi.is_document(data):
        return openapi.add_operations(skills, data, _for_source(options, *openapi.OPTIONS))
    if (servers := _servers_in(data)) is not None:
        options = _for_source(options, "trust_hints")
        return load_servers(skills, servers, path.resolve().parent, options)
    return _add_definitions(skills, data, _for_source(options))


def _for_source(options: Json, *own: str) -> Json:
    """A copy of the options, if none of them is meant for another kind of source."""
    if others := options.keys() & SOURCE_OPTIONS - {*own}:
        raise DefinitionError(f"{min(others)}= does not apply to this kind of file")
    return dict(options)


def _servers_in(data: Any) -> Json | None:
    """The servers of an MCP client's settings: Claude's, Cursor's, VS Code's and others."""
    found = (resolve(f"#/{place}", data) for place in ("mcpServers", "servers", "mcp/servers"))
    return next((servers for servers in found if isinstance(servers, dict)), None)


def _add_definitions(skills: Skills, data: Any, options: Json) -> None:
    for number, written in enumerate(_definitions_in(data), 1):
        inner = written.get("function") if isinstance(written, dict) else {}
        named = inner if isinstance(inner, dict) else written
        with skills.skipping(str(named.get("name") or named.get("skill_name") or f"item {number}")):
            made = Skill.from_dict(written, **options)
            mark_as_from_file(made.function)
            skills += [made] if skills.wants(made.name, made.domain) else []


def _definitions_in(data: Any) -> Iterator[Any]:
    """One definition, a list of them, or a list under "skills", "tools" or "functions"."""
    if not isinstance(data, list | dict):
        raise DefinitionError(f"expected a definition or a list of them, not {data!r:.60}")
    if isinstance(data, list):
        for each in data:
            yield from _definitions_in(each) if isinstance(each, list | dict) else [each]
    elif data.keys() & GROUPS and "parameters" not in data:
        # The file may be a whole request to a model. A guard up here would guard nothing.
        refuse_guards(
            {key: value for key, value in data.items() if key not in GROUPS}, "beside the list"
        )
        yield from _definitions_in([data[key] for key in GROUPS if key in data])
    else:
        yield data


@contextmanager
def running(path: Path, source: str) -> Iterator[Json]:
    """Run the file as a fresh module, so that skills loaded from it before keep working.

    Gives the module's names. Make skills of them inside the block, where their types can be found.
    """
    module = ModuleType(f"skills_{new_id()}")
    module.__file__ = filename = str(path.resolve())
    folder = str(path.resolve().parent)
    sys.modules[module.__name__] = module  # dataclasses and pydantic look for it there
    sys.path.insert(0, folder)
    try:
        exec(compile(source.removeprefix("\ufeff"), filename, "exec"), vars(module))
        yield vars(module)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == filename]
        raise DefinitionError(f"{''.join(lines[-1:])}{type(error).__name__}: {error}") from error
    finally:
        del sys.modules[module.__name__]
        sys.path.remove(folder)
        if folder not in sys.path:  # last, for a skill that imports a neighbour when it is called
            sys.path.append(folder)


def skills_in(names: Json) -> list[Skill]:
    """A module's list named `skills`; or else its skills, its agent's, or its public functions."""
    found = names.get("skills")
    if not isinstance(found, list | tuple):
        public = {name: value for name, value in names.items() if not name.startswith("_")}
        found = [value for value in public.values() if isinstance(value, Skill)]
        found = found or getattr(names.get("agent"), "skills", None)
        found = found or [
            value
            for name, value in public.items()
            if inspect.isfunction(value) and value.__module__ == names["__name__"]
            if name != "main"
        ]
    return list(dict.fromkeys(map(as_skill, found)))
