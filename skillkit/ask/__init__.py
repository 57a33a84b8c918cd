"""Ask the model: which endpoint, by which rules, live or from a recording."""
