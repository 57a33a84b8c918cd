"""`skillkit ask`: one question, with every step shown."""

import argparse
import sys

from skillkit.agent import Agent
from skillkit.ask.modes import MODES
from skillkit.define.files import load_skills
from skillkit.errors import ModelError
from skillkit.record import Run
from skillkit.recording import replay
from skillkit.views.timeline import as_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question")
    parser.add_argument(
        "--skills", metavar="FILE", help="a Python or definition file (default: the examples)"
    )
    parser.add_argument("--model", metavar="NAME", help="default: SKILLKIT_MODEL, or else local")
    parser.add_argument("--mode", choices=list(MODES), default="native")


def main(args: argparse.Namespace) -> int:
    if args.skills:
        skills = list(load_skills(args.skills))
    else:
        from skillkit.course import NOTEBOOKS
        from skillkit.examples import EXAMPLES

        replay(NOTEBOOKS / "recordings" / "01_first_call.json")  # lesson 1's need no download
        skills = list(EXAMPLES)
    agent = Agent(skills, args.model, args.mode)
    try:
        run = agent.run(args.question)
        while run.status == "paused" and sys.stdin.isatty():
            agent.resume(run, approve=_approved(run), call=run.pending[0].id)
    except (ModelError, KeyboardInterrupt) as error:
        if (partial := getattr(error, "run", None)) and partial.calls:
            print(as_text(partial))  # show what was already executed
        raise
    print(as_text(run))
    return 0 if run.status == "answered" else 1


def _approved(run: Run) -> bool:
    call = run.pending[0]
    return input(f"Run {call.name} with {call.arguments!r}? [y/N] ").strip().lower() in ("y", "yes")
