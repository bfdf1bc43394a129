"""The rules that weigh an opinion by its place in the sentence: contrast, conditions, wishes, questions."""

from collections import Counter

from wifaq.polarity.reading import Cue, Reading, apply
from wifaq.polarity.vocabulary import CLAUSE, SENTENCE

_BEFORE_CONTRAST = 0.5
_UNASSERTED = 0.25
_HEDGED = 0.5
_UNMET = -0.5
_CRITICISM = 1.5
_TIE_BREAK = 1.1
# Punctuation is scarce in Arabic, so a marker's clause also ends after this many words.
_CLAUSE_WORDS = 5
_SENTENCE_WORDS = 15

# role: (rule, factor for praise, factor for criticism)
_MOODS = {
    "concession": ("concession", _HEDGED, _HEDGED),
    "conditionals": ("conditionals", _UNASSERTED, _HEDGED),
    "wishes": ("wishes", _UNASSERTED, 1.0),
    "unmet_wish": ("wishes", _UNMET, _UNASSERTED),
    "modality": ("modality", _HEDGED, _HEDGED),
    "questions": ("questions", _UNASSERTED, 1.0),
}


def _weigh(reading: Reading, cue: Cue, rule: str, tokens: range, praise: float, criticism: float) -> None:
    operator = None
    for position in tokens:
        match = reading.matches.get(position)
        if match and (factor := praise if match.score > 0 else criticism) != 1:
            if operator is None:
                operator = reading.add_operator(cue, rule, min(tokens), max(tokens))
            apply(match, rule, "×", factor, operator)


def weigh_clauses(reading: Reading, rules: frozenset[str]) -> None:
    for cue in reading.cues_of("contrast", *_MOODS):
        if cue.role.name != "contrast":
            rule, praise, criticism = _MOODS[cue.role.name]
            if rule in rules:
                _weigh(reading, cue, rule, reading.reach(cue.last, 1, _CLAUSE_WORDS, CLAUSE), praise, criticism)
        elif "contrast" in rules:
            before = reading.reach(cue.first, -1, _SENTENCE_WORDS, SENTENCE)
            _weigh(reading, cue, "contrast", before, _BEFORE_CONTRAST, _BEFORE_CONTRAST)


def override_spoiled_praise(reading: Reading) -> None:
    """In نظافة سيئة and سوء النظافة the positive word only names what is criticised."""
    matches = reading.matches
    for first, match in matches.items():
        after = reading.last_token[first] + 1
        if (following := matches.get(after)) and match.score * following.score < 0 and not reading.words[after].joined:
            praise = match if match.score > 0 else following
            if match.entry and following.entry and match.score * match.prior > 0 < following.score * following.prior:
                apply(praise, "spoiled_praise", "×", 0.0)


def weigh_text(reading: Reading, rules: frozenset[str]) -> None:
    """The rules that look at the whole text."""
    matches = reading.matches.values()
    if "repetition" in rules and len(matches) > 1:
        seen: Counter[tuple[str, bool]] = Counter()
        for match in matches:
            key = (match.entry.term if match.entry else "", match.score > 0)
            seen[key] += 1
            if seen[key] > 1:
                apply(match, "repetition", "×", round(1 / seen[key], 2))
    if "negative_weight" in rules:
        for match in matches:
            if match.score < 0:
                apply(match, "negative_weight", "×", _CRITICISM)
    if "first_word" in rules and not round(sum([match.score for match in matches]), 9):
        first = next((match for match in matches if match.score), None)
        if first:
            apply(first, "first_word", "×", _TIE_BREAK)
