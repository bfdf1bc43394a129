"""Arabic WordNet as the Open Multilingual Wordnet's .tab file: synonyms, without polarity."""

import re
from collections import defaultdict

from wifaq.formats.lexicons.classes import part_of_speech_named
from wifaq.formats.lexicons.terms import numbered_lines, tidy
from wifaq.formats.source import Source, error_at, place
from wifaq.polarity.lexicon import PartOfSpeech
from wifaq.translation import gettext as _

_ROW = re.compile(r"^(\d{8}-[nvasr])\t([^\t\n]+)\t(.*)", re.MULTILINE)
_LEMMA_KIND = re.compile(r"(?:[a-z]{3}:)?lemma")


def is_wordnet(text: str) -> bool:
    return bool(_ROW.search(text))


def read_synsets(source: Source, encoding: str | None = None) -> list[tuple[PartOfSpeech | None, list[str]]]:
    """Each synset's part of speech and lemmas. Roots and broken plurals are not lemmas."""
    synsets: dict[str, list[str]] = defaultdict(list)
    for number, line in numbered_lines(source.text(encoding)):
        if row := _ROW.match(line):
            if _LEMMA_KIND.fullmatch(row[2]) and tidy(row[3]):
                synsets[row[1]].append(tidy(row[3]))
        elif not line.startswith("#"):
            cause = _("A WordNet line is a synset such as 00001740-a, a kind and a word, with tabs between them.")
            raise error_at(place(source.name, number), cause)
    if not synsets:
        raise error_at(source.name, _("The file holds no lemmas."))
    return [(part_of_speech_named(synset[-1]), lemmas) for synset, lemmas in synsets.items()]
