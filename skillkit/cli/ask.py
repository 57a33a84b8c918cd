"""`skillkit ask`: one question, with every step shown."""

import argparse
import json
import sys
from contextlib import nullcontext, redirect_stdout

from skillkit.choose.words import script
from skillkit.cli import terminal
from skillkit.errors import SkillkitError
from skillkit.record import Call, Json, Run
from skillkit.recording import replay
from skillkit.views.timeline import as_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question")
    terminal.add_agent_options(parser)
    terminal.add_caller_options(parser)
    parser.add_argument("--json", action="store_true", help="print the run as one JSON object")


def main(args: argparse.Namespace) -> int:
    try:
        with redirect_stdout(sys.stderr) if args.json else nullcontext():  # a skill may print
            run = _answer(args)
    except (SkillkitError, KeyboardInterrupt) as error:
        partial = getattr(error, "run", None)
        if args.json:
            print(_as_json(partial or Run(args.question, [], status="failed"), str(error) or None))
        elif partial and partial.calls:
            print(as_text(partial))  # show what was already executed
        raise
    print(_as_json(run) if args.json else as_text(run))
    return 0 if run.status == "answered" else 1


def _answer(args: argparse.Namespace) -> Run:
    if not args.skills:
        from skillkit.course import NOTEBOOKS

        args.lang = "zh" if script(args.question) == "CJK" else "en"
        edition = NOTEBOOKS / "zh" if args.lang == "zh" else NOTEBOOKS
        replay(edition / "recordings" / "01_first_call.json")  # lesson 1's need no download
    agent = terminal.agent_from(args)
    run = agent.run(args.question, caller=terminal.caller_from(args))
    while run.status == "paused":
        call = run.pending[0]
        try:
            decision = terminal.ask_approval(call, run.redactor())
        except (SkillkitError, KeyboardInterrupt) as error:
            error.run = run  # type: ignore[union-attr]
            raise
        if decision is None:
            break
        agent.resume(run, decision[0], call=call.id, by=terminal.user_name(), reason=decision[1])
    return run


def _as_json(run: Run, error: str | None = None) -> str:
    redactor = run.redactor()

    def described(call: Call) -> Json:
        fields = ("id", "name", "arguments", "result", "error", "check")
        return {name: redactor.value(getattr(call, name)) for name in fields}

    record = {
        "id": run.id,
        "status": run.status,
        "answer": redactor.text(run.answer),
        "calls": [described(call) for call in run.calls],
        "pending": [call.id for call in run.pending],
        "notes": redactor.data(run.notes),
        "model": run.model,
        "error": error,
    }
    return json.dumps(record)  # ASCII, so that it is the same in any console's encoding
