"""Moved."""

from skillkit.choose.words import translations

__all__ = ["translations"]
