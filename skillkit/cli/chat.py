"""`skillkit chat`: a conversation in the terminal, which is saved so that it can be reopened."""

import argparse
import json
import sys
import threading
import time
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from filelock import FileLock, Timeout

from skillkit.agent import Stream
from skillkit.ask.prompts import INTERRUPTED
from skillkit.atomic import write_atomically
from skillkit.cli import terminal
from skillkit.errors import DefinitionError, SkillkitError
from skillkit.loop import HOW_TO_GO_ON
from skillkit.record import Json, Run, new_id, text_of
from skillkit.redact import HIDDEN, Redactor
from skillkit.respond.context import size
from skillkit.respond.history import conversation
from skillkit.serialize import to_json
from skillkit.views.formatting import clip, visible
from skillkit.views.timeline import PREVIEW

FORMAT = 1
OPTIONS = ("skills", "model", "mode", "instructions", "caller", "permission")
SHOWN_AGAIN = 6  # messages, when a conversation is reopened
REMEMBERED = 4000  # tokens of history for the built-in model: half of its window
HELP = "/new starts again. Ctrl+C stops a turn. Ctrl+D or /exit leaves."


def configure(parser: argparse.ArgumentParser) -> None:
    terminal.add_agent_options(parser)
    terminal.add_caller_options(parser)
    add = parser.add_argument
    reopen = "reopen a saved conversation (default: the latest)"
    add("--continue", dest="reopen", nargs="?", const="", metavar="ID", help=reopen)
    add("--list", action="store_true", help="list the saved conversations")
    add("--no-save", action="store_true", help="keep nothing on the disk")


def main(args: argparse.Namespace) -> int:
    if args.list:
        _list_saved()
        return 0
    if args.skills and Path(args.skills).exists():  # so that it can be reopened from any folder
        args.skills = str(Path(args.skills).resolve())
    saved = Saved() if args.reopen is None else Saved(_find_saved(args.reopen, args.skills))
    try:
        for name in OPTIONS:
            if getattr(args, name) is None:
                setattr(args, name, saved.options.get(name))
        return Chat(args, saved).talk()
    finally:
        saved.close()


class Chat:
    def __init__(self, args: argparse.Namespace, saved: Saved) -> None:
        self.args, self.saved, self.history = args, saved, list(saved.messages)
        self.agent, self.caller = terminal.agent_from(args), terminal.caller_from(args)
        self.forgotten = 0  # how many of the history's messages the model no longer gets
        self.screen = terminal.Screen(self.agent)

    def talk(self) -> int:
        """Until the input ends. A script gets 1 if a turn was not answered."""
        is_person, failed = sys.stdin.isatty(), False
        read = _line_editor(self.history) if is_person else terminal.read_line
        if is_person:
            print(visible(f"{self.agent!r} on {self.agent.model.label}\n{HELP}"))
        said = [m for m in self.history if m["role"] != "tool" and text_of(m)]
        for message in said[-SHOWN_AGAIN:]:
            label = "You" if message["role"] == "user" else "Model"
            self.screen.say(label, clip(text_of(message), PREVIEW))
        while (text := read()) not in (None, "/exit", "/quit"):
            if text == "/new":
                self.saved.start_again()
                self.history, self.forgotten = [], 0
                self.screen.say("Note", "This is a new conversation.")
            elif text == "/help":
                self.screen.say("Note", HELP)
            elif text:
                if not is_person:
                    self.screen.say("You", self.screen.redactor.text(text))
                failed |= not self.turn(text)
        if self.saved.path.exists():
            print(f"To go on: skillkit chat --continue {self.saved.path.stem}", file=sys.stderr)
        return int(failed and not is_person)

    def turn(self, text: str) -> bool:
        """One message, with any approvals that it needs. Returns whether it was answered."""
        run = None
        try:
            run = self.show(self.agent.stream(text, history=self.recent(), caller=self.caller))
            while run.status == "paused" and (resumed := self.decide(run)):
                self.show(resumed)
        except (SkillkitError, KeyboardInterrupt) as error:
            run = getattr(error, "run", None) or run
            if isinstance(error, SkillkitError):
                self.screen.say("Error", str(error).removesuffix(HOW_TO_GO_ON))
        if run:
            self.show_end(run)
            self.keep(run)
        return bool(run and run.status == "answered")

    def recent(self) -> list[Json]:
        """The history, or for the built-in model the latest turns, which fit its small window.

        Half of them go at once, because it has to read them all again whenever the start changes.
        """
        history, is_small = self.history, self.agent.model.endpoint.built_in
        if is_small and not self.agent.context and size(history[self.forgotten :]) > REMEMBERED:
            starts = [at for at, message in enumerate(history) if message["role"] == "user"]
            fitting = takewhile(lambda at: size(history[at:]) <= REMEMBERED // 2, starts[::-1])
            self.forgotten = min(fitting, default=len(history))
            self.screen.say("Note", "From here on, the model sees only the latest turns.")
        return history[self.forgotten :]

    def show(self, events: Stream) -> Run:
        try:
            while not isinstance(event := next(events), Run):
                self.screen.show(event)
        except KeyboardInterrupt as interrupt:
            events.throw(interrupt)  # if it came while we printed, the run has yet to hear of it
            raise
        finally:
            self.screen.end_text()
        return event

    def decide(self, run: Run) -> Stream | None:
        call, stop = run.pending[0], threading.Event()
        try:
            decision = terminal.ask_approval(call, self.screen.redactor)
        except KeyboardInterrupt:  # a no, or a stored run would still wait for a yes
            print()
            decision = False, ""
            stop.set()
        if decision is None:
            return None
        approve, reason = decision
        by = terminal.user_name()
        return self.agent.stream_resumed(
            run, approve, call=call.id, by=by, reason=reason, stop=stop
        )

    def show_end(self, run: Run) -> None:
        if run.status == "handed_over":
            self.screen.say("Answer", self.screen.redactor.text(run.answer))
        for note in run.notes:
            self.screen.say("Note", self.screen.redactor.text(note))
        for call in run.calls:
            call.add_secrets_to(self.screen.redactor)
            if call.unfinished:
                self.screen.say("Note", f"{call.name} may still be running.")
        if run.status in ("stopped", "paused"):
            why = "Stopped." if run.status == "stopped" else "Not run: nobody approved it."
            self.screen.say("Status", why)

    def keep(self, run: Run) -> None:
        """A request that is left open in the history might be carried out in the next turn."""
        if not run.answer and not run.calls:
            return
        ending = [] if run.answer else [{"role": "assistant", "content": INTERRUPTED}]
        self.history[self.forgotten :] = run.messages + ending
        if not self.args.no_save:
            options = {name: getattr(self.args, name) for name in OPTIONS}
            try:
                self.saved.save(self.history, options, self.screen.redactor)
            except OSError as error:
                self.screen.say("Note", f"This conversation could not be saved: {error}")


def _line_editor(history: list[Json]) -> Callable[[], str | None]:
    from prompt_toolkit import PromptSession  # it is slow to import, and a pipe has no use for it

    session: PromptSession[str] = PromptSession(terminal.line("You", ""))
    for message in history:
        if message["role"] == "user":
            session.history.append_string(text_of(message))

    def read() -> str | None:
        try:
            return session.prompt().strip()
        except KeyboardInterrupt:  # drops the line, as in a shell
            return ""
        except EOFError:
            return None

    return read


# Saved conversations: one JSON file each, in a folder that only its owner may open.


class Saved:
    """One conversation's file. It is locked while it is open, or two chats would overwrite it."""

    def __init__(self, path: Path | None = None) -> None:
        self._lock: FileLock | None = None
        self.start_again()
        if path:
            self.path = path
            self._take()
            self.options, self.messages = _read_saved(path)

    def start_again(self) -> None:
        self.close()
        self.path = _folder() / f"{new_id()[:8]}.json"
        self.options, self.messages = Json(), list[Json]()

    def save(self, history: list[Json], options: Json, redactor: Redactor) -> None:
        added = history[len(self.messages) :]
        to_save = [_to_save(message, redactor) for message in added]
        if HIDDEN in to_json(to_save):  # the user may have said that secret in an earlier turn
            self.messages = [_to_save(message, redactor) for message in self.messages]
        self.messages += to_save
        self._take()
        data = {"format": FORMAT, "options": options, "messages": self.messages}
        write_atomically(self.path, to_json(data))

    def close(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None

    def _take(self) -> None:
        if not self._lock:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(self.path.with_name(f".{self.path.stem}.lock"))
            try:
                lock.acquire(timeout=0)
            except Timeout:
                raise SkillkitError(f"{self.path.stem} is open in another terminal.") from None
            self._lock = lock


def _to_save(message: Json, redactor: Redactor) -> Json:
    """Its words and calls, without secrets, pictures or a server's reasoning."""
    kept: Json = {key: message[key] for key in ("role", "tool_call_id") if key in message}
    for call in message.get("tool_calls") or ():
        arguments = to_json(redactor.data(json.loads(call["function"]["arguments"])))
        function = call["function"] | {"arguments": arguments}
        kept.setdefault("tool_calls", []).append({"id": call["id"], "function": function})
    return kept | {"content": message.get("content") and redactor.text(text_of(message))}


def _folder() -> Path:
    return Path.home() / ".skillkit" / "chats"


def _newest_first() -> list[Path]:
    return sorted(_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)


def _read_saved(path: Path) -> tuple[Json, list[Json]]:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise ValueError("a newer skillkit wrote it")
        return dict(data["options"]), conversation(data["messages"], None)
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise DefinitionError(f"Can't read the conversation {path}: {error}") from None


def _find_saved(name: str, skills: str | None) -> Path:
    """The conversation with this id; or with none the latest, among those with these skills."""
    for path in _newest_first():
        if path.stem == name if name else skills in (None, _read_saved(path)[0].get("skills")):
            return path
    which = f" {name!r}" if name else f" with {skills}" if skills else ""
    raise DefinitionError(f"There is no saved conversation{which}. See skillkit chat --list.")


def _list_saved() -> None:
    for path in _newest_first():
        try:
            options, messages = _read_saved(path)
            start = " ".join(text_of(messages[0]).split())[:60]
            about = f"{Path(options.get('skills') or 'examples').name}  {start}"
        except DefinitionError as error:
            about = str(error)
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
        print(visible(f"{path.stem}  {when}  {about}"))
