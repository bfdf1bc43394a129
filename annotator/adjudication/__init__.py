"""Deciding disagreements."""
