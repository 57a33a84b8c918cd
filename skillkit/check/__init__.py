"""Check what goes into a skill and what comes out of it."""
