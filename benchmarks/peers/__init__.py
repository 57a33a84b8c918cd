"""skillkit beside other tool-calling libraries. Run `python -m benchmarks.peers`."""
