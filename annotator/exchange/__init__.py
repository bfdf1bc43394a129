"""Documents and labels into a project and out of it."""
