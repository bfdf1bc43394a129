"""A lexicon as SKCM's keywords, in the same reduced form as the texts."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from scipy import sparse

from wifaq.learning.corpus import Corpus, Stream
from wifaq.learning.folds import Rows
from wifaq.polarity.lexicon import Lexicon

Keywords = dict[tuple[str, ...], int]


def keyword_signs(lexicon: Lexicon, reduce: Callable[[Corpus], Stream]) -> Keywords:
    """1 or -1 for each reduced word or phrase; 0 where a positive and a negative entry coincide."""
    stream = reduce(Corpus([entry.term for entry in lexicon.entries]))
    signs: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for entry, tokens in zip(lexicon.entries, stream.by_text(), strict=True):
        signs[tuple(stream.terms[token] for token in tokens)].add(1 if entry.polarity == "positive" else -1)
    return {keyword: sum(both) for keyword, both in signs.items() if keyword}


def with_phrases(stream: Stream, keywords: Keywords) -> tuple[Stream, list[int]]:
    """The stream with each phrase as a term at its first word, and the places of the phrases' other words.

    The longest phrase wins.
    """
    number_of = {term: number for number, term in enumerate(stream.terms)}
    terms, phrases = list(stream.terms), {}
    for keyword in keywords:
        if len(keyword) > 1 and all(term in number_of for term in keyword):
            phrases[tuple(number_of[term] for term in keyword)] = len(terms)
            terms.append(" ".join(keyword))

    tokens, rows = stream.tokens.copy(), stream.rows
    lengths = sorted({len(phrase) for phrase in phrases}, reverse=True)
    consumed: list[int] = []
    for start in _openings(tokens, list(phrases), len(terms)):
        if consumed and start <= consumed[-1]:
            continue
        ahead = tuple(tokens[start : start + lengths[0]].tolist())
        for length in lengths:
            if length <= len(ahead) and ahead[:length] in phrases and rows[start] == rows[start + length - 1]:
                tokens[start] = phrases[ahead[:length]]
                consumed += range(start + 1, start + length)
                break
    return stream._replace(terms=terms, tokens=tokens), consumed


def _openings(tokens: Rows, phrases: list[tuple[int, ...]], size: int) -> list[int]:
    """The places where the first two words of some phrase occur."""
    if not phrases or len(tokens) < 2:
        return []
    first, second = np.array([phrase[:2] for phrase in phrases]).T
    pairs = sparse.csr_array((np.ones(len(phrases), dtype=bool), (first, second)), shape=(size, size))
    places: list[int] = np.flatnonzero(pairs[tokens[:-1], tokens[1:]]).tolist()
    return places
