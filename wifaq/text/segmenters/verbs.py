"""Whether a word without vowels is a finite verb, from its shape and a list of common stems."""

import re
from enum import IntEnum
from functools import cache

from wifaq.text.segmenters.wordlists import PRONOUN_ENDINGS, wordlist


class Verb(IntEnum):
    NO = 0
    MAYBE = 1  # also reads as a noun: عمل، تقدم
    SHAPED = 2  # not listed, but few nouns look like it
    KNOWN = 3


_VERB_SHAPE = re.compile(
    r"""
      ي[ء-ي]{3,}(?<!ات)            # يفعل
    | س[يت][ء-ي]{3,}(?<!ات)(?<!ي)  # سيفعل
    | سن[ء-ي]{3,}(?<!ات)
    | [ء-ي]{3,}وا                  # فعلوا
    | ت[ء-ي]{3,}ون                 # تفعلون
    | [تن]ست[ء-ي]{2,}              # تستفعل
    | نت[ء-ي]{3,}(?<!ائج)          # نتفعل
    | ن[^اوي]{2}[^اويهك]           # نفعل
    | [تن]ؤ[ء-ي]{2,}               # تؤجل
    | تت[ء-ي]{3,}                  # تتفعل
    | [تن][^اوي]ت[^اوي][^اوي]      # تفتعل
    | (?!م)[ء-ي]{3,}(?<![او])ت     # فعلت
    | است[^اوي][^اوي][^اوي]        # استفعل
    | ا[^اويلس]ت[^اوي][^اوي]       # افتعل
    """,
    re.VERBOSE,
)
_PURPOSE_SHAPE = re.compile(r"لي[^اوي][ء-ي]{2,}(?<!ات)")
_OBJECT = re.compile(f"(?:{'|'.join(ending for ending in PRONOUN_ENDINGS if ending != 'ي')})$")


@cache
def _conjugated() -> dict[str, Verb]:
    """Every form of the listed verbs, without object pronouns."""
    forms: dict[str, Verb] = {}

    def add(form: str, certainty: Verb) -> None:
        forms[form] = max(certainty, forms.get(form, Verb.NO))

    for entry in wordlist("verbs"):
        past, *others = entry.split("/")
        imperfect = others[0] if others else past
        # A sound verb with no prefix is spelt like its verbal noun or its participle.
        add(past, Verb.KNOWN if others else Verb.MAYBE)
        for stem in (past, past.removesuffix("ي"), *others[1:]):
            for ending in ("ت", "تا", "نا", "تم", "وا"):
                add(stem + ending, Verb.KNOWN if len(stem + ending) > 2 else Verb.NO)
        for person in "يتنا":
            # تفعل and أفعل are also patterns of nouns, unless the stem is weak or long.
            certain = person in "ين" or bool(others) or past.startswith("ت")
            add(person + imperfect, Verb.KNOWN if certain else Verb.MAYBE)
            for marked in ("س", "ب", "ح", "ه") if person == "ي" else ("س",):
                add(marked + person + imperfect, Verb.KNOWN)
        for person in "يت":
            for ending in ("ون", "وا", "ان"):
                add(person + imperfect.removesuffix("ي") + ending, Verb.KNOWN)
    return forms


def verb_certainty(key: str) -> Verb:
    """`key` is a folded word that has no conjunction, no article and no sign of a noun such as ة."""
    if key in wordlist("not_verbs"):
        return Verb.NO
    forms = _conjugated()
    listed = forms.get(key)
    if not listed and (stem := _OBJECT.sub("", key)) not in wordlist("not_verbs") and len(stem) > 2:
        listed = forms.get(stem)
        if listed == Verb.MAYBE and key.endswith("ني"):
            listed = Verb.KNOWN  # only verbs take ني
        elif listed and stem.endswith("ت") and not stem.startswith(("ا", "ي")):
            listed = Verb.MAYBE  # خدمته is also "his service"
    if listed != Verb.KNOWN and _VERB_SHAPE.fullmatch(key):
        return Verb.SHAPED
    return listed or Verb.NO


def is_purpose_verb(key: str) -> bool:
    """لـ of purpose on an imperfect verb: ليفهم، لتصبح."""
    if not key.startswith(("لي", "لت", "لن")) or not wordlist("not_verbs").isdisjoint((key, key[1:])):
        return False
    return verb_certainty(key[1:]) == Verb.KNOWN or bool(_PURPOSE_SHAPE.fullmatch(key))
