"""Return the results to the model."""
