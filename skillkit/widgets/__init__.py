"""The lessons' widgets, one to a module. Each is a `Panel`."""
