"""The package's shape: a small public namespace, and imports that point one way."""

import ast
import subprocess
import sys
from pathlib import Path

import skillkit

PACKAGE = Path(skillkit.__file__).parent
CORE = ["errors", "record", "env", "atomic", "legacy", "providers", "define", "choose", "read"]
CORE += ["recording", "ask", "check", "respond", "execute", "loop", "agent"]
# The two doors out of the core, each opened only on demand.
DOORS = {("record", "views"), ("ask", "local")}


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
    assert backwards == DOORS


def test_every_public_name_is_listed_and_loads():
    assert sorted(name for names in skillkit._HOMES.values() for name in names) == skillkit.__all__
    assert [getattr(skillkit, name).__name__ for name in skillkit.__all__] == skillkit.__all__


def test_importing_loads_nothing_heavy():
    code = "import sys; from skillkit import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openai", "ipywidgets", "numpy", "jsonschema"} & set(loaded)
