"""`skillkit eval`: score a model on a file of cases, or compare two set-ups."""

import argparse
from contextlib import suppress
from pathlib import Path

from skillkit.agent import Agent
from skillkit.agent_file import load_agent
from skillkit.ask.modes import MODES
from skillkit.define.caller import Caller
from skillkit.errors import DefinitionError, ModelError, SkillkitError
from skillkit.evaluation import EXAMPLE_CASES, compare, evaluate, export_finetuning, load_cases
from skillkit.examples import EXAMPLES


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("cases", nargs="?", help="a .jsonl, .yaml or .csv file (default: the example cases)")
    add("--skills", action="append", metavar="FILE", help="skills or an Agent (default: examples)")
    add("--model", action="append", metavar="NAME", help="default: SKILLKIT_MODEL, or else local")
    add("--mode", action="append", choices=list(MODES), help="default: native")
    add("--instructions", metavar="TEXT", help="the agent's instructions")
    add("--min", type=_share, metavar="SHARE", help="fail if fewer cases pass, such as 0.9")
    add("--execute", action="store_true", help="really run the skills, writes included")
    add("--workers", type=int, default=1, metavar="N", help="ask N cases at once (default: 1)")
    add("--progress", metavar="FILE", help="keep every reply here, also after a complete run")
    add("--export", metavar="FILE", help="append the exact matches here, as fine-tuning JSONL")
    parser.epilog = "Give --skills, --model or --mode twice to compare the first with the second."


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"give a share from 0 to 1, such as 0.9, and not {text!r}")


def main(args: argparse.Namespace) -> int:
    cases = load_cases(args.cases or EXAMPLE_CASES)
    choices = [args.skills or [None], args.model or [None], args.mode or [None]]
    sides = max(map(len, choices))
    if sides > 2:
        raise DefinitionError("Two set-ups can be compared: give an option twice at most.")
    setups = [[given[side % len(given)] for given in choices] for side in range(sides)]
    agents = [
        load_agent(file, model, mode, args.instructions)
        if file
        else Agent(EXAMPLES, model, mode or "native", args.instructions or "")
        for file, model, mode in setups
    ]
    progress = Path(args.progress or f"{Path(args.cases or 'examples').name}.progress.jsonl")
    reports = []
    for agent, (file, _, _) in zip(agents, setups, strict=True):
        # Whoever runs the command has the skills' code, so every skill may be offered.
        caller = Caller("eval", [skill.permission for skill in agent.skills if skill.permission])
        report = evaluate(
            agent,
            cases,
            progress=progress,
            caller=caller,
            execute=args.execute,
            workers=args.workers,
        )
        report.name += f", {file}" if len(choices[0]) > 1 else ""
        print(report, end="\n\n")
        reports.append(report)
    if sides == 2:
        print(compare(*reports))
    if missing := sum(len(report.unscored) for report in reports):
        raise ModelError(f"Cases with no reply: {missing}. Run the same command again to resume.")
    if args.export:
        print(f"Added {export_finetuning(reports[-1], args.export)} examples to {args.export}.")
    if not args.progress:
        progress.unlink()
    passed, count = len(report.scored) - len(report.failures), len(report.scored)
    if args.min is not None and passed / count < args.min:
        raise SkillkitError(f"{passed} of {count} cases passed, which is below --min {args.min:g}.")
    return 0
