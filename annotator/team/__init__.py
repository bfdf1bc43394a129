"""Members, assignment, training and progress."""
