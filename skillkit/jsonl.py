"""Moved to atomic.py."""

from skillkit.atomic import append_line

__all__ = ["append_line"]
