"""Finding the entry behind a written word: as written, without clitics, without inflection, and then by its lemma.

Unvowelled Arabic allows many false cuts (كتاب is not ك + تاب), so a cut must not take apart a dictionary word.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from wifaq.polarity.lexicon import Entry
from wifaq.text.affixes import EITHER, NOUN, VERB, Cut
from wifaq.text.morphology import Analyzer, dictionary_lemma
from wifaq.text.normalize import bare
from wifaq.text.patterns import could_be_verb, imperfect_stems, stems_before_subject
from wifaq.text.spelling import loose_spellings, spelling_key, written_and_key

_KINDS = {None: EITHER, "noun": NOUN, "adjective": NOUN, "adverb": NOUN, "verb": VERB}
_PLAIN_ALEF = str.maketrans("أإآ", "ااا")
_SAME_SOUNDS = (("ظ", "ض"), ("ض", "ظ"), ("ذ", "ز"), ("ذ", "د"))
_CLITICS = re.compile("(?:[وف]?(?:[بك]?ال|لل)|و)(?=...)")
_TELLING_SUFFIXES = ("ة", "ه", "ا", "ت", "وا", "نا", "ني", "تني", "يت", "يته", "يتها", "ين", "ون", "ها")
_ENDING = re.compile("(?<=...)(?:ها|هم|نا|كم|ات|ين|ون|ان|ه|ة|ي|ك|ا|ت)$")

_bare_term = lru_cache(maxsize=50_000)(bare)


def _listed(word: str) -> str | None:
    """The dictionary's lemma for a word whose first hamza or last ة may have been left off."""
    spellings = [word, "أ" + word[1:], "إ" + word[1:]] if word.startswith("ا") else [word]
    if word.endswith("ه"):
        spellings += [spelling[:-1] + "ة" for spelling in spellings]
    return next(filter(None, map(dictionary_lemma, spellings)), None)


def _is_word(word: str) -> bool:
    return bool(_listed(word) or _listed(_ENDING.sub("", word)))


def _as_heard(key: str, term: str) -> list[str]:
    """Spellings by ear: احلا for أحلى, فضيع for فظيع. Short words have too many neighbours."""
    if len(key) < 4:
        return []
    spellings = [key.replace(letter, heard) for letter, heard in _SAME_SOUNDS if letter in key]
    return [*spellings, key[:-1] + "ا"] if term.endswith("ى") else spellings


def _is_another_word(letters: str, term: str) -> bool:
    """Whether the letters, which match a term only loosely, spell something else: أبطال is not إبطال."""
    if len(letters) != len(term) or letters[:-1] == term[:-1]:
        return False
    if letters[0] == "ا" and letters[1:-1] == term[1:-1]:
        return letters[1] == "ل" and len(letters) > 3 and bool(_listed(letters[2:]))  # الهام is ال + هام
    plain = term.translate(_PLAIN_ALEF)
    if letters == plain and len(term) > 4:
        return False  # the hamza was left off
    return letters.translate(_PLAIN_ALEF) == plain and bool(dictionary_lemma(letters))


def _believable(written: str, stem: str, term: str, cut: Cut) -> bool:
    unprefixed = written[len(cut.prefix) :]
    letters = unprefixed[: len(unprefixed) - len(cut.suffix)]
    if _is_another_word(letters, term) or (cut.kinds == VERB and not could_be_verb(term)):
        return False
    if term.endswith("ى") and cut.kinds == NOUN and not written.endswith("ى"):
        return False  # الأرضي is not أرضى
    if not cut.prefix and not cut.suffix:
        return True
    if stem.startswith("ال") and letters.startswith("ال") and _is_word(unprefixed[2:]):
        return False  # المهم is not ألم + هم
    if cut.imperfect:
        if cut.prefix.endswith("ب"):
            return term[0] == "أ" and not _is_word(written)
        verb = written[len(cut.prefix) - 1 :]
        lemma = _listed(verb)
        if lemma and len(stem) < 3 and cut.prefix.endswith(("ن", "ا")) and spelling_key(lemma) != stem:
            return False  # نشر is not ن + شر
        if (
            lemma
            and len(cut.prefix) < 3
            and spelling_key(lemma) not in (stem, spelling_key(verb), spelling_key(verb[0] + letters))
        ):
            return False
        return len(cut.prefix) == 1 or not _is_word(written)
    if cut.prefix and not cut.article and (_is_word(written) or (len(cut.prefix) > 1 and _is_word(written[1:]))):
        return False
    if cut.suffix and len(stem) <= 3 and (lemma := _listed(unprefixed)):
        return spelling_key(lemma) == stem or (len(stem) == 3 and cut.suffix in _TELLING_SUFFIXES)
    return True


class Lookup:
    """The one-word entries of a lexicon. Where two share a key, the first is found."""

    def __init__(
        self, entries: Iterable[tuple[str, Entry]], plain: frozenset[str], analyzer: Analyzer, by_part_of_speech: bool
    ) -> None:
        self._plain = plain
        self._listed_lemma = analyzer.listed_lemma
        self._by_part_of_speech = by_part_of_speech
        self._wildcards: list[tuple[re.Pattern[str], Entry]] = []
        self.exact: dict[str, list[Entry]] = {}
        for key, entry in entries:
            if "*" in key and key.strip("*").isalpha():
                self._wildcards.append((re.compile(key.replace("*", ".*")), entry))
            else:
                self.exact.setdefault(key, []).append(entry)
        loose = {spelling: found for key, found in self.exact.items() for spelling in loose_spellings(key)}
        loose |= {
            spelling: found
            for key, found in self.exact.items()
            for spelling in _as_heard(key, found[0].term)
            if spelling not in loose and not _listed(spelling)
        }
        self.entries = {key: found for key, found in loose.items() if key not in plain} | self.exact
        verbs = [
            (term, entry)
            for found in self.exact.values()
            for entry in found
            if _KINDS[entry.part_of_speech] & VERB and could_be_verb(term := written_and_key(entry.term)[0])
        ]
        self._before_subject = {
            spelling_key(stem): entry for verb, entry in verbs for stem in stems_before_subject(verb)
        }
        self._imperfect = {spelling_key(stem): entry for verb, entry in verbs for stem in imperfect_stems(verb)}
        # Dialects drop the hamza of form IV: عجبني for أعجبني.
        self._before_me = {verb[1:]: entry for verb, entry in verbs if len(verb) == 4 and verb[0] == "أ"}
        self.stems = {*self.entries, *plain, *self._before_subject, *self._imperfect, *self._before_me}

    def _of_kind(self, stem: str, kinds: int) -> list[Entry]:
        """Part of speech always chooses between a word's entries, but refuses them all only under its rule."""
        entries = self.entries.get(stem, [])
        if not self._by_part_of_speech and len(entries) < 2:
            return entries
        fitting = [entry for entry in entries if _KINDS[entry.part_of_speech] & kinds]
        return fitting if fitting or self._by_part_of_speech else entries

    def by_stem(self, written: str, stems: list[tuple[str, Cut]]) -> tuple[Entry | None, Cut] | None:
        """The first believable stem, with its entry or, for a word listed as neutral, without one."""
        for stem, cut in stems:
            if stem in self.entries:
                for entry in self._of_kind(stem, cut.kinds):
                    if _believable(written, stem, _bare_term(entry.term), cut):
                        return entry, cut
            elif stem in self._plain and not cut.imperfect:
                return None, cut
            if cut.kinds == VERB and (verb := self._irregular_verb(written, stem, cut)):
                return verb, cut
        return None

    def _irregular_verb(self, written: str, stem: str, cut: Cut) -> Entry | None:
        if cut.imperfect:
            verb = self._imperfect.get(stem)
            return verb if verb and _listed(written) in (None, written, verb.term) and len(cut.prefix) < 3 else None
        if cut.prefix not in ("", "و"):
            return None
        verb = self._before_subject.get(stem) if cut.suffix.startswith(("ت", "نا")) else None
        return verb or (self._before_me.get(stem) if cut.suffix in ("ني", "تني") else None)

    def by_lemma(self, written: str, key: str) -> Entry | None:
        """For what no cut can undo, such as broken plurals and weak verbs."""
        clitics = _CLITICS.match(written)
        start = clitics.end() if clitics else 0
        word = written[start:]
        # A lone و may be the word's own first letter.
        lemma = (start == 1 and self._listed_lemma(written)) or self._listed_lemma(word)
        if lemma and lemma not in (word, written) and len(word) > 2:
            for entry in self._of_kind(spelling_key(lemma), NOUN if start > 1 else EITHER):
                if not _is_another_word(lemma, _bare_term(entry.term)):
                    return entry
        if self._wildcards:
            forms = (key, key[start:])
            return next((entry for pattern, entry in self._wildcards if any(map(pattern.fullmatch, forms))), None)
        return None
