"""File formats, each to and from the plain records. Start at `reading` and `writing`."""
