"""`skillkit mcp`: serve skills to an MCP client, over stdin and stdout."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from skillkit.define.caller import Caller
from skillkit.define.files import load_skills
from skillkit.errors import DefinitionError
from skillkit.record import Json
from skillkit.registry import Registry
from skillkit.sources.agent_skills import find_guides
from skillkit.sources.mcp_client import require_mcp


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="anything that --skills takes, or a registry's folder")
    add("--base-url", metavar="URL", help="of an OpenAPI document's service")
    add("--caller", metavar="ID", help="who the client acts as (default: nobody)")
    add("--permission", action="append", default=[], metavar="NAME", help="grant the caller this")


def main(args: argparse.Namespace) -> int:
    require_mcp()
    from skillkit.registry.mcp_server import make_server, serve, why_not_served

    path = Path(args.file)
    with _output_to_stderr():
        is_registry = path.is_dir() and not any(find_guides(path))
        options: Json = {"base_url": args.base_url} if args.base_url else {}
        skills = Registry(path) if is_registry else load_skills(args.file, **options)
    caller = (
        Caller(args.caller or "mcp", args.permission) if args.caller or args.permission else None
    )
    for skill in skills:
        if why := why_not_served(skill, caller):
            print(f"skillkit: {skill.name} is not served, since {why}.", file=sys.stderr)
    if all(why_not_served(skill, caller) for skill in skills):
        raise DefinitionError(f"{path} has no skill that can be served.")
    serve(make_server(skills, caller, path.resolve().stem))
    return 0


@contextmanager
def _output_to_stderr() -> Iterator[None]:
    """Stdout is the client's. Keep off it what a file, or a program that it starts, prints."""
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)
