"""Read a directory in the layout of the Berkeley Function Calling Leaderboard (BFCL)."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.record import Json

CATEGORIES = (
    "simple_python",
    "multiple",
    "parallel",
    "parallel_multiple",
    "live_simple",
    "live_multiple",
    "irrelevance",
)
JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array"}


@dataclass
class Entry:
    """One question, with its functions and its answers as BFCL writes them."""

    id: str
    category: str
    messages: list[Json]
    functions: list[Json]
    # One {function: {parameter: [allowed values]}} for each call that is due.
    answers: list[Json]

    @property
    def definitions(self) -> list[Json]:
        """The functions as a provider takes them: JSON Schema's types, and no dots in names."""
        return [
            {**f, "name": sent_name(f["name"]), "parameters": json_schema(f["parameters"])}
            for f in self.functions
        ]


def sent_name(name: str) -> str:
    return name.replace(".", "_")


def json_schema(schema: Json) -> Json:
    schema = dict(schema)
    if schema.get("type") == "any":
        del schema["type"]
    elif "type" in schema:
        schema["type"] = JSON_TYPES.get(schema["type"], schema["type"])
    if "properties" in schema:
        schema["properties"] = {k: json_schema(v) for k, v in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = json_schema(schema["items"])
    return schema


def load(directory: str | Path, categories: Sequence[str] = CATEGORIES) -> list[Entry]:
    """Every entry of the given categories."""
    entries = []
    for category in categories:
        answers = {}
        if "irrelevance" not in category:
            rows = _rows(Path(directory, "possible_answer"), category)
            answers = {row["id"]: row["ground_truth"] for row in rows}
        for row in _rows(Path(directory), category):
            if "irrelevance" not in category and row["id"] not in answers:
                raise DefinitionError(f"{directory} has no possible answer for {row['id']}.")
            due = answers.get(row["id"], [])
            entries.append(Entry(row["id"], category, row["question"][0], row["function"], due))
    return entries


def sample(entries: Sequence[Entry], count: int, *, skip: int = 0, seed: int = 0) -> list[Entry]:
    """`count` entries of each category, after the first `skip` of one seeded shuffle.

    With one seed, ranges that don't overlap share no entry. The categories take turns, so a run
    that is cut short is still balanced.
    """
    groups: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.id):
        groups.setdefault(entry.category, []).append(entry)
    for category, group in groups.items():
        random.Random(f"{seed}:{category}").shuffle(group)
    turns = zip_longest(*(group[skip : skip + count] for group in groups.values()))
    return [entry for turn in turns for entry in turn if entry]


def _rows(directory: Path, category: str) -> list[Any]:
    paths = sorted(directory.glob(f"BFCL_v?_{category}.json"))
    if not paths:
        raise DefinitionError(f"{directory} has no file named BFCL_v4_{category}.json.")
    with paths[-1].open(encoding="utf-8-sig") as lines:
        return [json.loads(line) for line in lines if line.strip()]
