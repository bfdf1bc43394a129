"""What delimited text and workbooks have in common."""

from collections.abc import Callable

Row = tuple[int, list[str]]  # the line on which it starts, from 1, and its cells
Cell = str | int | float | None
IsHeading = Callable[[str], bool]

HEADER_DEPTH = 30  # how many rows of titles may stand above a header
