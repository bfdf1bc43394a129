"""What `best` sees of a text: its words in several views, and the rule classifier's reading of it."""

from array import array
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from wifaq.learning.corpus import Corpus, Counts, Features, Stream, side_by_side
from wifaq.learning.folds import Rows
from wifaq.learning.settings import Settings
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.lexicon import Lexicon
from wifaq.polarity.preprocessing import negated_words
from wifaq.progress import Progress, part, reported
from wifaq.text.normalize import fold
from wifaq.text.tokens import WORD

NEGATED = "¬"

_WORD_OR_MARK = regex.compile(rf"{WORD.pattern}|\p{{P}}")
_EDGE = "|"
_LONG_WORD = 20
_RUN_LENGTHS = (3, 4)
_EDGE_WORDS = 6  # a verdict tends to open or close a text
_OPENING_LETTERS = 60
_FADING = 0.6  # of an opinion, with each other one between it and the edge of the text
# The matches that get a sum of their own, each with its bit: the verdicts, and those with a step of these kinds.
_TRAITS = {
    trait: 1 << place
    for place, trait in enumerate(("verdict", "amplifier", "attenuator", "contrast", "topics", "wishes", "ratings"))
}


class Block(IntEnum):
    LEMMAS = 0
    PAIRS = 1
    SPELLINGS = 2
    EXPRESSIONS = 3
    OPENING = 4
    CLOSING = 5
    LETTERS = 6
    WRITTEN_PAIRS = 7  # with punctuation and the edges of the text
    NEIGHBOURS = 8  # of any positive or negative expression
    RULES = 9  # scores; every other block holds presence


def features(corpus: Corpus, settings: Settings, lexicon: Lexicon, progress: Progress) -> Features:
    blocks = _blocks(corpus, settings, lexicon, progress)
    kinds = np.repeat(list(blocks), [block.matrix.shape[1] for block in blocks.values()]).astype(np.int8)
    # Joining is the peak of memory, so it is done on bytes, and the rule scores are then put back.
    scores = blocks[Block.RULES].matrix.data
    blocks[Block.RULES] = _presence(blocks[Block.RULES])
    matrix, name = side_by_side([blocks.pop(kind) for kind in list(blocks)])
    matrix.data = matrix.data.astype(np.float32)
    matrix.data[matrix.indices >= np.count_nonzero(kinds != Block.RULES)] = scores
    return Features(matrix, name, kinds)


def _presence(counts: Counts) -> Counts:
    matrix = counts.matrix
    ones = np.ones(matrix.nnz, dtype=np.int8)
    return Counts(sparse.csr_array((ones, matrix.indices, matrix.indptr), shape=matrix.shape), counts.name)


def _blocks(corpus: Corpus, settings: Settings, lexicon: Lexicon, progress: Progress) -> dict[Block, Counts]:
    lemmas = corpus.reduced("lemma", settings.analyzer, part(progress, 0, 0.2))
    expressions, neighbours, opinions = _opinions(corpus, settings, lexicon, part(progress, 0.2, 0.6))
    flags = array("b")
    for text in reported(corpus.texts, part(progress, 0.6, 0.9)):
        flags.extend(negated_words(text))
    negated = np.asarray(flags, dtype=np.int32)
    marked = lemmas._replace(
        terms=lemmas.terms + [NEGATED + term for term in lemmas.terms],
        tokens=lemmas.tokens + len(lemmas.terms) * negated,
    )
    before, after = _places(marked)
    spellings = corpus.reduced("surface")
    blocks = {
        Block.LEMMAS: marked.counts(),
        Block.PAIRS: marked.counts(2),
        Block.SPELLINGS: spellings.counts(),
        Block.EXPRESSIONS: expressions.counts(),
        Block.OPENING: marked.where(before < _EDGE_WORDS).counts(),
        Block.CLOSING: marked.where(after < _EDGE_WORDS).counts(),
    }
    del before, after
    blocks = {kind: _presence(block) for kind, block in blocks.items()}
    written = Stream.of([_EDGE, *_WORD_OR_MARK.findall(text), _EDGE] for text in corpus.texts)
    written = written.renamed(map(fold, written.terms))
    written_pairs = _presence(written.counts(2))  # before the largest block is there to add to its cost
    blocks[Block.LETTERS] = _presence(_letter_runs(blocks[Block.SPELLINGS], spellings.terms))
    blocks[Block.WRITTEN_PAIRS] = written_pairs
    blocks[Block.NEIGHBOURS] = _presence(neighbours.counts())
    blocks[Block.RULES] = _rule_scores(expressions, opinions, marked, negated)
    return blocks


def _opinions(
    corpus: Corpus, settings: Settings, lexicon: Lexicon, progress: Progress
) -> tuple[Stream, Stream, NDArray[np.float64]]:
    """The rule classifier's matches; their neighbours; and a row for each with its score, prior, offset and traits."""
    classifier = LexiconClassifier(lexicon, analyzer=settings.analyzer).fit()
    gives_verdict = classifier.scorer_.vocabulary.gives_verdict
    numbers = array("d")

    def names(text: str) -> Iterator[str]:
        for match in classifier.explain(text).expressions:
            traits = _TRAITS["verdict"] if match.entry and gives_verdict(match.entry.term) else 0
            for step in match.steps:
                traits |= _TRAITS.get(step.kind, 0)
            numbers.extend((match.score, match.prior, match.start, traits))
            term = match.entry.term if match.entry else text[match.start : match.end]
            sign = "⊕" if match.score > 0 else "⊖"
            before = _WORD_OR_MARK.findall(text, max(match.start - _LONG_WORD, 0), match.start)
            after = _WORD_OR_MARK.search(text, match.end)
            yield NEGATED + term if match.score * match.prior < 0 else term
            yield f"{before[-1] if before else _EDGE} {sign}"
            yield f"{sign} {after[0] if after else _EDGE}"

    stream = Stream.of(map(names, reported(corpus.texts, progress)))
    stream = stream.renamed(map(fold, stream.terms))
    is_match = np.arange(len(stream.tokens)) % 3 == 0
    return stream.where(is_match), stream.where(~is_match), np.asarray(numbers).reshape(-1, 4)


def _places(stream: Stream) -> tuple[Rows, Rows]:
    """How many tokens of its text come before each token, and how many after."""
    bounds, places = stream.bounds(), np.arange(len(stream.rows))
    return places - bounds[stream.rows], bounds[stream.rows + 1] - 1 - places


def _letter_runs(counts: Counts, spellings: list[str]) -> Counts:
    """Each distinct word is cut once; a product then gives the runs of every text."""
    letters = Stream.of(f"_{word}_" for word in spellings)
    runs = side_by_side([letters.counts(length) for length in _RUN_LENGTHS])
    return Counts(counts.matrix @ runs.matrix, runs.name)


def _rule_scores(expressions: Stream, opinions: NDArray[np.float64], words: Stream, negated: Rows) -> Counts:
    """Sums of the matches' scores, each about 1 in size, so that the SVM can weigh the rules anew."""
    score, prior, offset, traits = opinions.T
    before, after = _places(expressions)
    matches, length = np.diff(expressions.bounds()), np.diff(words.bounds())
    spread = np.sqrt(matches + 1)

    def total(values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(expressions.rows, values, expressions.size).astype(np.float64)

    columns = {
        "overall": np.tanh(total(score) / spread / 2),
        "balance": total(score) / (total(abs(score)) + 1),
        "first": np.tanh(total(score * _FADING**before) / 2),
        "last": np.tanh(total(score * _FADING**after) / 2),
        "opening": np.tanh(total(score * np.exp(-offset / _OPENING_LETTERS)) / 2),
        "operators": total(score * (prior == 0)) / spread,
        "no match": matches == 0,
        "length": np.log1p(length) / 3,
        "negated": 2 * np.bincount(words.rows, negated, words.size) / (length + 3),
    }
    for size in (2, 1, -1, -2):
        columns[f"{size} kept"] = total(score * (prior == size) * (score * size > 0)) / spread / 2
        columns[f"{size} reversed"] = total(score * (prior == size) * (score * size < 0)) / spread / 2
    for trait, bit in _TRAITS.items():
        columns[trait] = np.tanh(total(score * (traits.astype(np.int32) & bit > 0)) / 4)
    matrix = sparse.csr_array(np.column_stack(list(columns.values())).astype(np.float32))
    return Counts(matrix, list(columns).__getitem__)
