"""Which words each negator reaches."""

import re

from msgspec import Struct

from wifaq.polarity.reading import Cue, Reading
from wifaq.polarity.settings import Settings
from wifaq.polarity.vocabulary import CLAUSE, NO_BOUNDARY

_IMPERFECT_VERB = re.compile("(?!ال)[يتنا].*[^ة]")
_RIGHT = ("negator", "fused_negator", "film_or_negator", "absence")
_LEFT = ("left_negator", "left_absence")
_CLEFT_PRONOUNS = ("هو", "هي")
_ABSENCE_WINDOW = 2


class Scope(Struct, gc=False):
    cue: Cue
    tokens: range
    kind: str = "negation"  # or why it does not negate: "reinforcement", "double_negation"
    restricted: bool = False  # by إلا


def negation_scopes(reading: Reading, settings: Settings) -> list[Scope]:
    scopes: list[Scope] = []
    for cue in reading.cues_of(*_RIGHT, *_LEFT):
        if reading.role_at(cue.first) in _LEFT:
            scope = _left_scope(reading, cue, scopes, settings)
        else:
            scope = _right_scope(reading, cue, settings) if _negates(reading, cue, settings) else None
            if scope and scopes and "double_negation" in settings.rules and _cancels(reading, scopes[-1], cue):
                scope.kind = scopes[-1].kind = "double_negation"
        if scope:
            scopes.append(scope)
    return scopes


def _negates(reading: Reading, cue: Cue, settings: Settings) -> bool:
    following = reading.key_at(cue.last + 1)
    if reading.role_at(cue.first) == "film_or_negator":
        return bool(_IMPERFECT_VERB.fullmatch(following))
    word = reading.words[cue.first]
    if word.key != "ما" or cue.last > cue.first or "false_negators" not in settings.rules:
        return True
    vocabulary = reading.vocabulary
    if following in vocabulary.elatives or following[:-1] in vocabulary.elatives:
        return False  # ما أجمل, ما أجمله
    previous = "" if word.joined else reading.key_at(cue.first - 1)
    if any(key in vocabulary.relative_heads or key in vocabulary.elatives for key in (previous, previous[1:])):
        return False  # كل ما, وأجمل ما
    # ما أعجبني هو الموقع
    return not any(
        reading.key_at(position) in _CLEFT_PRONOUNS and not reading.words[position].joined
        for position in reading.reach(cue.last, 1, 3, CLAUSE)[1:]
    )


def _right_scope(reading: Reading, cue: Cue, settings: Settings) -> Scope:
    role, words = reading.role_at(cue.first), reading.words
    by_clause = "clause_boundaries" in settings.rules
    size = min(settings.window, _ABSENCE_WINDOW) if role == "absence" and by_clause else settings.window
    fused = role == "fused_negator"
    reach = reading.reach(cue.last, 1, size - fused, CLAUSE if by_clause else NO_BOUNDARY)
    start = cue.first if fused else reach.start
    after_opinion = False
    for position in reach:
        if reading.role_at(position) == "exception":
            return Scope(cue, range(start, position), restricted=True)
        # و starts a new clause, unless it joins two opinion words under one absence: عدم النظافة والراحة.
        if by_clause and words[position].joined and not (after_opinion and words[position].definite):
            return Scope(cue, range(start, position))
        after_opinion = position in reading.matches
    return Scope(cue, range(start, reach.stop))


def _cancels(reading: Reading, earlier: Scope, cue: Cue) -> bool:
    """لا يمكن ألا تحبه and ليس غير مفيد; but not لا لا, nor a negator that comes after the first has found its word."""
    between = range(earlier.cue.last + 1, cue.first)
    return (
        earlier.kind == "negation"
        and cue.first in earlier.tokens
        and not reading.words[cue.first].joined
        and not any(position in reading.matches for position in between)
        and (
            (
                reading.key_at(cue.first) in ("غير", "الا", "بلا", "عديم", "عديمة")
                and not any(reading.words[position].counted for position in between[1:] or between[:0])
                and (not between or reading.key_at(cue.first) != "غير")
            )
            or reading.key_at(cue.first - 1) == "ان"
        )
    )


def _left_scope(reading: Reading, cue: Cue, earlier: list[Scope], settings: Settings) -> Scope | None:
    by_clause = "clause_boundaries" in settings.rules
    boundary = CLAUSE if by_clause else NO_BOUNDARY
    absence = reading.role_at(cue.first) == "left_absence"
    size = min(settings.window, _ABSENCE_WINDOW) if absence and by_clause else settings.window
    reach = reading.reach(cue.first, -1, size, boundary)
    tokens = range(reach.stop + 1, cue.first)
    if absence:
        return Scope(cue, tokens)
    clause = reading.reach(cue.first, -1, len(reading.words), CLAUSE)
    if earlier and (earlier[-1].cue.first in clause or earlier[-1].tokens.stop > tokens.start):
        return Scope(cue, tokens, "reinforcement")
    return None if "emphatic_never" in settings.rules else Scope(cue, tokens)
