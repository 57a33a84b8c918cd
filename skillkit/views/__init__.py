"""Draw runs, tables, diagrams and plots in a notebook. The same data gives the same output."""
