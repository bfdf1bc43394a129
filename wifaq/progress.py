"""How long work reports its progress."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

# Called with the share done, from 0 to 1. It may raise to stop the work.
Progress = Callable[[float], None]

_Item = TypeVar("_Item")
_MOST_ITEMS_PER_REPORT = 500


def silent(share: float) -> None:
    """The default: report to nobody."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that takes the stretch from `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))


def reported(items: Collection[_Item], progress: Progress) -> Iterator[_Item]:
    return reported_of(len(items), items, progress)


def reported_of(expected: int, items: Iterable[_Item], progress: Progress) -> Iterator[_Item]:
    """The items, with a report at each hundredth of them. More may come than were expected."""
    every = min(expected // 100 + 1, _MOST_ITEMS_PER_REPORT)
    for done, item in enumerate(items):
        if done % every == 0:
            progress(done / max(expected, done + 1))
        yield item
