"""From a fitted pipeline to labels, confidences and the terms behind them."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.pipeline import Pipeline

from wifaq.learning import svm
from wifaq.learning.results import TERMS_PER_PREDICTION, Prediction, Term

TERMS_PER_LIST = 30

_SHARPNESS = 1.5  # of two classes, a text on the SVM's margin gets a confidence of 0.95


def predictions(
    pipeline: Pipeline, counts: sparse.csr_array, name: Callable[[int], str] | None = None
) -> list[Prediction]:
    """Given the `name` of each column, every prediction carries its weightiest terms."""
    weighted = pipeline[:-1].transform(counts)
    margins = svm.margins(pipeline, weighted)
    ranked = np.argsort(-margins, axis=1, kind="stable")
    labels = pipeline.classes_[ranked[:, 0]].tolist()
    confidences = softmax(_SHARPNESS * margins.astype(np.float64), axis=1).max(axis=1).round(6).tolist()
    if name is None:
        return list(map(Prediction, labels, confidences))

    coefficients = svm.coefficients(pipeline)
    terms = []
    for (start, end), (first, second) in zip(pairwise(weighted.indptr), ranked[:, :2], strict=True):
        columns = weighted.indices[start:end]
        pulls = weighted.data[start:end] * (coefficients[first, columns] - coefficients[second, columns]) / 2
        order = np.argsort(-abs(pulls), kind="stable")[:TERMS_PER_PREDICTION]
        terms.append(tuple(_term(name(columns[place]), pulls[place]) for place in order if pulls[place]))
    return list(map(Prediction, labels, confidences, terms))


def polarity_weights(pipeline: Pipeline) -> svm.Values:
    """Each term's pull toward positive and away from negative."""
    signs = np.array([{"positive": 1, "negative": -1}.get(label, 0) for label in pipeline.classes_])
    weights: svm.Values = signs @ svm.coefficients(pipeline) / abs(signs).sum()
    return weights


def extremes(weights: NDArray[np.float64], name: Callable[[int], str]) -> tuple[list[Term], list[Term]]:
    """The terms with the highest weights above 0, and those with the lowest below."""

    def toward(sign: int) -> list[Term]:
        order = np.argsort(-sign * weights, kind="stable")[:TERMS_PER_LIST]
        return [_term(name(column), weights[column]) for column in order if sign * weights[column] > 0]

    return toward(1), toward(-1)


def _term(name: str, weight: float) -> Term:
    return Term(name, round(float(weight), 5))
