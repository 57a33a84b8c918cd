"""The package's shape: a small public namespace, and imports that point one way."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import skillkit

PACKAGE = Path(skillkit.__file__).parent
CORE = ["errors", "serialize", "redact", "record", "env", "atomic", "legacy", "providers"]
CORE += ["event_loops", "workers", "download"]
CORE += ["define", "choose", "read", "recording", "ask", "respond", "store", "state"]
CORE += ["sqlite_store", "check", "execute", "output", "loop", "agent"]
# The doors out of the core, opened only on demand.
DOORS = {("ask", "local"), ("define", "sources")}


def one():
    return 1


def imports():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "skillkit":
                for alias in node.names:
                    yield part, f"{node.module}.{alias.name}".split(".")[1]


def test_the_core_imports_only_earlier_steps():
    backwards = {
        (part, used)
        for part, used in imports()
        if part in CORE and used not in CORE[: CORE.index(part) + 1]
    }
    assert backwards <= DOORS


def test_every_public_name_is_listed_and_loads():
    listed = [name for names in skillkit._HOMES.values() for name in names]
    assert sorted([*listed, "execute"]) == skillkit.__all__
    assert [getattr(skillkit, name).__name__ for name in listed] == listed
    assert skillkit.execute([one], skillkit.Call("one")).result == 1


def test_importing_loads_nothing_heavy():
    code = "import sys; from skillkit import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openai", "ipywidgets", "numpy", "jsonschema"} & set(loaded)


def test_no_imports_form_a_circle():
    def module(path):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        return ".".join(parts).removesuffix(".__init__")

    files = {module(path): path for path in PACKAGE.rglob("*.py")}
    needs = {name: set() for name in files}
    for name, path in files.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module in files:
                wanted = (f"{node.module}.{alias.name}" for alias in node.names)
                needs[name] |= {each if each in files else node.module for each in wanted}
    assert len(list(TopologicalSorter(needs).static_order())) == len(files)


def test_an_agent_loads_nothing_for_features_that_it_does_not_use():
    code = "import sys; from skillkit import Agent, Model, skill; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    unused = {"asyncio", "sqlite3", "yaml", "skillkit.choose.router", "skillkit.read.stream"}
    unused |= {"skillkit.choose.offer", "skillkit.read.text", "skillkit.define.definition"}
    assert not unused & set(loaded)


def test_the_model_knows_nothing_of_recordings():
    assert "recording" not in (PACKAGE / "ask/model.py").read_text(encoding="utf-8")
