"""Moved."""

from skillkit.check.coercion import convert
from skillkit.define.schema import choices, types_of

__all__ = ["choices", "convert", "types_of"]
