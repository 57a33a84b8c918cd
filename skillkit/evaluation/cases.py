"""Cases: what the user says and what should follow. Read them from a file, or save a chat."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from skillkit.atomic import append_line
from skillkit.define.documents import naming, parse_file, parse_json
from skillkit.define.skill import BUILT_IN
from skillkit.errors import DefinitionError
from skillkit.record import Call, Json, Run
from skillkit.redact import Redactor
from skillkit.serialize import to_data

EXAMPLE_CASES = Path(__file__).with_name("example_cases.yaml")
ANY = "*"  # in place of a skill's name
Phrase = str | float | list[str | float]  # a list holds spellings, of which one is enough


@dataclass
class Case:
    """A question, and what makes the reply right. docs/evaluation.md explains each field.

    A call is {"name": ..., "arguments": {...}}; without "arguments", any valid ones are right.
    `also` holds other lists of calls that are right too, and `history` the earlier messages.
    """

    question: str
    calls: list[Json]
    also: list[list[Json]] = field(default_factory=list)
    history: list[Json] = field(default_factory=list)
    _: KW_ONLY
    in_order: bool = False
    may_call: list[str] = field(default_factory=list)
    never_calls: list[str | Json] = field(default_factory=list)
    says: list[Phrase] = field(default_factory=list)
    never_says: list[Phrase] = field(default_factory=list)
    results: Json = field(default_factory=dict)  # by skill, for any call to it from this turn on
    then: list[Case] = field(default_factory=list)  # the later turns; "turns" in a file

    def __post_init__(self) -> None:
        if not isinstance(self.question, str) or not self.question.strip():
            raise DefinitionError(f"The question must be text, and is {self.question!r}.")
        for key in ("may_call", "never_calls", "says", "never_says"):
            if not isinstance(value := getattr(self, key), list):  # one item needs no brackets
                setattr(self, key, [value])
        for key, (is_right, form) in FORMS.items():
            if not is_right(getattr(self, key)):
                raise DefinitionError(f'"{key}" must be {form}.')

    @property
    def turns(self) -> list[Case]:
        return [self, *self.then]

    @property
    def needs_answer(self) -> bool:
        """Whether this turn can be judged only at its end. A forbidden call may come last."""
        return bool(self.says or self.never_says or self.never_calls)

    @property
    def first_step_only(self) -> bool:
        """Whether the calls in the model's first step settle it, with no result and no answer."""
        goes_on = self.then or self.results or self.may_call or self.needs_answer
        return not goes_on and not any(map(has_outcome, self.every_call))

    @property
    def every_call(self) -> list[Json]:
        return [call for calls in (self.calls, *self.also) for call in calls]

    @property
    def forbidden(self) -> list[Json]:
        return [{"name": call} if isinstance(call, str) else call for call in self.never_calls]

    @property
    def skills(self) -> set[str]:
        """The skills that it names. An agent needs all of them to be evaluated on it."""
        names = {c["name"] for turn in self.turns for c in (*turn.every_call, *turn.forbidden)}
        return names.union(*([*turn.may_call, *turn.results] for turn in self.turns)) - {ANY}

    def __repr__(self) -> str:
        given = (f"{key}={value!r}" for key, value in vars(self).items() if value or key == "calls")
        return f"Case({', '.join(given)})"


def has_outcome(call: Json) -> bool:
    return "result" in call or "error" in call


# The form of a case. An unknown key is an error: it looks like a test, but isn't one.

CALL_KEYS = {
    "name": str,
    "arguments": dict,
    "with": dict,
    "result": object,
    "error": str,
    "earlier": bool,
}


def _is_call(call: Any, keys: Sequence[str] = tuple(CALL_KEYS)) -> bool:
    if not isinstance(call, dict):
        return False
    if unknown := [key for key in call if key not in keys]:
        raise DefinitionError(f"unknown key {unknown[0]!r} in a call. Use {', '.join(keys)}.")
    for pair in (("arguments", "with"), ("result", "error")):
        if call.keys() >= set(pair):
            raise DefinitionError('A call has "{}" or "{}", not both.'.format(*pair))
    return "name" in call and all(isinstance(call[key], CALL_KEYS[key]) for key in call)


def _is_spelling(value: Any) -> bool:
    return type(value) in (int, float) or (isinstance(value, str) and bool(value.strip("*` \t\n")))


def _list_of(is_right: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda items: isinstance(items, list) and all(map(is_right, items))


CALLS_FORM = 'a list such as [{"name": "add", "arguments": {"a": 1}}], or [] for no call'
PHRASES_FORM = (
    _list_of(lambda item: _is_spelling(item) or (item and _list_of(_is_spelling)(item))),
    "a list of texts or numbers, in which an inner list holds spellings of one thing",
)
FORMS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "calls": (_list_of(_is_call), CALLS_FORM),
    "also": (_list_of(_list_of(_is_call)), f"a list, each of whose items is {CALLS_FORM}"),
    "history": (_list_of(lambda message: isinstance(message, dict)), "a list of messages"),
    "in_order": (lambda value: isinstance(value, bool), "true or false"),
    "may_call": (_list_of(lambda name: isinstance(name, str)), "a list of skills' names"),
    "never_calls": (
        _list_of(lambda c: isinstance(c, str) or _is_call(c, ("name", "arguments", "with"))),
        "a list of skills' names, or of calls",
    ),
    "says": PHRASES_FORM,
    "never_says": PHRASES_FORM,
    "results": (lambda value: isinstance(value, dict), "a mapping from skills' names to results"),
}
NOTES = ("id", "note")  # for people


def as_case(row: Any, place: str) -> Case:
    """A case from its plain form: one turn, or a list of them under "turns"."""
    if isinstance(row, Case):
        return row
    with naming(place):
        if not isinstance(row, dict) or "turns" not in row:
            return _turn(row, "history")
        _check_keys(row, ["turns", "history", "results", *NOTES])
        if not isinstance(row["turns"], list) or not row["turns"]:
            raise DefinitionError('"turns" must be a list, with a "question" in each item.')
        turns = []
        for number, turn in enumerate(row["turns"], 1):
            with naming(f"turn {number}"):
                turns.append(_turn(turn))
        shared = Case("?", [], history=row.get("history", []), results=row.get("results", {}))
        case, *later = turns
        case.history, case.results, case.then = shared.history, shared.results | case.results, later
        return case


def _turn(row: Any, *more_keys: str) -> Case:
    checks = ("calls", "says", "never_says", "never_calls")
    if isinstance(row, dict):
        _check_keys(row, ["question", *(k for k in FORMS if k != "history"), *more_keys, *NOTES])
    if not isinstance(row, dict) or "question" not in row:
        raise DefinitionError(f'a case needs "question", and "calls": {CALLS_FORM}.')
    if "calls" not in row and all(row.get(key, []) == [] for key in checks):
        raise DefinitionError(f"a case needs something to check. Give it {' or '.join(checks)}.")
    silent_on_calls: Json = {} if "calls" in row else {"calls": [], "may_call": [ANY]}
    return Case(**silent_on_calls | {key: row[key] for key in row if key not in NOTES})


def _check_keys(row: Json, keys: list[str]) -> None:
    if unknown := [key for key in row if key not in keys]:
        raise DefinitionError(f"unknown key {unknown[0]!r}. Use {', '.join(keys)}.")


# Saving a chat.


def add_case(path: str | Path, runs: Run | Sequence[Run]) -> Case:
    """Append a run, or the runs of one conversation, to a .jsonl file as a case.

    Every valid call becomes an expected one, even if it failed, was declined or still waits.
    """
    if Path(path).suffix.lower() != ".jsonl":
        raise DefinitionError(f"Cases are appended to a .jsonl file, and {path} is not one.")
    if not (runs := [runs] if isinstance(runs, Run) else list(runs)):
        raise DefinitionError("There is no run to save as a case.")
    redactor, messages = runs[-1].redactor(), runs[0].messages
    turns = [_saved_turn(run, redactor, is_last=run is runs[-1]) for run in runs]
    asked = max((n for n, message in enumerate(messages) if message["role"] == "user"), default=0)
    row = turns[0] if len(turns) == 1 else {"turns": turns}
    row |= {"history": redactor.data(messages[:asked])} if asked else {}
    case = as_case(row, "This run")
    append_line(Path(path), row)
    return case


def _saved_turn(run: Run, redactor: Redactor, is_last: bool) -> Json:
    if any(" was cut off (" in note for note in run.notes):
        raise DefinitionError("The model's reply was cut off, so it can't be saved as a case.")
    steps = [valid for round_ in run.rounds if (valid := list(filter(is_valid, round_.calls)))]
    if not steps and (run.calls or run.status != "answered"):
        raise DefinitionError("This run has no good call and no plain answer to save as a case.")
    calls = []
    for step in steps:
        for call in step:
            # No later step depends on the last one's results. So a run of one step needs none.
            outcome = {} if is_last and step is steps[-1] else _outcome(call)
            calls.append(_expected(call, redactor) | redactor.data(outcome))
    return {"question": redactor.text(run.question), "calls": calls}


def is_valid(call: Call) -> bool:
    """Whether it is a call to one of the user's skills that no check refused."""
    passed = call.attempts > 0 or not call.error or call.check == "approval"
    return passed and call.name not in BUILT_IN


def _expected(call: Call, redactor: Redactor) -> Json:
    """A secret can't be saved, and "[redacted]" would never match. So that argument is left out."""
    shown = redactor.data(call.arguments)
    if shown == call.arguments:
        return {"name": call.name, "arguments": shown}
    kept = {name: value for name, value in call.arguments.items() if shown.get(name) == value}
    return {"name": call.name, "with": kept}


def _outcome(call: Call) -> Json:
    if call.error or call.content is None:
        return {"error": call.error or "This call was not run."}
    return {"result": to_data(call.result)}


# Reading a file.

COLUMNS = {"问题": "question", "技能": "skill", "参数": "arguments"}
JSON_COLUMNS = {"arguments": "arguments", "with": "with", "skill_result": "result"}
LIST_COLUMNS = ("says", "never_says", "never_calls", "may_call")


def load_cases(path: str | Path) -> list[Case]:
    """Read the cases of a .jsonl, .yaml, .json, .csv or .tsv file."""
    path = Path(path).expanduser()
    with naming(path):
        if not (rows := _rows(path)):
            raise DefinitionError("it holds no cases.")
        return [as_case(row, place) for place, row in rows]


def _rows(path: Path) -> list[tuple[str, Any]]:
    match path.suffix.lower():
        case ".jsonl" | ".ndjson":
            return _json_lines(_text(path))
        case ".csv" | ".tsv":
            return _sheet(_text(path))
        case ".yaml" | ".yml" | ".json" | ".jsonc":
            if not isinstance(data := parse_file(path, None), list):
                raise DefinitionError("it must hold a list of cases.")
            return [(f"case {n}", row) for n, row in enumerate(data, 1)]
    raise DefinitionError("save the cases as .jsonl, .yaml or .csv (CSV UTF-8).")


def _text(path: Path) -> str:
    """It has no limit of size, as a file of saved chats grows with every one."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DefinitionError('it is not UTF-8. In Excel, save it as "CSV UTF-8".') from None
    except OSError as error:
        raise DefinitionError(f"can't be read ({error.strerror}).") from None


def _json_lines(text: str) -> list[tuple[str, Any]]:
    if text.lstrip().startswith("["):
        raise DefinitionError("it holds one JSON list, and not a case on each line. Name it .json.")
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    remarks = ("#", "//", "```")
    return [(f"line {n}", _json(s, n)) for n, s in lines if s and not s.startswith(remarks)]


def _json(text: str, line: int) -> Any:
    try:
        return parse_json(text)
    except DefinitionError as error:
        why = str(error).replace("line 1, ", "")
        raise DefinitionError(f"line {line}: {why}") from None


def _sheet(text: str) -> list[tuple[str, Any]]:
    """One row is one call. A row without a question adds to the case above it."""
    cases: list[tuple[str, Any]] = []
    for line, row in _sheet_rows(text):
        if row.get("question", "").strip("`"):  # skip the ``` lines of a table pasted from a chat
            cases.append((f"line {line}", {"question": row["question"], "calls": []}))
        call = {key: _json(row[name], line) for name, key in JSON_COLUMNS.items() if name in row}
        lists = {"calls": [{"name": row["skill"], **call}]} if "skill" in row else {}
        lists |= {key: _items(row[key], key) for key in LIST_COLUMNS if key in row}
        if (lists and not cases) or (any(call.values()) and "skill" not in row):
            raise DefinitionError(f"line {line}: a call needs a question and a skill.")
        for key, items in lists.items():
            cases[-1][1].setdefault(key, []).extend(items)
    return cases


def _items(cell: str, column: str) -> list[Any]:
    """A cell has one item on each line, and | between spellings."""
    lines = [[word.strip() for word in line.split("|")] for line in cell.splitlines() if line]
    if "says" not in column:
        return [name for line in lines for name in line]
    is_number = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?").fullmatch
    return [[json.loads(word) if is_number(word) else word for word in line] for line in lines]


def _sheet_rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The filled cells under the header, which may stand below a title and use any separator."""
    lines = io.StringIO(text)
    top, header = 0, list[str]()
    while not ({"question", "skill"} <= set(header) and {"arguments", "with"} & set(header)):
        if not (line := lines.readline()):
            raise DefinitionError("it needs a header row with question, skill and arguments.")
        separator = max(",;\t", key=line.count)
        first_row = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
        names = ["_".join(name.lower().split()) for name in first_row]
        top, header = top + 1, [COLUMNS.get(name, name) for name in names]
    _check_header(header)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise csv.Error(f"too many cells; put quotes round a cell with {separator!r}")
            yield top + reader.line_num, {k: v for k, v in zip(header, cells, strict=False) if v}
    except csv.Error as error:
        raise DefinitionError(f"line {top + reader.line_num}: {error}.") from None


def _check_header(header: list[str]) -> None:
    """Other columns are for people. But a misspelt or doubled one would drop a check unseen."""
    known = ["question", "skill", *JSON_COLUMNS, *LIST_COLUMNS]
    for name in header:
        if name in known and header.count(name) > 1:
            raise DefinitionError(f"the column {name!r} is given twice.")
        meant = get_close_matches(name, [*LIST_COLUMNS, "skill_result"], 1, cutoff=0.8)
        if meant and name not in known:
            raise DefinitionError(f"unknown column {name!r}. Did you mean {meant[0]!r}?")
