"""Whole conversations on fourteen sets of skills, judged by rule. The cases are model-written."""
