"""The sentiment keywords co-occurrence measure."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

_RARE_TERM_DAMPING = 5


class SKCM(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Weight each term by the keyword balance of the texts that contain it. Labels are not used.

    Takes a matrix of term counts, a row per text. Sparse input stays sparse.

    Parameters
    ----------
    keywords : array of shape (n_terms,), default=None
        1 for a positive keyword, -1 for a negative one and 0 for any other term. None means no keywords.
    frequency : bool, default=False
        Multiply the weights by term frequency (SKCM×TF) instead of presence.
    centred : bool, default=False
        Not in the paper: subtract the mean balance, and damp the weights of common terms.

    Attributes
    ----------
    weights_ : array of shape (n_terms,)

    Examples
    --------
    >>> SKCM(keywords=[0, 1, -1]).fit_transform([[1, 1, 0], [0, 1, 0], [1, 0, 2]]).tolist()
    [[0.0, 2.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, -1.0]]
    """

    def __init__(self, keywords: ArrayLike | None = None, *, frequency: bool = False, centred: bool = False) -> None:
        self.keywords = keywords
        self.frequency = frequency
        self.centred = centred

    def fit(self, X: Any, y: object = None) -> Self:
        presence = (self._counts(X, reset=True) > 0).astype(np.float64)
        terms = presence.shape[1]
        signs = np.zeros(terms) if self.keywords is None else np.sign(np.asarray(self.keywords, dtype=np.float64))
        if signs.shape != (terms,):
            raise ValueError(f"keywords has shape {signs.shape}, but X has {terms} terms.")
        balances = presence @ signs
        if self.centred:
            texts_with_term = presence.T @ np.ones_like(balances)
            self.weights_ = presence.T @ (balances - balances.mean()) / np.sqrt(texts_with_term + _RARE_TERM_DAMPING)
        else:
            self.weights_ = presence.T @ balances
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        weighted = self._counts(X, reset=False)
        values, columns = (weighted.data, weighted.indices) if sparse.issparse(weighted) else (weighted, slice(None))
        if not self.frequency:
            values[...] = values > 0
        values *= self.weights_[columns]
        return weighted

    def _counts(self, X: Any, *, reset: bool) -> Any:
        counts = validate_data(self, X, accept_sparse="csr", dtype=np.float64, copy=True, reset=reset)
        check_non_negative(counts, "SKCM")
        if sparse.issparse(counts):
            counts.sum_duplicates()
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags
