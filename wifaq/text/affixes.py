"""The stems that a word may have under its clitics and inflections, least changed first.

These are candidates for a dictionary look-up, not an analysis: most are not words. Words are spelling keys.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

NOUN, VERB = 1, 2  # bits; adjectives inflect as nouns
EITHER = NOUN | VERB


class Affix(NamedTuple):
    written: str
    restored: str  # what the dictionary form has in its place
    kinds: int
    definite: bool = False  # the article, or a pronoun that excludes it


class Cut(NamedTuple):
    """One way to take a word apart."""

    prefix: str
    suffix: str
    kinds: int
    conjunction: bool
    imperfect: bool
    definite: bool


_CONJUNCTIONS = ("", "و", "ف")
_PERSONS = ("ي", "ت", "ن", "ا")
_PRONOUNS = ("ه", "ها", "هم", "هما", "ك", "كم", "نا")


def _prefixes() -> list[Affix]:
    stems = [Affix("", "", EITHER), Affix("ب", "", NOUN), Affix("ل", "", EITHER), Affix("ك", "", NOUN)]
    stems += [Affix(article, "", NOUN, True) for article in ("ال", "بال", "كال", "لل", "هال", "عال")]
    stems.append(Affix("لل", "ل", NOUN, True))
    # The perfect of the derived forms has an alef that the imperfect drops: يستحق, استحق.
    stems += [
        Affix(tense + person, alef, VERB) for tense in ("", "س", "ب", "ل") for person in _PERSONS for alef in ("", "ا")
    ]
    return [stem._replace(written=conjunction + stem.written) for conjunction in _CONJUNCTIONS for stem in stems]


def _suffixes() -> list[Affix]:
    suffixes = [Affix("", "", EITHER), Affix("ه", "", NOUN), Affix("ات", "ة", NOUN), Affix("يا", "ي", NOUN)]
    suffixes += [Affix(ending, "", NOUN) for ending in ("ة", "ا", "ات", "ان", "تان", "تين")]
    suffixes += [Affix(ending, "", EITHER) for ending in ("ون", "ين")]
    suffixes += [Affix(ending, "", VERB) for ending in ("ت", "وا", "تم", "نا")]
    suffixes += [Affix("يت", "", VERB), Affix("ينا", "", VERB), Affix("يت", "ي", VERB), Affix("ينا", "ي", VERB)]
    for pronoun in (*_PRONOUNS, "ي"):
        suffixes += [
            Affix(ending + pronoun, restored, NOUN, True)
            for ending, restored in (("", ""), ("ت", "ة"), ("ات", "ة"), ("ات", ""), ("ائ", "اء"), ("اؤ", "اء"))
        ]
    for pronoun in (*_PRONOUNS, "ني"):
        suffixes += [Affix(ending + pronoun, "", VERB) for ending in ("", "ت", "و", "نا", "ون", "يت")]
    return suffixes


class _Table:
    """Affixes by their letters, to find all that one end of a word allows."""

    def __init__(self, affixes: list[Affix]) -> None:
        self.by_letters: dict[str, list[Affix]] = defaultdict(list)
        for affix in dict.fromkeys(affixes):
            self.by_letters[affix.written].append(affix)
        self.longest = max(map(len, self.by_letters))


_PREFIXES, _SUFFIXES = _Table(_prefixes()), _Table(_suffixes())
_SHORTEST_STEM = 2


@cache
def _cuts(start: str, end: str) -> list[tuple[str, int, int | None, str, int, Cut]]:
    """Every agreeing pair of a prefix of `start` and a suffix of `end`, with the slice that leaves the stem."""
    prefixes = [affix for size in range(len(start) + 1) for affix in _PREFIXES.by_letters.get(start[:size], ())]
    suffixes = [affix for size in range(len(end) + 1) for affix in _SUFFIXES.by_letters.get(end[len(end) - size :], ())]
    cuts = []
    for prefix in prefixes:
        for suffix in suffixes:
            kinds = prefix.kinds & suffix.kinds
            imperfect = prefix.kinds == VERB
            perfect = suffix.kinds == VERB and suffix.written.startswith(("ت", "يت", "ينا"))
            if kinds and not (prefix.definite and suffix.definite) and not (imperfect and perfect):
                cut = Cut(
                    prefix.written, suffix.written, kinds, prefix.written[:1] in ("و", "ف"), imperfect, prefix.definite
                )
                first, last = len(prefix.written), len(suffix.written)
                cuts.append(
                    (prefix.restored, first, -last or None, suffix.restored, first + last + _SHORTEST_STEM, cut)
                )
    return sorted(cuts, key=lambda found: (found[5].imperfect, found[4] - len(found[0]) - len(found[3])))


@cache
def _longest_prefix(start: str) -> str:
    return start if start in _PREFIXES.by_letters else _longest_prefix(start[:-1])


def _longest_suffix(end: str) -> str:
    while end not in _SUFFIXES.by_letters:
        end = end[1:]
    return end


def stems_among(word: str, known: frozenset[str] | set[str]) -> list[tuple[str, Cut]]:
    """The candidate stems of `word` that are in `known`, each with the cut that gives it."""
    size = len(word)
    return [
        (stem, cut)
        for before, first, last, after, least, cut in _cuts(
            _longest_prefix(word[: _PREFIXES.longest]), _longest_suffix(word[-_SUFFIXES.longest :])
        )
        if (stem := before + word[first:last] + after) in known and (size >= least or stem == word)
    ]
