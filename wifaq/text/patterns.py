"""What a dictionary form's shape says about it. Words are written without diacritics."""

import re

# Forms I and II; III and quadriliterals; IV; V and VI; VII, VIII and X.
_VERB = re.compile(r"(?:[^إ].?.|[^مإ].[^اوي].|[أا].ا.|ت..[^اي].|[اإ](?:ن.|.[تطد]).{1,2}.|[اإ]ست...)(?<![ةء])")
# فاعل, فعيل, فعلان, the comparative, the participles and the nisba.
_ADJECTIVE = re.compile(r"(?:.ا..|[^تإ].ي.|.ي.|[^إ]..ان|أ...|م.{3,}|.{3,}ي)(?<!ة)")
_DOUBLED = re.compile(r"[^ا][^اوي]|(?:[أا]|[اإ]ست|[اإ]ن|ت).[^اويى]|[اإ].ت[^اويى]")


def could_be_verb(lemma: str) -> bool:
    return bool(_VERB.fullmatch(lemma))


def could_be_adjective(lemma: str) -> bool:
    return bool(_ADJECTIVE.fullmatch(lemma))


def stems_before_subject(verb: str) -> list[str]:
    """The shapes that a weak or doubled verb takes before ت and نا: أحبب(ت), استفد(ت), عان(ت)."""
    if _DOUBLED.fullmatch(verb):
        return [verb + verb[-1]]
    if len(verb) < 4:
        return []
    return [verb[:-2] + verb[-1]] if verb[-2] == "ا" else [verb[:-1]] if verb[-1] == "ى" else []


def imperfect_stems(verb: str) -> list[str]:
    """The shapes that a hollow verb takes after ي and its sisters: (ي)ستفيد, (ي)روق. A first alef stays."""
    if len(verb) < 3 or verb[-2] != "ا":
        return []
    return [verb[:-2] + vowel + verb[-1] for vowel in ("يو" if len(verb) == 3 else "ي")]
