"""The rule classifier's verdicts in the same form as an SVM's."""

import math
from collections.abc import Sequence

from wifaq.learning.results import TERMS_PER_PREDICTION, Prediction, Term
from wifaq.learning.settings import Settings
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.explanation import Explanation
from wifaq.polarity.lexicon import Lexicon
from wifaq.progress import Progress, reported, silent


def rule_classifier(lexicon: Lexicon | None, settings: Settings) -> LexiconClassifier:
    return LexiconClassifier(lexicon, analyzer=settings.analyzer, **settings.rule_choices)


def rule_predictions(
    texts: Sequence[str],
    settings: Settings,
    lexicon: Lexicon | None,
    progress: Progress = silent,
    *,
    explain: bool = False,
) -> list[Prediction]:
    classifier = rule_classifier(lexicon, settings)
    return [_prediction(classifier.explain(text), explain) for text in reported(texts, progress)]


def _prediction(explanation: Explanation, explain: bool) -> Prediction:
    matches = explanation.expressions
    weightiest = sorted(matches, key=lambda match: -abs(match.score))[:TERMS_PER_PREDICTION] if explain else []
    terms = tuple(Term(explanation.text[match.start : match.end], match.score) for match in weightiest)
    if explanation.polarity == "undetermined":
        return Prediction(None, 0.0, terms)
    # Many expressions that agree are surer than one.
    evidence = abs(sum(match.score for match in matches)) / math.sqrt(len(matches))
    return Prediction(explanation.polarity, round(1 / (1 + math.exp(-min(evidence, 30))), 6), terms)
