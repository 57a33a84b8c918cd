"""Draw tables as text or HTML."""

from dataclasses import dataclass

from skillkit.views import html
from skillkit.views.formatting import text_width, visible


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    chart: bool = False  # the cells are counts to shade, and the diagonal is right
    long: bool = False  # as text, the cells are too long to stand side by side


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
            widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
            padded = (map(_pad, row, widths, strict=True) for row in rows)
            lines += ["  ".join(["", *cells]).rstrip() for cells in padded]
        blocks.append("\n".join(lines))
    return visible("\n\n".join(blocks))


def _pad(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))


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
