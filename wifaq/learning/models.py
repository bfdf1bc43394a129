"""A classifier trained on all the examples, to label new texts with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.pipeline import Pipeline

from wifaq.errors import WifaqError
from wifaq.learning import svm
from wifaq.learning.features import Material
from wifaq.learning.folds import require_classes
from wifaq.learning.predictions import predictions
from wifaq.learning.results import Example, Prediction
from wifaq.learning.settings import LEARNED, Method, Settings, checked_methods, checked_settings
from wifaq.polarity.lexicon import Lexicon
from wifaq.progress import Progress, part, silent
from wifaq.translation import gettext as _

_TEXTS_PER_BATCH = 5000


@dataclass(frozen=True, eq=False)
class Model:
    method: Method
    settings: Settings
    lexicon: Lexicon
    examples: dict[str, int]  # how many of each label it was trained on
    terms: list[tuple[int, str]]  # the kind and the name of each column that the pipeline takes
    pipeline: Pipeline

    def predict(self, texts: Sequence[str], progress: Progress = silent, *, explain: bool = False) -> list[Prediction]:
        found: list[Prediction] = []
        for start in range(0, len(texts), _TEXTS_PER_BATCH):
            progress(start / len(texts))
            counts = self._counts(texts[start : start + _TEXTS_PER_BATCH])
            found += predictions(self.pipeline, counts, (lambda column: self.terms[column][1]) if explain else None)
        progress(1.0)
        return found

    @cached_property
    def _column_of(self) -> dict[tuple[int, str], int]:
        return {term: column for column, term in enumerate(self.terms)}

    def _counts(self, texts: Sequence[str]) -> sparse.csr_array:
        """The texts' features, in the columns that the pipeline was fitted on."""
        features = Material(texts, self.settings, self.lexicon).features(self.method)
        places = np.array([self._column_of.get(term, -1) for term in features.terms()], dtype=np.int32)
        known = np.flatnonzero(places >= 0)
        kept = features.matrix[:, known]
        shape = len(texts), len(self.terms)
        return sparse.csr_array((kept.data, places[known][kept.indices], kept.indptr), shape=shape).sorted_indices()


def train(
    examples: Sequence[Example],
    method: str = "best",
    settings: Settings | None = None,
    lexicon: Lexicon | None = None,
    progress: Progress = silent,
) -> Model:
    (chosen,) = checked_methods([method])
    if chosen not in LEARNED:
        raise WifaqError(
            _("“%(method)s” cannot be trained. Choose from: %(choices)s.")
            % {"method": method, "choices": ", ".join(LEARNED)}
        )
    settings = checked_settings(settings)
    labels: list[str] = [example.label for example in examples]
    require_classes(labels)
    material = Material([example.text for example in examples], settings, lexicon, part(progress, 0, 0.1))
    features = material.features(chosen, part(progress, 0.1, 0.8))
    columns, pipeline = svm.fit(chosen, features, np.arange(len(labels)), np.array(labels), settings)
    progress(1.0)
    return Model(chosen, settings, material.lexicon, dict(Counter(labels)), features.terms(columns), pipeline)
