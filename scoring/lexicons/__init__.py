"""Stored lexicons and the workshop."""
