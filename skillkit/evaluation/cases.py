"""Cases: a question and the calls that it should lead to, from JSONL, YAML or a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillkit.define.documents import read_data
from skillkit.errors import DefinitionError
from skillkit.jsonl import append_line
from skillkit.record import Json, Run

EXAMPLE_CASES = Path(__file__).with_name("example_cases.yaml")
KEYS = ("question", "calls", "also", "history", "id", "note")  # the last two are for people
COLUMNS = {"问题": "question", "技能": "skill", "参数": "arguments"}
CALLS_FORM = 'a list such as [{"name": "add", "arguments": {"a": 1}}], or [] for no call'


@dataclass
class Case:
    """A question, and the expected calls, in any order.

    A call is {"name": ..., "arguments": {...}}; without "arguments", any valid ones are right.
    `also` holds other lists of calls that are right too, and `history` the earlier messages.
    """

    question: str
    calls: list[Json]
    also: list[list[Json]] = field(default_factory=list)
    history: list[Json] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not isinstance(self.question, str) or not self.question.strip():
            raise DefinitionError(f"The question must be text, and is {self.question!r}.")
        if not isinstance(self.also, list) or not all(map(_are_calls, [self.calls, *self.also])):
            raise DefinitionError(f'"calls", and each item of "also", must be {CALLS_FORM}.')
        if not isinstance(self.history, list) or not all(type(m) is dict for m in self.history):
            raise DefinitionError('"history" must be a list of messages.')


def _are_calls(calls: Any) -> bool:
    return isinstance(calls, list) and all(
        isinstance(call, dict)
        and call.keys() <= {"name", "arguments"}
        and isinstance(call.get("name"), str)
        and isinstance(call.get("arguments", {}), dict)
        for call in calls
    )


def as_case(row: Any, place: str) -> Case:
    """A case from its plain form. An unknown key is an error: it looks like a test, but isn't."""
    if isinstance(row, Case):
        return row
    if not isinstance(row, dict) or not {"question", "calls"} <= row.keys():
        raise DefinitionError(f'{place}: a case needs "question", and "calls": {CALLS_FORM}.')
    if unknown := [key for key in row if key not in KEYS]:
        raise DefinitionError(f"{place}: unknown key {unknown[0]!r}. Use {', '.join(KEYS)}.")
    try:
        return Case(row["question"], row["calls"], row.get("also", []), row.get("history", []))
    except DefinitionError as error:
        raise DefinitionError(f"{place}: {error}") from None


def load_cases(path: str | Path) -> list[Case]:
    """Read the cases of a .jsonl, .yaml, .json, .csv or .tsv file."""
    path = Path(path)
    match path.suffix.lower():
        case ".jsonl" | ".ndjson":
            lines = enumerate(_text(path).split("\n"), 1)
            rows = [(f"line {n}", _json(s, f"{path}, line {n}")) for n, s in lines if s.strip()]
        case ".csv" | ".tsv":
            rows = _sheet(path)
        case ".yaml" | ".yml" | ".json" | ".jsonc":
            if not isinstance(data := read_data(path), list):
                raise DefinitionError(f"{path} must hold a list of cases.")
            rows = [(f"case {n}", row) for n, row in enumerate(data, 1)]
        case _:
            raise DefinitionError(f"{path}: save the cases as .jsonl, .yaml or .csv (CSV UTF-8).")
    if not rows:
        raise DefinitionError(f"{path} holds no cases.")
    return [as_case(row, f"{path}, {place}") for place, row in rows]


def add_case(path: str | Path, run: Run) -> Case:
    """Append a run to a .jsonl file of cases: its first valid calls become the expected ones."""
    if Path(path).suffix.lower() != ".jsonl":
        raise DefinitionError(f"Cases are appended to a .jsonl file, and {path} is not one.")
    turns = [[call for call in round_.calls if not call.error] for round_ in run.rounds]
    calls = next(filter(None, turns), [])
    if not calls and (run.calls or run.status != "answered"):
        raise DefinitionError("This run has no good call and no plain answer to save as a case.")
    asked = max(n for n, message in enumerate(run.messages) if message["role"] == "user")
    expected = [{"name": call.name, "arguments": call.arguments} for call in calls]
    redactor = run.redactor()
    question, history = redactor.text(run.question), redactor.data(run.messages[:asked])
    case = Case(question, redactor.data(expected), history=history)
    append_line(Path(path), {k: v for k, v in vars(case).items() if v or k == "calls"})
    return case


def _sheet(path: Path) -> list[tuple[str, Any]]:
    """One row is one call. A row without a question adds a call to the case above it."""
    cases: list[tuple[str, Any]] = []
    for line, row in _sheet_rows(path):
        if row["question"].strip("`"):  # skip the ``` lines of a table pasted from a chat
            cases.append((f"line {line}", {"question": row["question"], "calls": []}))
        call: Json = {"name": row["skill"]}
        if row["arguments"]:
            call["arguments"] = _json(row["arguments"], f"{path}, line {line}")
        if row["skill"] and cases:
            cases[-1][1]["calls"].append(call)
        elif row["skill"] or call.get("arguments"):
            raise DefinitionError(f"{path}, line {line}: a call needs a question and a skill.")
    return cases


def _sheet_rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows under the header, which may stand below a title and use any usual separator."""
    lines = io.StringIO(_text(path))
    top, header = 0, list[str]()
    while not set(COLUMNS.values()) <= set(header):
        if not (line := lines.readline()):
            raise DefinitionError(f"{path} needs a header row with question, skill and arguments.")
        separator = max(",;\t", key=line.count)
        first_row = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
        names = [name.strip().lower() for name in first_row]
        top, header = top + 1, [COLUMNS.get(name, name) for name in names]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row] + [""] * len(header)
            if any(cells[len(header) :]):
                raise csv.Error(f"too many cells; put quotes round a cell with {separator!r}")
            yield top + reader.line_num, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise DefinitionError(f"{path}, line {top + reader.line_num}: {error}.") from None


def _json(text: str, place: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DefinitionError(f"{place} is not JSON ({error}): {text[:80]}") from None


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DefinitionError(f'{path} is not UTF-8. In Excel, save it as "CSV UTF-8".') from None
    except OSError as error:
        raise DefinitionError(f"Can't read {path}: {error.strerror}.") from None
