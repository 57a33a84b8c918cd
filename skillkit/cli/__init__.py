"""The `skillkit` command. Each subcommand is a module, loaded only when it is used."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from skillkit.errors import SkillkitError
from skillkit.views.formatting import visible

COMMANDS = {
    "lab": "open the course in JupyterLab",
    "ask": "answer a question with skills, showing each step",
    "chat": "talk with a model that has skills",
    "app": "share a chat with your skills as a web page",
    "lint": "find weak or overlapping skill definitions",
    "eval": "measure how often a model makes the right call",
    "train": "teach a tiny model your own skills",
    "doctor": "show the settings in force and try the model",
    "setup": "get the built-in model, from the hub or from a file",
    "serve": "share the built-in model as an OpenAI-compatible endpoint",
    "record": "record a model's replies for notebooks",
    "translate": "generate the course's Chinese notebooks",
    "mcp": "serve skills over the Model Context Protocol",
}


def make_parser(wanted: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="skillkit")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in wanted:
            module = import_module(f"skillkit.cli.{name}")
            module.configure(command)
            command.set_defaults(main=module.main)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may not have Chinese
    args = make_parser(argv[:1]).parse_args(argv)
    try:
        return int(args.main(args))
    except SkillkitError as error:
        print(f"skillkit: {visible(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
