"""`skillkit serve`: one copy of the built-in model for a whole class."""

import argparse
import secrets

from skillkit import local
from skillkit.env import is_loopback, setting
from skillkit.errors import DefinitionError
from skillkit.local.generate import load
from skillkit.local.server import Server

SHORTEST_KEY = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="NAME", default="local", help="such as local:smollm2")
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    parser.add_argument("--port", type=int, default=8765, help="0 picks a free one (8765)")
    parser.epilog = "The key is SKILLKIT_SERVE_KEY, or else a new one at each start."


def main(args: argparse.Namespace) -> int:
    key = setting("SKILLKIT_SERVE_KEY") or secrets.token_hex(16)
    if len(key) < SHORTEST_KEY or not key.isascii():
        raise DefinitionError(f"SKILLKIT_SERVE_KEY needs {SHORTEST_KEY} ASCII characters or more.")
    try:
        server = Server(args.model, key, args.host, args.port)
    except (OSError, OverflowError) as error:
        raise DefinitionError(f"Can't listen on {args.host} port {args.port}: {error}") from None
    with server:
        load(local.setup(args.model))
        print("Put these lines in .env on each machine that is to use this model:\n")
        print(f"SKILLKIT_MODEL=classroom\nSKILLKIT_BASE_URL={server.url}\nSKILLKIT_API_KEY={key}")
        print("SKILLKIT_RECORDINGS=first\n")  # so that only new questions reach this server
        if not is_loopback(server.url) or args.host in ("0.0.0.0", "::"):
            print("Use this machine's own address in the URL. The traffic is not encrypted.")
        print("Serving. Ctrl-C stops it.", flush=True)
        server.serve_forever()
    return 0
