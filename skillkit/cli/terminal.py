"""What `ask` and `chat` share: their options, showing a run as it goes, and asking for approval."""

import argparse
import getpass
import io
import sys
from bisect import bisect_right
from contextlib import suppress

from skillkit.agent import Agent
from skillkit.agent_file import load_agent
from skillkit.ask.modes import MODES
from skillkit.define.caller import Caller
from skillkit.errors import SkillkitError
from skillkit.record import Call, Event
from skillkit.redact import Redactor
from skillkit.views.formatting import clip, text_width, visible
from skillkit.views.timeline import INDENT, PREVIEW, call_steps

YES, NO = ("y", "yes"), ("", "n", "no")


def add_agent_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--skills", metavar="FILE", help="a file of skills, or with an agent (default: examples)")
    add("--model", metavar="NAME", help="default: SKILLKIT_MODEL, or else local")
    add("--mode", choices=list(MODES), help="default: native")
    add("--instructions", metavar="TEXT", help="the agent's instructions")


def add_caller_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--caller", metavar="ID", help="who you act as, for guarded skills (default: nobody)")
    add("--permission", action="append", metavar="NAME", help="grant the caller this")


def agent_from(args: argparse.Namespace) -> Agent:
    if args.skills:
        return load_agent(args.skills, args.model, args.mode, args.instructions)
    from skillkit.examples import EXAMPLES, zh

    skills = zh.EXAMPLES if getattr(args, "lang", "en") == "zh" else EXAMPLES
    return Agent(skills, args.model, args.mode or "native", args.instructions or "")


def caller_from(args: argparse.Namespace) -> Caller | None:
    is_given = args.caller or args.permission
    return Caller(args.caller or user_name(), args.permission or ()) if is_given else None


def user_name() -> str:
    with suppress(OSError, KeyError, ImportError):  # a container's user may have none
        return getpass.getuser()
    return "terminal"


def read_line() -> str | None:
    """The next line of standard input, or None at its end."""
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "strict":
        sys.stdin.reconfigure(errors="strict")
    try:
        line = sys.stdin.readline() if sys.stdin else ""
    except OSError:
        return None
    except UnicodeError:
        raise SkillkitError(f"The input is not {sys.stdin.encoding} text.") from None
    return line.removeprefix("\ufeff").strip() if line else None


def ask_approval(call: Call, redactor: Redactor) -> tuple[bool, str] | None:
    """Whether to run the call, and the reason for a no. None if there is nobody to say."""
    is_person = sys.stdin and sys.stdin.isatty()
    if is_person and sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)  # a y that was typed earlier is no answer
    sys.stdout.flush()
    whole = next(call_steps(call, redactor)).text  # never cut: all of it is being approved
    question = f"{line('Approve', whole)}\n{line('', 'Run it? [y/N, or say why not] ')}"
    print(question, end="", file=sys.stderr, flush=True)
    said = read_line()
    if said is None or not is_person:
        print(visible(said or ""), file=sys.stderr)
    if said is None:
        return None
    return said.lower() in YES, "" if said.lower() in (*YES, *NO) else said


def line(label: str, text: str) -> str:
    """Later lines are indented, so that no result or reply can pretend to be another step."""
    return label + " " * (INDENT - text_width(label)) + _indented(text)


def _indented(text: str) -> str:
    return visible(text).replace("\n", "\n" + " " * INDENT)


class StreamRedactor(Redactor):
    def settled(self, text: str) -> int:
        """How much of a growing text can be shown. The rest may be the start of a secret."""
        values, end = sorted(self._values), len(text)
        for at in range(end):
            after = bisect_right(values, text[at:])
            if after < len(values) and values[after].startswith(text[at:]):
                return at
        return end


class Screen:
    """Prints one conversation's events as they come, without the secrets that its calls held."""

    def __init__(self, agent: Agent) -> None:
        self.redactor = StreamRedactor(name for each in agent.skills for name in each.sensitive)
        self._held, self._is_in_text = "", False
        self._last_call: Call | None = None

    def show(self, event: Event) -> None:
        if event.call is None:
            self._held += event.text
            self._write_text(self.redactor.settled(self._held))
            return
        event.call.add_secrets_to(self.redactor)
        asked, *outcome = call_steps(event.call, self.redactor)
        # With several calls in a reply, each is shown again above its own outcome.
        steps = [asked] if event.call is not self._last_call else []
        for step in steps + (outcome if event.kind == "result" else []):
            self.say(step.label, clip(step.text, PREVIEW))
        self._last_call = event.call

    def say(self, label: str, text: str) -> None:
        self.end_text()
        print(line(label, text), flush=True)

    def end_text(self) -> None:
        self._write_text(len(self._held))
        if self._is_in_text:
            print(flush=True)
        self._is_in_text = False

    def _write_text(self, length: int) -> None:
        text, self._held = self.redactor.text(self._held[:length]), self._held[length:]
        if text:
            print(_indented(text) if self._is_in_text else line("Model", text), end="", flush=True)
            self._is_in_text, self._last_call = True, None
