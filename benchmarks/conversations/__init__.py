"""Whole conversations on six sets of skills, judged by rule. The cases are model-written."""
