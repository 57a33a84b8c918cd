"""Define a skill: from a function, a definition, a file or a service."""
