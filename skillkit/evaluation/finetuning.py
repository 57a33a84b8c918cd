"""Export good runs as chat fine-tuning JSONL."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from skillkit.evaluation.jsonl import append_line
from skillkit.record import Json, Run

if TYPE_CHECKING:
    from skillkit.evaluation.report import Report


def as_example(run: Run) -> Json | None:
    """The run's last request as it was sent, with its reply; None if it shouldn't be learnt."""
    if not run.rounds or run.status not in ("answered", "proposed"):
        return None
    if any(call.error or call.sensitive for call in run.calls):
        return None
    request, reply = run.rounds[-1].request, run.messages[-1]
    if run.mode != "native" and run.pending:  # the calls, in the form that this mode asks for
        reply = run.rounds[-1].response["choices"][0]["message"]
    kept = ("role", "content", "tool_calls", "function_call")
    reply = {key: reply[key] for key in kept if reply.get(key)}
    offered: Json = {key: request[key] for key in ("tools", "functions") if key in request}
    return {"messages": [*request["messages"], reply], **offered}


def export_finetuning(source: "Report | Iterable[Run]", path: str | Path) -> int:
    """Append a report's exact matches, or runs that ended well, to a file. Returns how many.

    Left out: a run with a refused or failed call, or with a skill that has sensitive fields.
    """
    if isinstance(source, Iterable):
        examples = [as_example(run) for run in source]
    else:
        examples = [outcome.attempt.example for outcome in source.scored if outcome.exact]
    good = list(filter(None, examples))
    for example in good:
        append_line(Path(path), example)
    return len(good)
