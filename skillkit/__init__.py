"""Learn how a language model calls functions."""
