"""Moved."""

from skillkit.define.signature import Hints

__all__ = ["Hints"]
