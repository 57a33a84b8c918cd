"""Whole conversations on ten sets of skills, judged by rule. The cases are model-written."""
