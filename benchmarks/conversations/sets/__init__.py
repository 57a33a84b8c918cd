"""Each set is a module of skills over made-up data, and a YAML file of conversations."""
