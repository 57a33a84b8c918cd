"""Lay out a report or a comparison as tables, and draw those as text or HTML."""

import json
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from skillkit.record import Json

if TYPE_CHECKING:
    from skillkit.evaluation.attempts import Attempt
    from skillkit.evaluation.report import Comparison, Report

CHART_SIZE = 12  # with more skills than this, the chart keeps the most confused ones
# Text takes the theme's own colour, and fills are see-through, so light and dark both read well.
CELL = "padding:3px 10px;vertical-align:top;white-space:pre-wrap;border-bottom:1px solid #8884"
RIGHT, WRONG = "46,140,230", "235,110,30"


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    chart: bool = False  # the cells are counts to shade, and the diagonal is right
    long: bool = False  # as text, the cells are too long to stand side by side


def report_tables(report: "Report") -> list[Table]:
    title = f"{report.name}: {len(report.scored)} cases{_sources(report)}"
    metrics = [list(row) for row in _metrics(report).items()]
    failures = [
        [outcome.case.question, _calls(outcome.case.calls), _reply(outcome.attempt)]
        for outcome in report.failures
    ]
    unscored = [[o.case.question, str(o.attempt.failure)] for o in report.unscored]
    return [
        Table(title, ["Metric", "Value (95% interval)"], metrics),
        _confusion(report),
        Table(f"Failures: {len(failures)}", ["Question", "Expected", "Got"], failures, long=True),
        Table(f"Not scored: {len(unscored)}", ["Question", "Why"], unscored, long=True),
    ]


def comparison_tables(comparison: "Comparison") -> list[Table]:
    before, after = comparison.before, comparison.after
    old, new = _metrics(before), _metrics(after)
    gains = {"Intent accuracy": str(comparison.intent), "Exact match": str(comparison.exact)}
    metrics = [[name, old[name], new[name], gains.get(name, "")] for name in old if name in new]
    changed = [
        [a.case.question, "mended" if b.exact else "broken", _reply(a.attempt), _reply(b.attempt)]
        for a, b in comparison.pairs
        if a.exact != b.exact
    ]
    names = [report.name + _sources(report) for report in (before, after)]
    title = f"{len(before.scored)} cases. {comparison.verdict}"
    header = ["Question", "Now", "Before", "After"]
    return [
        Table(title, ["Metric", *names, "Change (95% interval)"], metrics),
        Table(f"Cases that changed: {len(changed)}", header, changed, long=True),
    ]


def _metrics(report: "Report") -> dict[str, str]:
    metrics = {
        "Intent accuracy": str(report.intent),
        "Argument validity": str(report.validity),
        "Exact match": str(report.exact),
    }
    if report.tokens is not None:
        metrics["Tokens per case"] = f"{report.tokens:.0f}"
    if report.seconds is not None:
        metrics["Seconds per case"] = f"{report.seconds:.2f}"
    return metrics


def _sources(report: "Report") -> str:
    sources = sorted({outcome.attempt.source for outcome in report.scored} - {"live"})
    return f" ({' and '.join(sources)} replies)" if sources else ""


def _confusion(report: "Report") -> Table:
    pairs = report.confusion
    ranked = sorted(pairs, key=lambda pair: (pair[0] == pair[1], -pairs[pair], pair))
    every = list(dict.fromkeys(name for pair in ranked for name in pair))
    names = sorted(every[:CHART_SIZE])
    rows = [[due, *(str(pairs[due, chosen]) for chosen in names)] for due in names]
    title = "Skills expected (rows) and chosen (columns)"
    if len(every) > CHART_SIZE:
        title += f": the {CHART_SIZE} most confused of {len(every)}"
    return Table(title, ["", *names], rows, chart=True)


def _calls(calls: list[Json]) -> str:
    lines = []
    for call in calls:
        given = call.get("arguments", {}).items()
        inside = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in given)
        refusal = f" was refused: {call['error']}" if "error" in call else ""
        lines.append(f"{call['name']}({inside if 'arguments' in call else '...'}){refusal}")
    return "\n".join(lines) or "no call"


def _reply(attempt: "Attempt") -> str:
    if attempt.calls or attempt.refused:
        return _calls(attempt.refused + attempt.calls)
    return f"no call: {attempt.text[:200]}{'…' * (len(attempt.text) > 200)}"


def as_text(tables: list[Table]) -> str:
    blocks = []
    for table in (table for table in tables if table.rows):
        lines = [table.title]
        if table.long:
            for first, *rest in table.rows:
                lines.append(f"- {first}")
                for name, cell in zip(table.header[1:], rest, strict=True):
                    lines += [f"    {name + ':':<10}{line}" for line in cell.splitlines()]
        else:
            rows = [table.header, *table.rows]
            widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
            for row in rows:
                cells = (c + " " * (w - _width(c)) for c, w in zip(row, widths, strict=True))
                lines.append(("  " + "  ".join(cells)).rstrip())
        blocks.append("\n".join(lines))
    # A model's text must not steer the terminal.
    return "".join(c if c.isprintable() or c == "\n" else " " for c in "\n\n".join(blocks))


def _width(text: str) -> int:
    """A Chinese character takes two columns."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def as_html(tables: list[Table]) -> str:
    parts = []
    for table in (table for table in tables if table.rows):
        rows = ["".join(_cell("th", name) for name in table.header)]
        for y, (first, *rest) in enumerate(table.rows):
            fills = _fills(rest, y) if table.chart else [""] * len(rest)
            cells = (_cell("td", cell, fill) for cell, fill in zip(rest, fills, strict=True))
            rows.append(_cell("th" if table.chart else "td", first) + "".join(cells))
        body = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
        parts.append(
            f'<div style="font-weight:600;margin:12px 0 4px">{escape(table.title)}</div>'
            f'<table style="border-collapse:collapse;table-layout:auto;margin:0">{body}</table>'
        )
    # The classes stop MathJax from reading two prices as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _fills(counts: list[str], diagonal: int) -> list[str]:
    total = sum(map(int, counts)) or 1
    return [
        f";text-align:center;background:rgba({RIGHT if x == diagonal else WRONG},"
        f"{count and 0.15 + 0.45 * count / total:.2f})"
        for x, count in enumerate(map(int, counts))
    ]


def _cell(tag: str, text: str, style: str = "") -> str:
    return f'<{tag} style="{CELL};text-align:left{style}">{escape(text)}</{tag}>'
