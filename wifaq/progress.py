"""How long work reports its progress."""

from collections.abc import Callable

# Called with the share done, from 0 to 1. It may raise to stop the work.
Progress = Callable[[float], None]


def silent(share: float) -> None:
    """The default: report to nobody."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that takes the stretch from `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))
