"""Moved."""

from skillkit.check.validation import check_result

__all__ = ["check_result"]
