"""Which way a text runs, and which way the reader's tables do."""

from collections.abc import Sequence
from typing import TypeVar

import regex

from wifaq.translation import gettext as _

T = TypeVar("T")

_STARTS_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Bidi_Class=AL}\p{Bidi_Class=R}]")


def starts_right_to_left(content: str) -> bool:
    return bool(_STARTS_RIGHT_TO_LEFT.match(content))


def is_mirrored() -> bool:
    """Whether the language in use puts a table's first column on the right."""
    return starts_right_to_left(_("Total"))


def in_reading_order(columns: Sequence[T]) -> Sequence[T]:
    """From left to right."""
    return columns[::-1] if is_mirrored() else columns
