"""Which characters of a text are still there after an edit. Words are matched first, then letters within them."""

from collections.abc import Container, Iterator
from difflib import Match, SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from wifaq.errors import WifaqError
from wifaq.text.normalize import fold
from wifaq.text.tokens import WORD
from wifaq.translation import gettext as _

MOST_CHANGED_WORDS = 20_000
_TRUSTED_WORDS = 8
_MOST_PAIRS = 4_000_000  # bounds the careful comparison, whose time is quadratic
_TOKEN = regex.compile(rf"{WORD.pattern}|\S")


class Kept(NamedTuple):
    """A run that both texts have: where it starts in each, and its length."""

    old: int
    new: int
    size: int


def kept_runs(old: str, new: str, edges: Container[int] = ()) -> list[Kept]:
    """In order. Where repeated words leave it open what was added or removed, the change starts at one of `edges`."""
    before, after = ([token.span() for token in _TOKEN.finditer(text)] for text in (old, new))
    old_keys, new_keys = [_key(old[a:b]) for a, b in before], [_key(new[a:b]) for a, b in after]
    runs = _same_words(old_keys, new_keys)
    _slide(runs, old_keys, new_keys, {at for at, (start, _end) in enumerate(before) if start in edges} | {len(before)})

    anchors = [(0, 0)]  # pairs of offsets that are known to correspond
    for i, j, size in runs:
        if size and old[before[i][0] : before[i + size - 1][1]] == new[after[j][0] : after[j + size - 1][1]]:
            anchors += [(before[i][0], after[j][0]), (before[i + size - 1][1], after[j + size - 1][1])]
        else:
            anchors += [pair for n in range(size) for pair in zip(before[i + n], after[j + n], strict=True)]
    anchors.append((len(old), len(new)))
    return [
        Kept(a + run.old, b + run.new, run.size)
        for (a, b), (a_end, b_end) in pairwise(anchors)
        for run in _same_letters(old[a:a_end], new[b:b_end])
        if run.size
    ]


def _same_words(old: list[str], new: list[str]) -> list[Kept]:
    distance = Levenshtein.distance(old, new, score_cutoff=MOST_CHANGED_WORDS, score_hint=1)
    if distance > MOST_CHANGED_WORDS:
        raise WifaqError(_("This changes too many words for a correction. Import the text as a new document."))
    # The edit distance is quick, but would sooner replace a few words than shift them. So only its long runs are
    # trusted, and what lies between them is matched as a reader would: the longest shared passage first.
    runs, doubtful = [Kept(0, 0, 0)], []
    for block in Levenshtein.editops(old, new, score_hint=distance).as_matching_blocks():
        run = Kept(block.a, block.b, block.size)
        if 0 < run.size < _TRUSTED_WORDS:
            doubtful.append(run)
            continue
        i, j = runs[-1].old + runs[-1].size, runs[-1].new + runs[-1].size
        if (run.old - i) * (run.new - j) <= _MOST_PAIRS:
            doubtful = [Kept(i + a, j + b, size) for a, b, size in _shared(old[i : run.old], new[j : run.new])]
        runs += [*doubtful, run]
        doubtful = []
    return runs


def _shared(old: list[str], new: list[str]) -> list[Match]:
    return SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()[:-1]


def _slide(runs: list[Kept], old: list[str], new: list[str], edges: set[int]) -> None:
    """Move each plain insertion or deletion of words along the repeats around it, if that brings it to an edge."""
    for at in range(len(runs) - 1):
        left, right = runs[at : at + 2]
        i, j = left.old + left.size, left.new + left.size
        if (i == right.old) == (j == right.new) or i in edges:
            continue
        words, first, end = (new, j, right.new) if i == right.old else (old, i, right.old)
        back = ahead = 0
        while back < left.size and words[first - back - 1] == words[end - back - 1]:
            back += 1
        while ahead < right.size and words[first + ahead] == words[end + ahead]:
            ahead += 1
        by = min((by for by in range(-back, ahead + 1) if i + by in edges), key=abs, default=0)
        runs[at : at + 2] = left._replace(size=left.size + by), Kept(right.old + by, right.new + by, right.size - by)


def _same_letters(old: str, new: str) -> Iterator[Kept]:
    if old == new:
        yield Kept(0, 0, len(old))
    elif len(old) * len(new) <= _MOST_PAIRS:
        shared = _shared([*map(_key, old)], [*map(_key, new)])
        moved = {a + n: b + n for a, b, size in shared for n in range(size)}
        for token in _TOKEN.finditer(old):
            kept = [at for at in range(*token.span()) if at in moved]
            letters = "".join(old[at] for at in kept)
            if kept and _is_same_word(token[0], letters, new[moved[kept[0]] : moved[kept[-1]] + 1]):
                yield from (Kept(at, moved[at], 1) for at in kept)


@lru_cache(maxsize=100_000)
def _key(text: str) -> str:
    """Another spelling of alef is still the same letter, and a word with its vowels the same word."""
    return fold(text) or text


def _is_same_word(word: str, kept: str, respelled: str) -> bool:
    """Any two words share a letter or so by chance."""
    return 2 * len(fold(kept)) >= max(len(fold(word)), len(fold(respelled)))
