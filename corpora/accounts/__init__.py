"""Signing in, one-time links and a person's own settings."""
