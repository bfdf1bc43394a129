"""Experiments, their dashboards, trained models and suggestions."""
