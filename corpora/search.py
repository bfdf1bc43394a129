"""Finding segments by their words, whatever their diacritics, tatweel or spelling of alef, or by lemma."""

import re
from functools import cache
from itertools import groupby

import regex
from django.db.models import QuerySet

from corpora.models import Segment
from wifaq.text.affixes import stems_among
from wifaq.text.morphology import Analyzer
from wifaq.text.normalize import bare, fold
from wifaq.text.patterns import could_be_adjective
from wifaq.text.spelling import spelling_key
from wifaq.text.tokens import tokenize, words

Range = tuple[int, int]

MOST_TERMS = 20
_TERM = re.compile(r'["«“]([^"«»“”]+)["»”]|(\S+)')
_LETTER = regex.compile(r"\X")
_WEAK_LETTERS = "اويءئؤه"  # folded; inflection changes or drops them


class TextSearch:
    """Every word, or phrase in quotation marks, must occur. It may be part of a longer word."""

    def __init__(self, query: str) -> None:
        terms = (fold(phrase or word).split() for phrase, word in _TERM.findall(query))
        self.terms = [term for term in terms if term][:MOST_TERMS]
        self.patterns = [re.compile(r"\s+".join(map(re.escape, term))) for term in self.terms]

    def find(self, segments: QuerySet[Segment]) -> list[int]:
        if not self.terms:
            return []
        for word in [word for term in self.terms for word in term][:MOST_TERMS]:
            segments = segments.filter(folded__contains=word)
        rows = segments.order_by("position").values_list("pk", "folded")
        return [pk for pk, folded in rows if all(pattern.search(folded) for pattern in self.patterns)]

    def highlights(self, text: str) -> list[Range]:
        """Whole letters, each with its marks."""
        letters = [(letter.span(), fold(letter[0])) for letter in _LETTER.finditer(text)]
        origins = [place for place, plain in letters for _character in plain]
        folded = "".join(plain for _place, plain in letters)
        found = (match.span() for pattern in self.patterns for match in pattern.finditer(folded))
        return sorted((origins[start][0], origins[end - 1][1]) for start, end in found)


class LemmaSearch:
    """Every word must occur in some form."""

    def __init__(self, query: str, analyzer: Analyzer) -> None:
        self.lemmas = [_Lemma(word, analyzer) for word in words(bare(query))[:MOST_TERMS]]

    def find(self, segments: QuerySet[Segment]) -> list[int]:
        if not self.lemmas:
            return []
        for lemma in self.lemmas:
            segments = segments.filter(folded__regex=lemma.outline.pattern)
        rows = segments.order_by("position").values_list("pk", "text")
        return [pk for pk, text in rows if all(any(map(lemma.is_in, text.split())) for lemma in self.lemmas)]

    def highlights(self, text: str) -> list[Range]:
        return [(start, end) for start, end, word in tokenize(text) if any(lemma.is_in(word) for lemma in self.lemmas)]


class _Lemma:
    """A word of the query. Only words that have its strong consonants in order reach the analyser, which is slow."""

    def __init__(self, word: str, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self.forms = self._readings(word)
        self.outline = re.compile("|".join(sorted({_outline(fold(form)) for form in self.forms})))
        self.is_in = cache(self._is_in)

    def _readings(self, word: str) -> set[str]:
        lemma = self.analyzer.lemma(word)
        # simplemma lists many feminine adjectives, such as رائعة, as lemmas of their own.
        masculine = lemma[:-1] if lemma.endswith("ة") and could_be_adjective(lemma[:-1]) else lemma
        return {spelling_key(form) for form in (word, lemma, masculine)}

    def _is_in(self, chunk: str) -> bool:
        return any(self._is_form(word) for word in words(bare(chunk)) if self.outline.search(fold(word)))

    def _is_form(self, word: str) -> bool:
        if self._readings(word) & self.forms:
            return True
        # A dictionary lists few words with clitics; one that it does list is not to be taken apart (بحر, حر).
        return self.analyzer.listed_lemma(word) is None and bool(stems_among(spelling_key(word), self.forms))


def _outline(folded: str) -> str:
    """A pattern that both Python and PostgreSQL read. A first م or ت is often no part of the root."""
    strong = [letter for letter, _run in groupby(folded) if letter not in _WEAK_LETTERS]
    if len(strong) > 3 and strong[0] in "مت":
        del strong[0]
    return "[^ ]{0,3}".join(map(re.escape, strong[:6] or folded[:1]))
