"""Timings of every feature. `python -m benchmarks` runs them all."""
