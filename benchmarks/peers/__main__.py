"""Install each contender apart, run them in turn against one server, and print a table."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from statistics import median

import psutil

from benchmarks.peers.contenders import CONTENDERS

ROOT = Path(__file__).parents[2]
# name: (skills, rounds with a call, runs at once, repeats in one sample)
SCENARIOS = {
    "1 skill": (1, 1, 1, 20),
    "8 skills": (8, 1, 1, 20),
    "50 skills": (50, 1, 1, 10),
    "500 skills": (500, 1, 1, 3),
    "20 rounds": (1, 20, 1, 2),
    "200 runs at once": (1, 1, 200, 1),
}
SKILL = '''
def stock_{0}(product_id: str, limit: int = 5) -> str:
    """Count the units of a product in warehouse {0}.

    Args:
        product_id: The product's code.
        limit: The most rows to count.
    """
    EXECUTED.append(product_id)
    return "12"
'''
START_UP = """
import time
started = time.process_time()
{imports}
{skill}
define(stock_0)
print((time.process_time() - started) * 1000)
"""
NO_TELEMETRY = {
    "LANGSMITH_TRACING": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
}


def install(folder: Path, name: str) -> Path:
    """The interpreter of an environment that holds this contender and nothing else."""
    python = folder / name / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if name == "skillkit" or not python.exists():
        venv.create(folder / name)
        pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet"]
        subprocess.run([*pip, *CONTENDERS[name][1]], cwd=ROOT, check=True)
    return python


def start(python: Path | str, folder: Path, *arguments: str) -> subprocess.Popen:
    env = os.environ | NO_TELEMETRY | {"PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT)))}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([python, *arguments], cwd=folder, env=env, **pipes)


def measure(worker: subprocess.Popen, scenario: tuple) -> float:
    print(json.dumps(scenario), file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def start_up(python: Path, folder: Path, name: str) -> float:
    code = START_UP.format(imports=CONTENDERS[name][2], skill="EXECUTED = []" + SKILL.format(0))
    (folder / "start_up.py").write_text(code, encoding="utf-8")
    return float(start(python, folder, "start_up.py").communicate()[0])


def interleaved(names, samples: int, sample) -> dict[str, float]:
    """Medians, with the contenders taking turns. The first turn only warms up."""
    turns = [{name: sample(name) for name in names} for _ in range(samples + 1)][1:]
    return {name: median(turn[name] for turn in turns) for name in names}


def show(label: str, figures: dict[str, float]) -> None:
    peers = [value for name, value in figures.items() if name not in ("floor", "skillkit")]
    cells = [f"{figures[name]:,.1f}" if name in figures else "" for name in CONTENDERS]
    print(
        "|",
        " | ".join([label, *cells, f"{min(peers) / figures['skillkit']:.1f}×"]),
        "|",
        flush=True,
    )


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keep the environments here, for next time")
    parser.add_argument("--samples", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        compare((args.folder or Path(temporary)).absolute(), args.samples)


def compare(folder: Path, samples: int) -> None:
    pythons = {name: install(folder, name) for name in CONTENDERS}
    skills = "EXECUTED = []\n" + "".join(map(SKILL.format, range(500)))
    (folder / "generated_skills.py").write_text(skills, encoding="utf-8")
    server = start(sys.executable, folder, "-m", "benchmarks.peers.server")
    url = server.stdout.readline().strip()
    workers = {
        name: start(python, folder, "-m", "benchmarks.peers.worker", name, url)
        for name, python in pythons.items()
    }
    try:
        print("| CPU ms |", " | ".join(CONTENDERS), "| against the best peer |")
        print("| --- " * (len(CONTENDERS) + 2) + "|")
        memory = {}
        for label, scenario in SCENARIOS.items():
            show(label, interleaved(workers, samples, lambda n, s=scenario: measure(workers[n], s)))
            memory = memory or {
                name: psutil.Process(worker.pid).memory_info().rss / 1e6
                for name, worker in workers.items()
            }
    finally:
        for process in (*workers.values(), server):
            process.terminate()
            process.wait()
    libraries = [name for name in CONTENDERS if name != "floor"]
    starts = interleaved(libraries, samples, lambda name: start_up(pythons[name], folder, name))
    show("import, then define a skill", starts)
    show("resident MB, 1 skill", memory)
    show("installed MB", {name: megabytes(folder / name / "lib") for name in CONTENDERS})


if __name__ == "__main__":
    main()
