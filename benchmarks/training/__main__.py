"""Train on a skill set with the defaults, and ask its fresh questions.

python -m benchmarks.training hotel --folder tuned

It resumes after an interruption, but only a run from an empty folder gives the time to the file.
"""

import argparse
import resource
import sys
import time
from pathlib import Path
from statistics import mean, median

from skillkit import Agent, load_skills
from skillkit.choose.words import HAN
from skillkit.evaluation import Report, evaluate
from skillkit.examples import hotel
from skillkit.training import train

FILES = [Path(hotel.__file__), *Path(__file__).with_name("sets").glob("*.py")]
SETS = {file.stem: file for file in FILES}  # each has its cases beside it


def row(report: Report) -> str:
    """The times are those of the questions that need a call. The first loads the model."""
    chinese = [each.exact for each in report.outcomes if HAN.search(each.case.question)]
    english = [each.exact for each in report.outcomes if not HAN.search(each.case.question)]
    seconds = [each.attempt.seconds for each in report.scored[1:] if each.case.calls]
    cells = [f"{sum(right)}/{len(right)}" for right in (english + chinese, english, chinese)]
    return f"| {report.name} | {' | '.join(cells)} | {median(seconds):.2f} | {mean(seconds):.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=sorted(SETS))
    parser.add_argument("--folder", type=Path, required=True)
    args = parser.parse_args()
    skills, out = load_skills(SETS[args.name]), args.folder / f"{args.name}.gguf"
    examples, fresh = (
        SETS[args.name].with_suffix(f".{kind}.tsv") for kind in ("examples", "fresh")
    )

    is_resumed, started = out.with_suffix(".training").exists(), time.time()
    result = train(skills, examples, out, model="local", test=fresh)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    minutes = (out.stat().st_mtime - started) / 60
    print(result, end="\n\n")
    print(f"{minutes:.1f} minutes to the file{' (resumed)' * is_resumed}, {peak / 1e9:.1f} GB\n")
    print("| model | exact | English | Chinese | median s | mean s |\n" + "| --- " * 6 + "|")
    print(*map(row, result.reports.values()), sep="\n", flush=True)
    print(row(evaluate(Agent(skills, f"local:{out}"), fresh, name="tuned, with its partner")))


if __name__ == "__main__":
    main()
