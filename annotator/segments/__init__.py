"""Reviewing, splitting, merging and correcting documents."""
