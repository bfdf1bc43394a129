"""From a text to the ranges of its segments."""

import re
from itertools import pairwise
from typing import Literal

Unit = Literal["discourse", "sentence"]

_ENDS = {"sentence": re.compile(r"[.!?؟]\s|\n"), "discourse": re.compile(r"[.!?؟،؛]\s|\n|\s(?=و?(?:لكن|لأن|حيث|ثم)\s)")}
_LETTER = re.compile(r"[^\W_]")


def segment(text: str, unit: Unit = "discourse") -> list[tuple[int, int]]:
    """Ranges in reading order that cover everything but the white space between them."""
    ranges: list[tuple[int, int]] = []
    wordless = False
    for start, end in pairwise([0, *(match.end() for match in _ENDS[unit].finditer(text)), len(text)]):
        piece = text[start:end]
        if not piece.strip():
            continue
        start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        has_word = bool(_LETTER.search(piece))
        if ranges and (wordless or not has_word):
            start = ranges.pop()[0]
            wordless = wordless and not has_word
        else:
            wordless = not has_word
        ranges.append((start, end))
    return ranges
