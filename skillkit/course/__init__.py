"""Support for the lessons: their set-up line, their exercises and their translation."""

from pathlib import Path

from skillkit.choose.lint import Finding
from skillkit.course.service import serve
from skillkit.errors import CallError
from skillkit.record import Call
from skillkit.recording import replay
from skillkit.views import html, timeline
from skillkit.views.language import use
from skillkit.views.messages import translate

__all__ = ["IN_CLONE", "NOTEBOOKS", "serve", "show", "start"]

_PACKED = Path(__file__).parent / "notebooks"  # where a wheel has the course
IN_CLONE = not _PACKED.is_dir()
NOTEBOOKS = Path(__file__).parents[2] / "notebooks" if IN_CLONE else _PACKED


def start(recording: str, language: str = "en") -> None:
    """Begin a lesson: replay its recorded replies, and show labels in its language."""
    use(language)
    replay(recording)


def show(*things: Call | Finding | Exception) -> html.Html:
    """Draw calls, errors or the lint's findings. Of a call that was executed, only the outcome."""
    parts = []
    for each in things:
        if isinstance(each, Finding):
            tone: html.Tone = "bad" if each.severity == "error" else "warn"
            parts.append(html.box(translate(str(each), "finding"), tone=tone))
        elif isinstance(each, Exception):
            kind = "error" if isinstance(each, CallError) else "failure"
            parts.append(html.box(translate(str(each), kind), tone="bad"))
        else:
            written, *outcome = timeline.call_steps(each)
            parts += map(timeline.draw_step, outcome if each.content else [written, *outcome])
    return html.join(*parts)
