"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from skillkit.cli import COMMANDS, make_parser

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"(<!-- not run: .+ -->\n)?```python\n((?s:.*?))```")


def examples(page):
    return [code for skip, code in EXAMPLE.findall(page.read_text(encoding="utf-8")) if not skip]


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, server):
    monkeypatch.setenv("SKILLKIT_MODEL", "scripted")
    monkeypatch.setenv("SKILLKIT_BASE_URL", server.url)
    (tmp_path / "page.py").write_text("\n".join(examples(page)), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "page.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_has_each_commands_options(command, capsys):
    with pytest.raises(SystemExit):
        make_parser([command]).parse_args([command, "--help"])
    options = set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.MULTILINE))
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"^\| `skillkit {command}\b.*", manual, re.MULTILINE)
    assert set(re.findall(r"--[a-z][\w-]*", row)) == options
