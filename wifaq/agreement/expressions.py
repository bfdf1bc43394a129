"""Agreement on expressions: where they are, and what they are said to be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, islice
from operator import attrgetter

import numpy as np
from msgspec import Struct

from wifaq.agreement.coefficients import Counts, pair_matrices
from wifaq.agreement.confusion import Confusion
from wifaq.agreement.spans import SpanMatch, SpanTally
from wifaq.agreement.study import MISSING, by_name, measured_segments
from wifaq.agreement.word_offsets import word_offsets
from wifaq.records import CLASSES, INTENSITIES, INTRODUCER_KINDS, SIGNS, Document, Expression
from wifaq.translation import gettext as _

TOKEN_LABELS = ("inside", "outside")
_BATCH = 2000  # segments whose words are held in memory together

Names = tuple[str, str]


class Marked(Struct, gc=False):
    """A segment's text and each annotator's expressions on it. None means that they were not asked to mark any."""

    text: str
    expressions: Mapping[str, Sequence[Expression] | None]
    start: int = 0  # of the text, where the expressions' offsets are the document's


class Attribute(Confusion, kw_only=True):
    """Agreement on one attribute of the aligned spans that both annotators gave it to."""

    unfilled: int  # aligned spans that one or both left without it
    one_sided: int  # of those, the ones to which one annotator did give it


class ExpressionPair(Struct, kw_only=True):
    annotators: Names
    n: int  # segments on which both did expression work
    identical: int  # segments whose expressions are the same in every respect
    exact: SpanMatch
    overlapping: SpanMatch
    span_reason: str | None  # why F1 is undefined
    tokens: Confusion  # each word is inside an expression or outside
    polarity: Attribute
    intensity: Attribute
    four_classes: Attribute
    introducer: Attribute


def marked_segments(documents: Iterable[Document]) -> Iterator[Marked]:
    for _place, document, segment in measured_segments(documents):
        expressions = {annotation.annotator: annotation.expressions for annotation in segment.annotations}
        yield Marked(document.text[segment.start : segment.end], expressions, segment.start)


def measure_expressions(segments: Iterable[Marked], *, annotators: Sequence[str] | None = None) -> list[ExpressionPair]:
    """Every pair that marked some segment in common, in the order of their names or of the chosen `annotators`."""
    tallies: dict[Names, SpanTally] = defaultdict(SpanTally)
    tokens: dict[Names, Counts] = defaultdict(lambda: np.zeros((2, 2), np.int64))
    ordered = by_name if annotators is None else lambda names: [name for name in annotators if name in names]
    everyone: set[str] = set()
    remaining = iter(segments)
    while batch := list(islice(remaining, _BATCH)):
        work: dict[str, dict[int, Sequence[Expression]]] = defaultdict(dict)
        for at, segment in enumerate(batch):
            for name, expressions in segment.expressions.items():
                if expressions is not None:
                    work[name][at] = expressions
        names = ordered(work)
        everyone.update(names)
        if len(names) < 2:
            continue
        for (first, second), matrix in _token_matrices(batch, [work[name] for name in names]).items():
            pair = names[first], names[second]
            ours, theirs = work[pair[0]], work[pair[1]]
            tokens[pair] += matrix
            for at in ours.keys() & theirs.keys():
                tallies[pair].add(ours[at], theirs[at])
    return [_pair(pair, tallies[pair], tokens[pair]) for pair in combinations(ordered(everyone), 2) if pair in tallies]


def _token_matrices(
    batch: Sequence[Marked], work: Sequence[Mapping[int, Sequence[Expression]]]
) -> dict[tuple[int, int], Counts]:
    """A word is inside if an expression covers any part of it."""
    words = word_offsets([segment.text for segment in batch])
    words_per_segment = np.diff(np.searchsorted(words.starts, words.text_starts))
    shifts = words.text_starts[:-1] - np.array([segment.start for segment in batch])
    codes = np.empty((len(words.starts), len(work)), np.int8)
    for column, marked in enumerate(work):
        annotated = np.zeros(len(batch), bool)
        annotated[list(marked)] = True
        owners = np.repeat(list(marked), list(map(len, marked.values())))
        expressions = list(chain.from_iterable(marked.values()))
        starts, ends = (
            np.clip(
                np.fromiter(map(attrgetter(edge), expressions), np.intp) + shifts[owners],
                words.text_starts[owners],
                words.text_starts[owners + 1],
            )
            for edge in ("start", "end")
        )
        opened = np.bincount(np.searchsorted(words.ends, starts, "right"), minlength=len(codes) + 1)
        closed = np.bincount(np.searchsorted(words.starts, ends), minlength=len(codes) + 1)
        outside = np.cumsum(opened - closed)[:-1] == 0
        codes[:, column] = np.where(np.repeat(annotated, words_per_segment), outside, MISSING)
    return pair_matrices(codes, len(TOKEN_LABELS))


def _pair(annotators: Names, tally: SpanTally, tokens: Counts) -> ExpressionPair:
    # Few combinations of attributes occur, so count those once and derive each matrix from the counts.
    kinds = Counter(
        (
            *(a.polarity, b.polarity, a.intensity, b.intensity),
            *(a.introducer.kind if a.introducer else None, b.introducer.kind if b.introducer else None),
        )
        for a, b in tally.pairs
    )
    counts = kinds.items()
    classes = [((k[2] and f"{k[0]}-{k[2]}", k[3] and f"{k[1]}-{k[3]}"), count) for k, count in counts]
    return ExpressionPair(
        annotators=annotators,
        n=tally.segments,
        identical=tally.identical,
        exact=tally.exact(),
        overlapping=tally.overlapping(),
        span_reason=None if tally.first or tally.second else _("Neither annotator marked any expression."),
        tokens=Confusion.of(tokens, TOKEN_LABELS, _("These segments have no words.")),
        polarity=_attribute(SIGNS, [(kind[0:2], count) for kind, count in counts]),
        intensity=_attribute(INTENSITIES, [(kind[2:4], count) for kind, count in counts]),
        four_classes=_attribute(CLASSES, classes),
        introducer=_attribute(INTRODUCER_KINDS, [(kind[4:6], count) for kind, count in counts]),
    )


def _attribute(labels: Sequence[str], counts: Sequence[tuple[Sequence[str | None], int]]) -> Attribute:
    matrix = np.zeros((len(labels), len(labels)), np.int64)
    unfilled = one_sided = 0
    for (first, second), count in counts:
        if first and second:
            matrix[labels.index(first), labels.index(second)] += count
        else:
            unfilled += count
            one_sided += count if first or second else 0
    if_empty = _("No matching span was given this by both annotators.") if unfilled else _("No spans match.")
    return Attribute.of(matrix, labels, if_empty, unfilled=unfilled, one_sided=one_sided)
