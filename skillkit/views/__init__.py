"""Draw runs, tables, diagrams and plots in a notebook. The same data gives the same output."""

from skillkit.views.charts import bars, lines
from skillkit.views.diagrams import flow, sequence
from skillkit.views.html import table

__all__ = ["bars", "flow", "lines", "sequence", "table"]
