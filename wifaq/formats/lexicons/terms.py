"""Terms as files hold them."""

import re
from collections.abc import Iterator

_DIRECTION_MARKS = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def tidy(cell: str) -> str:
    """Without stray spaces and the invisible marks that editors leave around right-to-left text."""
    return " ".join(_DIRECTION_MARKS.sub("", cell).split())


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered from 1."""
    return ((number, line) for number, line in enumerate(text.splitlines(), 1) if tidy(line))
