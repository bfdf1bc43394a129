"""What the learned classifiers borrow from the rule classifier: stop words and the reach of negation."""

from bisect import bisect_left
from functools import cache

from wifaq.polarity.lexicon import Lexicon, default_operators
from wifaq.polarity.negation import negation_scopes
from wifaq.polarity.reading import Reading
from wifaq.polarity.settings import PRESETS
from wifaq.polarity.vocabulary import Vocabulary
from wifaq.text.normalize import fold
from wifaq.text.tokens import tokenize


@cache
def stop_words() -> frozenset[str]:
    """The default stop words, folded. Negators, intensifiers and discourse markers are not among them."""
    return frozenset(map(fold, default_operators().stop_words))


@cache
def _operators_only() -> Vocabulary:
    return Vocabulary(Lexicon(), "simplemma", PRESETS["default"].rules)


def negated_words(text: str) -> list[bool]:
    """For each of `tokens.words(text)`, whether it lies in a negator's scope under the default preset."""
    reading = Reading(text, _operators_only())
    starts = [token.start for token in tokenize(text)]
    negated = [False] * len(starts)
    for scope in negation_scopes(reading, PRESETS["default"]):
        if scope.kind == "negation" and scope.tokens:
            start, end = reading.span(scope.tokens[0], scope.tokens[-1])
            for position in range(bisect_left(starts, start), bisect_left(starts, end)):
                negated[position] = True
    return negated
