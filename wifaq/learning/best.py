"""`best`: a linear SVM on words, word pairs, letter runs and the rule classifier's scores."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from wifaq.learning.corpus import Corpus, Counts, Features, Stream, side_by_side
from wifaq.learning.folds import Rows
from wifaq.learning.pacing import reported
from wifaq.learning.settings import Settings
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.lexicon import Lexicon
from wifaq.polarity.preprocessing import negated_words
from wifaq.progress import Progress, part

WORDS, LETTERS, RULES = range(3)


def features(corpus: Corpus, settings: Settings, lexicon: Lexicon, progress: Progress) -> Features:
    lemmas = corpus.reduced("lemma", settings.analyzer, part(progress, 0, 0.2))
    classifier = LexiconClassifier(lexicon, analyzer=settings.analyzer)
    negated, scores = [], []
    for text in reported(corpus.texts, part(progress, 0.2, 1)):
        negated += negated_words(text)
        matches = classifier.explain(text).expressions
        scores.append(np.tanh(sum(match.score for match in matches) / 2 / max(len(matches), 1) ** 0.5))
    marked = lemmas._replace(
        terms=lemmas.terms + ["¬" + term for term in lemmas.terms],
        tokens=lemmas.tokens + len(lemmas.terms) * np.array(negated, dtype=np.intp),
    )
    spellings = corpus.reduced("surface", settings.analyzer)
    runs = Stream.of(
        [padded[start : start + size] for size in (3, 4, 5) for start in range(len(padded) - size + 1)]
        for padded in (f"_{word}_" for word in spellings.terms)
    ).counts()
    blocks = [
        side_by_side([marked.counts(1), marked.counts(2)]),
        Counts(spellings.counts().matrix @ runs.matrix, runs.name),
        Counts(sparse.csr_array(np.array(scores, dtype=np.float32)[:, None]), lambda column: "⟨lexicon⟩"),
    ]
    for block in blocks[:RULES]:
        block.matrix.data[:] = 1
    return Features(*side_by_side(blocks), np.repeat(range(3), [block.matrix.shape[1] for block in blocks]))


def vocabulary(counts: sparse.csr_array, kinds: Rows) -> Rows:
    return np.flatnonzero((counts.sum(axis=0) > 1) | (kinds == RULES))


class NaiveBayesWeighting(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, blocks: Rows) -> None:
        self.blocks = blocks

    def fit(self, X: sparse.csr_array, y: Any) -> Self:
        members = (y[:, None] == np.unique(y)).astype(np.float32)
        self.weights_ = np.ones(X.shape[1])
        for block in (WORDS, LETTERS):
            counts = X[:, self.blocks == block].T @ members + 1
            if len(counts):
                self.weights_[self.blocks == block] = np.ptp(np.log(counts / counts.sum(axis=0)), axis=1)
        return self

    def transform(self, X: sparse.csr_array) -> sparse.csr_array:
        parts = [X @ sparse.diags_array(self.weights_ * (self.blocks == block)) for block in range(3)]
        return normalize(parts[WORDS]) + normalize(parts[LETTERS]) + parts[RULES] / 2


def pipeline(kinds: Rows, settings: Settings) -> Pipeline:
    return make_pipeline(
        NaiveBayesWeighting(kinds), LinearSVC(C=0.2 * settings.c, dual=True, tol=1e-2, random_state=settings.seed)
    )
