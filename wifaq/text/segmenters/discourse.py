"""Choose among a sentence's possible cuts, so that its segments are the size of a clause."""

from wifaq.text.segmenters.clauses import Evidence, evidence
from wifaq.text.segmenters.grammar import CONJUNCTIONS
from wifaq.text.segmenters.scanning import Scan

# The weaker the evidence, the more words there must be on each side of a cut.
_FEWEST_WORDS = {Evidence.MARKED: 2, Evidence.CLAUSE: 3, Evidence.LIKELY: 4, Evidence.PHRASE: 6}
# Weak evidence only breaks up a run that is longer than this.
_LONG_RUN = {Evidence.LIKELY: 20, Evidence.PHRASE: 32}
# With no evidence at all, as in a list or another language, a segment must still fit on a screen.
_MOST_WORDS = 100


def discourse_starts(scan: Scan, first: int, end: int) -> list[int]:
    """The first word of each segment of the sentence that runs from word `first` to word `end`."""
    starts = [first]
    weak: list[tuple[int, Evidence]] = []
    for index in range(first + 1, end):
        found = evidence(scan, index, starts[-1], end)
        if found >= Evidence.CLAUSE and _leaves_room(scan, starts[-1], index, end, found):
            starts += [*_break_up(scan, starts[-1], index, weak), index]
            weak = []
        elif index - starts[-1] >= _MOST_WORDS and end - index >= _FEWEST_WORDS[Evidence.PHRASE]:
            starts += _break_up(scan, starts[-1], index, weak) or [index]
            weak = [cut for cut in weak if cut[0] > starts[-1]]
        elif Evidence.NONE < found < Evidence.CLAUSE:
            weak.append((index, found))
    return starts + _break_up(scan, starts[-1], end, weak)


def _leaves_room(scan: Scan, first: int, index: int, end: int, found: Evidence) -> bool:
    """A detached و is not counted, so that both ways of writing it are cut alike."""
    before = index - first - (scan.words[first].key in CONJUNCTIONS)
    after = end - index - (scan.words[index].key in CONJUNCTIONS)
    return min(before, after) >= _FEWEST_WORDS[found]


def _break_up(scan: Scan, first: int, end: int, weak: list[tuple[int, Evidence]]) -> list[int]:
    """Cut a long run at its best evidence, nearest the middle, and then each half likewise."""
    usable = [
        (found, -abs(first + end - 2 * index), index)
        for index, found in weak
        if end - first > _LONG_RUN[found] and _leaves_room(scan, first, index, end, found)
    ]
    if not usable:
        return []
    *_, cut = max(usable)
    return [*_break_up(scan, first, cut, weak), cut, *_break_up(scan, cut, end, weak)]
