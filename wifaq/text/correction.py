"""Where segments and expressions lie after their text has been corrected."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from wifaq.text.differences import Kept, kept_runs
from wifaq.text.segmenters import segment
from wifaq.text.tokens import WORD

Range = tuple[int, int]

_LETTER = regex.compile(r"[\p{L}\p{N}\p{M}\u200c\u200d]")
_MARK = regex.compile(r"[\p{M}\p{Emoji_Modifier}]")
_ONE_LETTER = regex.compile(r"\X")
_LINE_END = re.compile(r"(\r\n|\r|\n)")


def trimmed(text: str, start: int, end: int) -> Range:
    """The range without white space at either end; empty if it holds nothing else."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


class Layout(NamedTuple):
    moved: list[Range | None]  # for each old segment; None if it was erased
    added: list[Range]  # new segments, for new text that belongs to none of the old ones


class Correction:
    """The mapping from offsets in `old` to offsets in `new`. `edges` are where segments start.

    >>> Correction("الفلم رائع", "الفيلم رائع").moved(6, 10)
    (7, 11)
    """

    def __init__(self, old: str, new: str, edges: Container[int] = ()) -> None:
        self.old, self.new = old, new
        self._runs = [Kept(0, 0, 0), *kept_runs(old, new, edges), Kept(len(old), len(new), 0)]
        self._starts = [run.old for run in self._runs]
        self._ends = [run.old + run.size for run in self._runs]
        self._new_ends = [run.new + run.size for run in self._runs]

    def moved(self, start: int, end: int) -> Range | None:
        """The range that holds the same words, with the letters that they gained. None if they are all gone."""
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        blank = not self.old[start:end].strip()
        survivors = (
            self.old[max(start, run.old) : min(end, run.old + run.size)] for run in self._runs[first : last + 1]
        )
        if not any(piece if blank else piece.strip() for piece in survivors):
            return None
        new_start, new_end = self._start(start, first), self._end(end, last)
        if self.new[new_start:new_end] == self.old[start:end] or blank:
            return new_start, new_end
        return trimmed(self.new, new_start, new_end)

    def place(self, offset: int) -> int:
        """Where something that stood at `offset` was, for a range that is gone."""
        run = self._runs[bisect_right(self._starts, offset) - 1]
        return run.new + min(offset - run.old, run.size)

    def _start(self, start: int, index: int) -> int:
        run = self._runs[index]
        if start > run.old:
            return run.new + start - run.old
        at, limit = run.new, self._new_ends[index - 1]
        if start < run.old or not _inside_word(self.old, start):
            while at > limit and _inside_word(self.new, at):
                at -= 1
        return at

    def _end(self, end: int, index: int) -> int:
        run = self._runs[index]
        if end < self._ends[index]:
            return run.new + end - run.old
        at, limit = self._new_ends[index], self._runs[index + 1].new
        whole_word = end > self._ends[index] or not _inside_word(self.old, end)
        while at < limit and (_MARK.match(self.new[at]) or (whole_word and _inside_word(self.new, at))):
            at += 1
        return at

    def layout(self, segments: Sequence[Range], closed: Container[int] = ()) -> Layout:
        """Move segments, given in order, and find a place for all new text that falls outside them.

        Those whose index is in `closed` are left out of annotation, so they take no new words.
        """
        moved: list[Range | None] = []
        reached = 0
        for start, end in segments:
            if found := self.moved(start, end):
                found = max(found[0], reached), found[1]  # two words that were run together
                reached = found[1]
            moved.append(found)
        standing = {index: found for index, found in enumerate(moved) if found}
        added: list[Range] = []
        for left, right in pairwise([None, *standing, None]):
            start = 0 if left is None else standing[left][1]
            end = len(self.new) if right is None else standing[right][0]
            if not self._has_new_text(start, end):
                continue
            outer = (start if left is None else standing[left][0], end if right is None else standing[right][1])
            pieces, after_cut, before_cut = self._pieces(start, end, *outer)
            opens_next = len(pieces) == 1 and after_cut and not before_cut and right is not None
            if left is not None and not opens_next and self._joins(pieces[0], apart=after_cut or left in closed):
                standing[left] = standing[left][0], pieces.pop(0)[1]
            if right is not None and pieces and self._joins(pieces[-1], apart=before_cut or right in closed):
                standing[right] = pieces.pop()[0], standing[right][1]
            added += pieces
        return Layout([standing.get(index) for index in range(len(segments))], added)

    def _has_new_text(self, start: int, end: int) -> bool:
        if not self.new[start:end].strip():
            return False
        for run in self._runs[bisect_right(self._new_ends, start) :]:
            if self.new[start : min(run.new, end)].strip():
                return True
            if (start := run.new + run.size) >= end:
                break
        return False

    def _pieces(self, start: int, end: int, first: int, last: int) -> tuple[list[Range], bool, bool]:
        """A gap as the segmenter cuts it among its neighbours, and whether it cuts before and after the gap."""
        cuts = [first + at for at, _end in segment(self.new[first:last])[1:]]
        low, high = trimmed(self.new, start, end)
        inner = [cut for cut in cuts if low < cut < high]
        pieces = [trimmed(self.new, *pair) for pair in pairwise([low, *inner, high])]
        return pieces, any(start <= cut <= low for cut in cuts), any(high <= cut <= end for cut in cuts)

    def _joins(self, piece: Range, *, apart: bool) -> bool:
        """Punctuation alone is never a segment."""
        return not apart or not WORD.search(self.new, *piece)


def _inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and bool(_LETTER.match(text[at - 1]) and _LETTER.match(text[at]))


def with_line_ends_of(original: str, typed: str) -> str:
    """A browser sends every line end as CR LF. Give each line back the one that it had; new lines get the first."""
    old, new = _LINE_END.split(original), _LINE_END.split(typed)
    endings = old[1::2]
    new[1::2] = (endings[:1] or ["\n"]) * (len(new) // 2)
    if len(set(endings)) > 1:
        for change in Levenshtein.opcodes(old[::2], new[::2]):
            lines = zip(
                range(change.src_start, change.src_end), range(change.dest_start, change.dest_end), strict=False
            )
            for was, now in lines:
                if was < len(endings) and now < len(new) // 2:
                    new[2 * now + 1] = endings[was]
    return "".join(new)


def splits_a_letter(text: str, at: int) -> bool:
    """Whether a cut here would part a letter from its vowel mark, or take an emoji apart."""
    return (
        at > 0
        and not text[at - 1].isspace()
        and bool(_ONE_LETTER.fullmatch(text[at - 1 : at + 1]) or text[at - 1] == "\u200d")
    )
