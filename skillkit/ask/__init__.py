"""Ask the model. Start with model.py: it prepares a request, sends it, and returns the response."""
