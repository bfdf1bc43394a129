"""The rules that weigh an opinion by its own form, and against the others in the text."""

from wifaq.polarity.reading import Reading, apply

_MENTIONED = 0.5
_CRITICISM = 1.5
_TIE_BREAK = 1.1


def weigh_words(reading: Reading, rules: frozenset[str]) -> None:
    """Opinions are mostly asserted by indefinite adjectives; الحرب in a review is more often the subject."""
    topics, definite = "topics" in rules, "definite" in rules
    for first, match in reading.matches.items():
        word = reading.words[first]
        if (word.topical or word.definite) and reading.last_token[first] == first and match.score * match.prior > 0:
            if topics and word.topical:
                apply(match, "topics", "×", _MENTIONED)
            if definite and word.definite:
                apply(match, "definite", "×", _MENTIONED)


def weigh_text(reading: Reading, rules: frozenset[str]) -> None:
    matches = reading.matches.values()
    repetition, negative_weight = "repetition" in rules, "negative_weight" in rules
    seen: dict[tuple[str, bool], int] = {}
    for match in matches:
        if repetition:
            key = (match.entry.term if match.entry else "", match.score > 0)
            times = seen[key] = seen.get(key, 0) + 1
            if times > 1:
                apply(match, "repetition", "×", round(1 / times, 4))
        if negative_weight and match.score < 0:
            apply(match, "negative_weight", "×", _CRITICISM)
    if "first_word" in rules and not round(sum([match.score for match in matches]), 9):
        first = next((match for match in matches if match.score), None)
        if first:
            apply(first, "first_word", "×", _TIE_BREAK)
