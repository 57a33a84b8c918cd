"""Measure how often a model makes the right calls and gives the right answer."""

from skillkit.evaluation.cases import EXAMPLE_CASES, Case, add_case, load_cases
from skillkit.evaluation.report import Comparison, Report, compare, export_finetuning
from skillkit.evaluation.scoring import evaluate
from skillkit.evaluation.stats import share

__all__ = [
    "EXAMPLE_CASES",
    "Case",
    "Comparison",
    "Report",
    "add_case",
    "compare",
    "evaluate",
    "export_finetuning",
    "load_cases",
    "share",
]
