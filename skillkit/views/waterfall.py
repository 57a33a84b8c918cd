"""Where a run's time went: one bar for each request and each call, on one clock."""

from collections.abc import Iterator

from skillkit.record import Run
from skillkit.views import html
from skillkit.views.charts import bar_row
from skillkit.views.formatting import clip
from skillkit.views.language import tr
from skillkit.views.timeline import MOST_STEPS, sources

Span = tuple[str, float, float, html.Tone]  # name, start, seconds, tone


def waterfall(run: Run) -> html.Html:
    """Bars that overlap ran at the same time. A recorded reply takes next to no time."""
    spans = list(_spans(run))
    total = max([run.seconds, *(start + seconds - run.started for _, start, seconds, _ in spans)])
    scale = 100 / total if total > 0 else 0
    rows = []
    for name, start, seconds, tone in spans[:MOST_STEPS]:
        place = f"margin-left:{max(start - run.started, 0) * scale:.1f}%"
        width = f"width:{max(seconds, 0) * scale:.1f}%"
        rows.append(bar_row(name, f"{place};{width}", f"{seconds:.2f} s", tone))
    if (extra := len(spans) - MOST_STEPS) > 0:
        rows.append(html.tag("div", tr("{count:,} more steps are in run.rounds.", count=extra)))
    badges = (html.badge(source) for source in sources(run))
    return html.join(*rows, *badges, html.muted(tr("{seconds:.2f} s in all", seconds=total)))


def _spans(run: Run) -> Iterator[Span]:
    for number, round_ in enumerate(run.rounds, 1):
        yield tr("Request {number}", number=number), round_.started, round_.seconds, "model"
        for call in round_.calls:
            name = clip(call.name, 64)
            start = call.started or round_.started + round_.seconds  # a refused call never started
            if call.error is not None:
                yield f"✗ {name} [{call.check}]", start, call.seconds, "bad"
            elif call.content is not None:
                yield name, start, call.seconds, "good"
