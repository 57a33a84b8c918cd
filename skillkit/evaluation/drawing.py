"""Lay out a report or a comparison as tables, and draw those as text or HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from skillkit.evaluation.stats import margin
from skillkit.record import Json
from skillkit.views import html
from skillkit.views.language import tr
from skillkit.views.text import call_text, clip, visible

if TYPE_CHECKING:
    from skillkit.evaluation.attempts import Attempt
    from skillkit.evaluation.report import Comparison, Report

NO_CALL = "(no call)"
CHART_SIZE = 12  # with more skills than this, the chart keeps the most confused ones


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    chart: bool = False  # the cells are counts to shade, and the diagonal is right
    long: bool = False  # as text, the cells are too long to stand side by side


def report_tables(report: "Report") -> list[Table]:
    title = tr("{name}: {count} cases", name=_name(report), count=len(report.scored))
    metrics = [list(row) for row in _metrics(report).items()]
    wrong = [[o.case.question, _calls(o.case.calls), _reply(o.attempt)] for o in report.failures]
    unscored = [[o.case.question, str(o.attempt.failure)] for o in report.unscored]
    return [
        Table(title, [tr("Metric"), tr("Value (95% interval)")], metrics),
        _confusion(report),
        Table(tr("Failures"), [tr("Question"), tr("Expected"), tr("Got")], wrong, long=True),
        Table(tr("Not scored"), [tr("Question"), tr("Error")], unscored, long=True),
    ]


def comparison_tables(comparison: "Comparison") -> list[Table]:
    before, after = comparison.before, comparison.after
    old, new = _metrics(before), _metrics(after)
    gains = {tr("Intent accuracy"): comparison.intent, tr("Exact match"): comparison.exact}
    metrics = [
        [name, old[name], new[name], str(gains.get(name, ""))] for name in old if name in new
    ]
    changed = [
        [
            a.case.question,
            tr("right") if b.exact else tr("wrong"),
            _reply(a.attempt),
            _reply(b.attempt),
        ]
        for a, b in comparison.pairs
        if a.exact != b.exact
    ]
    names = " → ".join(dict.fromkeys([_name(before), _name(after)]))
    title = tr("{name}: {count} cases", name=names, count=len(before.scored))
    sides = [tr("Before"), tr("After")]
    return [
        Table(
            f"{title}\n{comparison.verdict}",
            [tr("Metric"), *sides, tr("Change (95% interval)")],
            metrics,
        ),
        Table(tr("Cases that changed"), [tr("Question"), tr("Now"), *sides], changed, long=True),
    ]


def _name(report: "Report") -> str:
    sources = sorted({outcome.attempt.source for outcome in report.scored} - {"live"})
    return report.name + "".join(f" ({tr(source)})" for source in sources)


def _metrics(report: "Report") -> dict[str, str]:
    metrics = {
        tr("Intent accuracy"): str(report.intent),
        tr("Argument validity"): str(report.validity),
        tr("Exact match"): str(report.exact),
    }
    means: list[tuple[str, Sequence[float], str]] = [
        (tr("Tokens per case"), report.tokens, "{:.0f}"),
        (tr("Time per case"), report.seconds, "{:.2f} s"),
    ]
    for name, values, form in means:
        if values:
            figures = [sum(values) / len(values), *([margin(values)] if len(values) > 1 else [])]
            metrics[name] = " ± ".join(map(form.format, figures))
    return metrics


def _confusion(report: "Report") -> Table:
    pairs = report.confusion
    ranked = sorted(pairs, key=lambda pair: (pair[0] == pair[1], -pairs[pair], pair))
    every = list(dict.fromkeys(name for pair in ranked for name in pair))
    names = {
        name: tr("(no call)") if name == NO_CALL else name for name in sorted(every[:CHART_SIZE])
    }
    rows = [[names[due], *(str(pairs[due, chosen]) for chosen in names)] for due in names]
    title = tr("Skills expected (rows) and chosen (columns)")
    if len(every) > CHART_SIZE:
        title += tr(": the {shown} most confused of {count}", shown=CHART_SIZE, count=len(every))
    return Table(title, ["", *names.values()], rows, chart=True)


def _calls(calls: list[Json]) -> str:
    lines = []
    for call in calls:
        name = call["name"]
        text = (
            clip(call_text(name, call["arguments"]), 500) if "arguments" in call else f"{name}(…)"
        )
        if "error" in call:
            text = tr("{call} was refused: {why}", call=text, why=call["error"])
        lines.append(text)
    return "\n".join(lines) or tr("(no call)")


def _reply(attempt: "Attempt") -> str:
    said = "" if attempt.calls or attempt.refused else f" {clip(attempt.text, 200)}"
    return _calls(attempt.refused + attempt.calls) + said


def as_text(tables: list[Table]) -> str:
    blocks = []
    for table in (table for table in tables if table.rows):
        lines = [table.title]
        if table.long:
            for first, *rest in table.rows:
                lines.append(f"- {first}")
                for name, cell in zip(table.header[1:], rest, strict=True):
                    lines += [f"    {_pad(name + ':', 10)}{line}" for line in cell.splitlines()]
        else:
            rows = [table.header, *table.rows]
            widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
            lines += ["  ".join(["", *map(_pad, row, widths)]).rstrip() for row in rows]
        blocks.append("\n".join(lines))
    return visible("\n\n".join(blocks))


def _width(text: str) -> int:
    """A Chinese character takes two columns."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _pad(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def as_bundle(tables: list[Table]) -> dict[str, str]:
    """What a notebook shows."""
    parts = []
    for table in (table for table in tables if table.rows):
        rows = [_shaded(row, y) if table.chart else row for y, row in enumerate(table.rows)]
        title = html.tag("div", html.prose(table.title), style="font-weight:600;margin-top:12px")
        parts += [title, html.table([html.join(name) for name in table.header], rows)]
    return {"text/html": str(html.page(*parts)), "text/plain": as_text(tables)}


def _shaded(row: list[str], diagonal: int) -> list[str]:
    counts, cells = [int(cell) for cell in row[1:]], row[:1]
    for x, count in enumerate(counts):
        strength = round(0.15 + 0.45 * count / sum(counts), 2) if count else 0
        fill = html.colour("model" if x == diagonal else "bad", strength)
        cells.append(html.tag("div", count, style=f"text-align:center;background:{fill}"))
    return cells
