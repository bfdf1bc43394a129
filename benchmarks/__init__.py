"""Measurements of speed and accuracy; docs/benchmarks.md has the commands."""
