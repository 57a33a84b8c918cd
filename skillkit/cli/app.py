"""`skillkit app`: the chat as a web page for colleagues, behind a token."""

import argparse
import re
import secrets
import socket
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from skillkit import local
from skillkit.agent import Agent
from skillkit.cli import terminal
from skillkit.env import setting
from skillkit.errors import DefinitionError
from skillkit.local.server import share_with_children
from skillkit.views.language import LANGUAGES, tr, use

TOKEN = "SKILLKIT_APP_TOKEN"


def configure(parser: argparse.ArgumentParser) -> None:
    terminal.add_agent_options(parser)
    terminal.add_caller_options(parser)
    parser.add_argument("--title", metavar="TEXT", help="the page's heading")
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="the page's language")
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    parser.add_argument("--port", type=int, default=8866, help="0 picks a free one (8866)")
    parser.add_argument("--visitors", type=int, default=20, metavar="N", help="at once (20)")
    parser.epilog = f"The token is {TOKEN}, or else a new one at each start."


def main(args: argparse.Namespace) -> int:
    try:
        from tornado.netutil import bind_sockets

        from skillkit.widgets.chat.hosting import serve
    except ImportError:
        raise DefinitionError(
            'The page needs Voilà. In the project\'s folder: pip install ".[course]"'
        ) from None
    token = setting(TOKEN) or secrets.token_hex(16)
    if not re.fullmatch(r"[A-Za-z0-9_-]{12,}", token):
        raise DefinitionError(f"{TOKEN} needs 12 or more letters, digits, - or _.")
    if args.visitors < 1 or not 0 <= args.port < 2**16:
        raise DefinitionError("--visitors is 1 or more, and --port is 0 to 65535.")
    _prepare(terminal.agent_from(args))
    try:
        sockets = bind_sockets(args.port, args.host or "127.0.0.1")
    except OSError as error:
        why = f"{error.strerror}. Choose another --port or --host."
        raise DefinitionError(f"Can't listen on {args.host} port {args.port}: {why}") from None
    share_with_children()  # or each visitor's kernel would load gigabytes of its own
    use(args.lang)
    args.title = args.title or tr("Assistant")
    options = {name: value for name, value in vars(args).items() if name != "main"}
    code = f"from {__name__} import visit\nvisit({str(Path.cwd())!a}, **{options!a})"
    address, port, *_ = sockets[0].getsockname()
    _announce(address, port, token)
    with TemporaryDirectory(prefix="skillkit-app-") as folder:
        page = {"language": args.lang, "title": args.title}
        serve(code, Path(folder), sockets, token, page, args.visitors)
    return 0


def visit(folder: str, **options: Any) -> object:
    """One visitor's chat. It is the only cell that their kernel runs."""
    from skillkit.widgets.chat.page import open_page

    args = argparse.Namespace(**options)
    load = partial(terminal.agent_from, args)
    return open_page(folder, args.lang, args.title, load, terminal.caller_from(args))


def _prepare(agent: Agent) -> None:
    """Do here, where the owner is looking, what a visitor's page must not do or can't explain."""
    endpoint = agent.model.endpoint
    if endpoint.built_in:
        local.setup(endpoint.name)
    elif endpoint.hosted and not endpoint.key:
        variable = endpoint.provider.keys[0]
        raise DefinitionError(f"{endpoint.label} needs a key. Put {variable}=... in .env.")


def _announce(address: str, port: int, token: str) -> None:
    host = socket.gethostname() if address in ("0.0.0.0", "::") else address
    print(f"http://{f'[{host}]' if ':' in host else host}:{port}/?token={token}\n")
    if address.startswith("127.") or address == "::1":
        print("Only this machine can open it. For others, add --host 0.0.0.0.")
    else:
        print("Whoever has this link can use the skills. The traffic is not encrypted.")
    print("Ctrl-C stops it.", flush=True)
