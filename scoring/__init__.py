"""Stored lexicons, experiments and their dashboards."""
