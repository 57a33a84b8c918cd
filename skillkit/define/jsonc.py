"""Moved."""

from skillkit.define.documents import parse_json

__all__ = ["parse_json"]
