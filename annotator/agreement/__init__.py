"""A project's agreement, round by round."""
