"""Creating projects, their settings and their guidelines."""
