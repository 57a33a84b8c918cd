"""Bar and line charts. Their words are HTML, so Chinese needs no font for plotting.

Titles and the names of bars and lines are translated.
"""

import io
import math
from collections.abc import Mapping, Sequence

from skillkit.views import html
from skillkit.views.language import tr

# Each line has a marker of its own, for readers who don't tell the colours apart.
LINES = [("#4285f4", "o", "●"), ("#de8c14", "s", "■"), ("#2ea057", "^", "▲"), ("#e5484d", "D", "◆")]
INK = "#333333"  # on a white ground of its own, since a picture can't follow the theme


def bars(title: str, values: Mapping[str, float], *, form: str = "{:,.10g}") -> html.Html:
    """One bar for each value, from zero. `form` writes the number: "{:.0%}" for a share."""
    longest = max([*values.values(), 0]) or 1
    rows = (
        bar_row(html.label(name), f"width:{max(value, 0) / longest:.1%}", form.format(value))
        for name, value in values.items()
    )
    return html.join(_title(title), *rows)


def bar_row(name: object, extent: str, value: str, tone: html.Tone = "model") -> html.Html:
    look = f"display:block;height:12px;min-width:2px;background:{html.colour(tone)}"
    cells = (
        html.tag("span", name, " ", style=f"flex:0 0 30%;{html.WRAP}"),
        html.tag("span", html.tag("span", style=f"{extent};{look}"), style="flex:1 1 0"),
        html.tag("span", value, style="flex:0 0 70px;text-align:right"),
    )
    row = "display:flex;align-items:center;gap:8px;max-width:720px;font-size:13px;padding:2px 0"
    return html.tag("div", *cells, style=row)


def lines(
    title: str,
    x_label: str,
    xs: Sequence[float],
    series: Mapping[str, Sequence[float]],
    *,
    form: str = "{:,.10g}",
) -> None:
    """Show up to four lines over `xs`. nbval skips the picture and compares the numbers below."""
    from IPython.display import display

    styled = zip(series, LINES[: len(series)], strict=True)
    legend = [
        html.join(html.tag("span", sign, style=f"color:{colour}"), " ", html.label(name), "\u2003")
        for name, (colour, _, sign) in styled
    ]
    columns = [[form.format(y) for y in ys] for ys in series.values()]
    numbers = html.table([x_label, *series], zip(xs, *columns, strict=True))
    axis = html.tag("div", html.label(x_label), style="max-width:560px;text-align:center")
    below = html.join(axis, html.folded(html.muted(tr("The numbers")), numbers))
    picture = {"image/png": _plot(xs, series, form), "text/plain": numbers.text}
    display(html.join(_title(title), *legend))  # type: ignore[no-untyped-call]
    display(picture, raw=True, metadata={"image/png": {"width": 560}})  # type: ignore[no-untyped-call]
    display(below)  # type: ignore[no-untyped-call]


def _title(title: str) -> html.Html:
    return html.tag("div", html.tag("b", html.label(title)))


def ticks(ys: Sequence[float], form: str) -> list[float]:
    """Round numbers that enclose the data and zero, and that `form` can tell apart."""
    from matplotlib.ticker import MaxNLocator

    ys = [0, *filter(math.isfinite, ys)]
    locator = MaxNLocator(6, steps=[1, 2, 5, 10], integer=form.format(0.2) == form.format(0))
    return list(locator.tick_values(min(ys), max(ys) if any(ys) else 1))


def _plot(xs: Sequence[float], series: Mapping[str, Sequence[float]], form: str) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.6, 2.4))
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.1)
    axes = figure.subplots()
    for ys, (colour, marker, _) in zip(series.values(), LINES, strict=False):
        axes.plot(xs, ys, color=colour, marker=marker, clip_on=False)
    axes.set_xticks(xs)
    marks = ticks([y for ys in series.values() for y in ys], form)
    axes.set(yticks=marks, ylim=(marks[0], marks[-1]))
    axes.yaxis.set_major_formatter(lambda y, _: form.format(y))
    axes.tick_params(colors=INK, length=0, pad=6)
    axes.grid(axis="y", color=INK, alpha=0.15)
    axes.spines[:].set_visible(False)
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=150, facecolor="white", metadata={"Software": None})
    return file.getvalue()
