"""The time of every page, API route and command, and of a key press."""
