"""Execute the calls that passed the checks."""
