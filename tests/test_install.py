"""Install from a wheel and a git URL into a clean environment, and use it as a user would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from skillkit.testing import calls

pytestmark = pytest.mark.install
ROOT = Path(__file__).parent.parent
NOT_UTF8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


class Installed:
    def __init__(self, source, folder):
        self.source, self.folder = source, folder
        self.scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        ours = ("SKILLKIT_", "PYTEST_", "PYTHONPATH")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}

    def start(self, program, *arguments, **env):
        return subprocess.Popen(
            [self.scripts / program, *arguments],
            cwd=self.folder,
            env=self.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def run(self, *command, **env):
        with self.start(*command, **env) as process:
            output = process.communicate(timeout=600)[0]
        assert process.returncode == 0, output[-5000:]
        return output

    def open_lab(self, *options):
        """Start the lab, and return the page that its front door leads to."""
        with self.start("skillkit", "lab", "--no-browser", *options, **NOT_UTF8) as lab:
            try:
                pattern = r"(http://127\.0\.0\.1:\d+)/\S*(\?token=\w+)"
                found = next(m for line in lab.stdout if (m := re.search(pattern, line)))
                with httpx2.Client(trust_env=False, timeout=60) as client:
                    return client.get(found[1] + "/" + found[2]).headers["location"]
            finally:
                lab.terminate()


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    url = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        uv("build", "--wheel", "--out-dir", folder / "dist", ROOT)
        url = next(folder.glob("dist/*.whl")).as_uri()
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--compile-bytecode", "-p", folder / "venv", f"skillkit[course] @ {url}")
    return Installed(request.param, folder)


def test_lab_copies_a_course_that_passes_and_keeps_edits(installed):
    course = installed.folder / "skillkit-course"
    assert "/lab/tree/01_first_call.ipynb" in installed.open_lab()
    assert len(list(course.glob("*.ipynb"))) == len(list(ROOT.glob("notebooks/*.ipynb")))
    # The two installs hold the same files, so each checks one edition.
    edition = (
        ["--ignore", course / "zh", course] if installed.source == "wheel" else [course / "zh"]
    )
    assert " passed" in installed.run("pytest", "--nbval", *edition, **NOT_UTF8)

    (course / "01_first_call.ipynb").write_bytes(b"my work")
    assert "/lab/tree/zh/01_first_call.ipynb" in installed.open_lab("--lang", "zh")
    assert (course / "01_first_call.ipynb").read_bytes() == b"my work"


def test_ask(installed, server):
    recorded = installed.run("skillkit", "ask", "How many units of A0045 are left?")
    assert re.search(r"Result +37", recorded)
    assert "recorded" in recorded

    mine = 'def greet(name: str):\n    """问好。"""\n    return f"你好 {name}"\n'
    (installed.folder / "mine.py").write_text(mine, encoding="utf-8")
    replies = iter([calls(("greet", {"name": "all"})), "Said."])
    server.reply = lambda request: next(replies)
    settings = {"SKILLKIT_MODEL": "scripted", "SKILLKIT_BASE_URL": server.url, **NOT_UTF8}
    assert "Said." in installed.run("skillkit", "ask", "Hi", "--skills", "mine.py", **settings)
    assert server.requests[1]["messages"][-1]["content"] == "你好 all"
