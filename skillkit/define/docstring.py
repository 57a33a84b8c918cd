"""Moved."""

from skillkit.define.signature import read_docstring

__all__ = ["read_docstring"]
