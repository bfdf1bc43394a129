"""Frozen gold standards."""
