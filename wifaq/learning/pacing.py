"""Progress over a long list."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from wifaq.progress import Progress

_Item = TypeVar("_Item")
_ITEMS_PER_REPORT = 500


def reported(items: Sequence[_Item], progress: Progress) -> Iterator[_Item]:
    for start in range(0, len(items), _ITEMS_PER_REPORT):
        progress(start / len(items))
        yield from items[start : start + _ITEMS_PER_REPORT]
