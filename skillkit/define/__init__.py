"""Define a skill: from a function, a written definition or a file."""
