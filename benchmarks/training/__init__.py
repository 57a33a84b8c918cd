"""How well a tuned model picks calls."""
