"""Finding entries, and naming where they came from."""

from collections import Counter

from django.utils.translation import gettext_lazy as _

from wifaq.polarity.lexicon import Entry, Lexicon
from wifaq.text.normalize import fold

LEARNED = "*learned"  # in place of a source

_SOURCE_NAMES = {
    "": _("Not recorded"),
    "wifaq": _("Default lexicon"),
    "wifaq/egyptian": _("Default lexicon: Egyptian"),
    "wifaq/gulf": _("Default lexicon: Gulf"),
    "wifaq/levantine": _("Default lexicon: Levantine"),
    "wifaq/maghrebi": _("Default lexicon: Maghrebi"),
    "wifaq/idioms": _("Default lexicon: idioms"),
    "wifaq/emoji": _("Default lexicon: emoji"),
    "annotations": _("Marked expressions"),
    "editor": _("Added in the workshop"),
    "sentence": _("Added from a sentence"),
    "errors": _("Added from an error list"),
    "wordnet": "Arabic WordNet",
    "sentistrength": "SentiStrength",
    "mpqa": "MPQA",
    "nileulex": "NileULex",
}


def source_name(source: str) -> str:
    """Any other source is the name of a file."""
    return str(_SOURCE_NAMES.get(source, source))


def commonest_sources(lexicon: Lexicon) -> list[str]:
    return [source for source, _count in Counter(e.source for e in lexicon.entries if e.source).most_common(40)]


def found_entries(
    lexicon: Lexicon, marks: set[str], *, q: str = "", class_code: str = "", source: str = ""
) -> list[tuple[int, Entry]]:
    """With their positions, in alphabetical order, emoji last; the very word that was sought comes first."""
    sought = fold(q).strip()
    found = [
        (folded != sought, not folded[:1].isalpha(), folded, position, entry)
        for position, entry in enumerate(lexicon.entries)
        if (not class_code or entry.class_code == class_code)
        and (not source or (entry.learned_from in marks if source == LEARNED else entry.source == source))
        and sought in (folded := fold(entry.term))
    ]
    return [(position, entry) for *_order, position, entry in sorted(found)]
