"""Lemmas and roots behind one interface. Analysers load on first use and see each distinct word once."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Literal, NamedTuple

from wifaq.errors import WifaqError
from wifaq.translation import gettext as _

AnalyzerName = Literal["simplemma", "alkhalil"]

_remembered = lru_cache(maxsize=500_000)


class Analyzer(NamedTuple):
    """Both functions take and return a word without diacritics; an unknown word comes back as it is."""

    lemma: Callable[[str], str]
    root: Callable[[str], str]


def installed_analyzers() -> list[AnalyzerName]:
    return ["simplemma", "alkhalil"] if find_spec("farahidi") else ["simplemma"]


@cache
def analyzer(name: AnalyzerName = "simplemma") -> Analyzer:
    if name not in installed_analyzers():
        raise WifaqError(_("The analyser “%(name)s” is not installed.") % {"name": name})
    return Analyzer(_remembered(_simplemma_lemma), _remembered(_isri_root))


def _simplemma_lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, lang="ar")


@cache
def _isri() -> Callable[[str], str]:
    from nltk.stem.isri import ISRIStemmer  # costs over a second, so only when roots are asked for

    stem: Callable[[str], str] = ISRIStemmer().stem
    return stem


def _isri_root(word: str) -> str:
    return _isri()(word)
