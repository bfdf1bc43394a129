"""The MPQA subjectivity lexicon: a clue to a line, as key=value pairs."""

import re
from collections.abc import Callable

from wifaq.formats.lexicons.classes import intensity_in, part_of_speech_named, polarity_in
from wifaq.formats.lexicons.terms import numbered_lines, tidy
from wifaq.formats.source import error_at, place
from wifaq.polarity.lexicon import Entry
from wifaq.translation import gettext as _

_PAIR = re.compile(r"(\w+)=(.*?)(?=\s+\w+=|$)")
_WORD_KEY = re.compile(r"word\d+")


def is_mpqa(text: str) -> bool:
    return "word1=" in text and "priorpolarity=" in text


def read_mpqa(name: str, text: str, skip: Callable[[int, str], None]) -> list[Entry]:
    entries = []
    for number, line in numbered_lines(text):
        clue = dict(_PAIR.findall(tidy(line)))
        term = " ".join(value for key, value in clue.items() if _WORD_KEY.fullmatch(key))
        polarity = polarity_in(clue.get("priorpolarity", ""))
        if not term or polarity is None:
            cause = _("An MPQA line needs word1 and a priorpolarity of positive, negative, neutral or both.")
            raise error_at(place(name, number), cause)
        if polarity == "neutral":
            skip(number, term)
        else:
            intensity = intensity_in(clue.get("type", "")) or "weak"
            entries.append(Entry(term, polarity, intensity, "mpqa", part_of_speech_named(clue.get("pos1", ""))))
    return entries
