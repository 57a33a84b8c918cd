"""Join the fragments of streamed calls, however the server numbers, splits or repeats them."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from skillkit.read.reply import echo_of, first, string
from skillkit.read.values import Cursor, Unreadable, read_values
from skillkit.record import Json


@dataclass
class Draft:
    """A call that is still arriving."""

    id: str = ""
    name: str = ""
    times_named: int = 0
    pieces: list[str] = field(default_factory=list)
    echo: Json = field(default_factory=dict)


def join_calls(fragments: list[Json], names: Collection[str], finished: bool) -> list[Json]:
    """The `tool_calls` that a response would have had, had it not been streamed."""
    drafts: list[Draft] = []
    known: dict[tuple[str, str], Draft] = {}  # by (index, id); with either missing, the latest
    for fragment in fragments:
        function = first(fragment.get("function"))
        index, id_ = str(fragment.get("index")), string(fragment.get("id"))
        name, sent = string(function.get("name")), function.get("arguments")
        piece = sent if isinstance(sent, str) else "" if sent is None else json.dumps(sent)
        draft = known.get((index, id_)) or known.get((index, ""))
        if draft is None or starts_another(draft, id_, name, piece, names):
            drafts.append(draft := Draft())
        known[index, id_] = known[index, ""] = known["None", id_] = known["None", ""] = draft
        draft.id = draft.id or id_
        draft.name = name if name.startswith(draft.name) else (draft.name + name)[:256]
        draft.times_named += bool(name)
        draft.pieces += [piece] if piece else []
        draft.echo |= echo_of(fragment)

    named: list[Draft] = []
    for draft in drafts:
        if named and not draft.name:  # only its index was new
            named[-1].pieces += draft.pieces
            named[-1].echo |= draft.echo
        else:
            named.append(draft)
    return [
        {"id": draft.id, "type": "function", "function": {"name": draft.name, "arguments": text}}
        | draft.echo
        for draft in named
        for text in arguments_of(draft, finished)
    ]


def join(pieces: Iterable[str]) -> str:
    """A server that counts in UTF-16 may split an emoji between two pieces."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def starts_another(draft: Draft, id_: str, name: str, piece: str, names: Collection[str]) -> bool:
    """Whether a fragment begins a new call, although it has the index of `draft`."""
    if not name or not draft.name:
        return False
    new_id = id_ not in ("", draft.id)
    if name == draft.name:
        closed = bool(draft.pieces) and draft.pieces[-1].rstrip().endswith("}")
        if not (new_id and closed and piece.lstrip()[:1] in ("", "{")):
            return False
        return len(draft.pieces) == 1 or piece != "".join(draft.pieces)  # or it only sums them up
    if draft.pieces:
        return True
    return draft.name + name not in names and (new_id or (draft.name in names and name in names))


def arguments_of(draft: Draft, finished: bool) -> list[str]:
    """The text of a draft's arguments; several if it proves to be several calls."""
    joined = join(draft.pieces)
    if len(draft.pieces) < 2:
        return [joined]
    try:
        values = read_values(Cursor(joined))
    except Unreadable:
        # Some servers send all that there is so far in each piece, or in the last one.
        *earlier, last = draft.pieces
        growing = all(after.startswith(before) for before, after in pairwise(draft.pieces))
        return [last if finished and (growing or last.startswith("".join(earlier))) else joined]
    # Under one id, an object that only adds to the one before may be a fuller copy of it.
    wholes = [value.items() for value in values if isinstance(value, dict) and value]
    grows = draft.id and any(before <= after for before, after in pairwise(wholes))
    if len(values) == len(wholes) == draft.times_named > 1 and not grows:
        return list(dict.fromkeys(json.dumps(value, ensure_ascii=False) for value in values))
    return [joined]
