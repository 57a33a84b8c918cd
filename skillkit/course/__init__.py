"""Support for the lessons: their set-up line, their exercises and their translation."""

from pathlib import Path

from skillkit.course.service import serve
from skillkit.recording import replay
from skillkit.views.language import use

__all__ = ["IN_CLONE", "NOTEBOOKS", "serve", "start"]

_PACKED = Path(__file__).parent / "notebooks"  # where a wheel has the course
IN_CLONE = not _PACKED.is_dir()
NOTEBOOKS = Path(__file__).parents[2] / "notebooks" if IN_CLONE else _PACKED


def start(recording: str, language: str = "en") -> None:
    """Begin a lesson: replay its recorded replies, and show labels in its language."""
    use(language)
    replay(recording)
