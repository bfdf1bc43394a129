"""What each written word is to a lexicon: an opinion word, an operator, the start of a phrase, or nothing."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from wifaq.polarity.lexicon import Entry, Lexicon, Operators
from wifaq.polarity.terms import CLAUSE_MARKS, SENTENCE_MARKS, term_key, term_words
from wifaq.text.affixes import EITHER, NOUN, VERB, Cut, stems_among
from wifaq.text.morphology import AnalyzerName, analyzer
from wifaq.text.normalize import bare
from wifaq.text.spelling import loose_spellings, spelling_key, unstretched

CLAUSE, SENTENCE, NO_BOUNDARY = 1, 2, 3
_WRITTEN = "="  # marks the phrase keys that must be met as written, which is how operators match
_KINDS = {None: EITHER, "noun": NOUN, "adjective": NOUN, "adverb": NOUN, "verb": VERB}

# Each list's role, and the rule without which it is not an operator. A word in two lists takes the first.
_ROLES = (
    ("false_negators", "plain", "false_negators"),
    ("right_negators", "negator", None),
    ("dialect_negators", "negator", None),
    ("left_negators", "left_negator", None),
    ("lexical_negators", "absence", None),
    ("left_lexical_negators", "left_absence", None),
    ("amplifiers", "amplifier", None),
    ("attenuators", "attenuator", None),
    ("contrasts", "contrast", None),
    ("concessions", "concession", None),
    ("conditionals", "conditionals", "conditionals"),
    ("unmet_wishes", "unmet_wish", "wishes"),
    ("wishes", "wishes", "wishes"),
    ("modals", "modality", "modality"),
    ("questions", "questions", "questions"),
    ("exceptives", "exception", "exception"),
    ("clause_openers", "opener", None),
)
_OPENS_CLAUSE = ("contrast", "concession", "opener")
# Negators written onto their verb: لايوجد, مايستاهل, and the dialects' ما…ش in معجبنيش.
_FUSED_NEGATOR = re.compile(r"[وف]?(?:(?:ما?)(?P<circumfixed>.{3,}?)ي?ش|(?:ما|لا)(?P<prefixed>.{3,}))")
_IMPERFECT = re.compile("ب?[يتنا]...")


class Role(Struct, frozen=True, gc=False):
    name: str
    percentage: int = 0


class Phrase(Struct):
    """A node in the tree of phrases; one that ends here has an entry, a role or both."""

    following: dict[str, "Phrase"] = field(default_factory=dict)
    entry: Entry | None = None
    role: Role | None = None


class Word(Struct, gc=False):
    key: str = ""  # for an operator or a stop word, without its conjunction
    entry: Entry | None = None
    role: Role | None = None
    keys: tuple[str, ...] = ()  # under which it can be part of a phrase
    phrases: tuple[Phrase, ...] = ()  # that it starts
    counted: bool = True  # in a window: neither a stop word nor punctuation
    joined: bool = False  # by و or ف
    definite: bool = False
    boundary: int = 0
    notable: bool = False


_NEGATOR, _PLAIN = Role("negator"), Role("plain")
_FUSED = Role("fused_negator")
_MARKS = {mark: Word(mark, counted=False, boundary=CLAUSE) for mark in CLAUSE_MARKS} | {
    mark: Word(mark, counted=False, boundary=SENTENCE) for mark in SENTENCE_MARKS
}


def _spellings(key: str) -> list[str]:
    return [key, *loose_spellings(key)]


def _keys(terms: tuple[str, ...]) -> frozenset[str]:
    return frozenset(spelling for term in terms for spelling in _spellings(term_key(term)))


def _roles(operators: Operators, rules: frozenset[str]) -> Iterator[tuple[str, Role]]:
    for list_name, role, rule in _ROLES:
        if rule is None or rule in rules:
            terms = getattr(operators, list_name)
            for term in terms:
                yield term, Role(role, terms[term] if isinstance(terms, dict) else 0)


class Vocabulary(dict[str, Word]):
    """Maps a token to its `Word`, working out each distinct token once."""

    _LIMIT = 300_000

    def __init__(self, lexicon: Lexicon, analyzer_name: AnalyzerName, rules: frozenset[str]) -> None:
        super().__init__(_MARKS)
        operators = lexicon.operators
        self.relative_heads, self.elatives = _keys(operators.relative_heads), _keys(operators.elatives)
        self._analyzer = analyzer(analyzer_name)
        self._by_part_of_speech = "part_of_speech" in rules
        self._stop_words = _keys(operators.stop_words)
        self._plain = _keys(operators.plain_words)
        self._phrases = Phrase()
        self._phrase_keys: set[str] = set()
        self._entries: dict[str, list[Entry]] = {}
        self._wildcards: list[tuple[re.Pattern[str], Entry]] = []
        self._roles: dict[str, Role] = {}
        for term, role in [*_roles(operators, rules), *((term, _PLAIN) for term in operators.plain_words)]:
            self._add_operator(term_words(term), role)
        for entry in lexicon.entries:
            self._add_entry(entry)
        for key, entries in list(self._entries.items()):
            for spelling in loose_spellings(key):
                self._entries.setdefault(spelling, entries)
        self._function_words = self._stop_words | self._roles.keys()
        self._stems = self._entries.keys() | self._phrase_keys | self._plain

    def _phrase(self, keys: list[str]) -> Phrase:
        node = self._phrases
        for key in keys:
            parent, node = node, node.following.setdefault(key, Phrase())
            for spelling in _spellings(key):
                parent.following.setdefault(spelling, node)
                self._phrase_keys.add(spelling)
        return node

    def _add_operator(self, keys: list[str], role: Role) -> None:
        if len(keys) > 1:
            node = self._phrase([_WRITTEN + key for key in keys])
            node.role = node.role or role
        elif keys and role is not _PLAIN:
            for spelling in _spellings(keys[0]):
                self._roles.setdefault(spelling, role)

    def _add_entry(self, entry: Entry) -> None:
        key = term_key(entry.term)
        if " " in key:
            node = self._phrase(key.strip("*").split())
            node.entry = node.entry or entry
        elif key.strip("*") not in (key, ""):
            self._wildcards.append((re.compile(".*".join(map(re.escape, key.split("*")))), entry))
        else:
            self._entries.setdefault(key, []).append(entry)

    def __missing__(self, token: str) -> Word:
        if len(self) > self._LIMIT:
            self.clear()
            self.update(_MARKS)
        key = spelling_key(token)
        word = self._read(key, token)
        if not (word.entry or word.role):
            for spelling in unstretched(key):
                other = self._read(spelling, spelling)
                if other.notable or other.keys:
                    word = other
                    break
        self[token] = word
        return word

    def _read(self, key: str, token: str) -> Word:
        word = Word(key)
        stems = stems_among(key, self._stems)
        is_entry = key in self._entries
        if key.startswith(("و", "ف")) and key not in self._function_words and not is_entry:
            word.joined = key[0] == "و"
            if key[1:] in self._function_words and key not in self._plain:
                word.key, word.joined = key[1:], True
        if word.key in self._function_words:
            word.role = self._roles.get(word.key)
            word.counted = word.role is not None or word.key not in self._stop_words
            word.joined = word.joined or key == "و"
            word.boundary = CLAUSE if word.role and word.role.name in _OPENS_CLAUSE else 0
            word.entry = self._entry(word.key, EITHER)
            if key == "فلم":
                word.role = Role("film_or_negator")
        else:
            self._look_up(word, token, stems)
        written = {_WRITTEN + key, _WRITTEN + word.key, _WRITTEN + key[word.joined :], word.key}
        word.keys = (*sorted(written & self._phrase_keys), *[stem for stem, _ in stems if stem in self._phrase_keys])
        if word.keys:
            starts = self._phrases.following
            word.phrases = tuple([starts[key] for key in dict.fromkeys(word.keys) if key in starts])
        word.notable = bool(word.entry or word.role or word.phrases)
        return word

    def _entry(self, stem: str, kinds: int) -> Entry | None:
        for entry in self._entries.get(stem, ()):
            if not self._by_part_of_speech or _KINDS[entry.part_of_speech] & kinds:
                return entry
        return None

    def _look_up(self, word: Word, token: str, stems: list[tuple[str, Cut]]) -> None:
        """Try the word as written, without clitics, without inflection, and then its lemma."""
        key = word.key
        word.definite = key[word.joined :].startswith("ال")
        if key.startswith(("بعدم", "لعدم", "العدم", "وعدم")):
            word.role = self._roles.get("عدم")
        for stem, cut in stems:
            if (entry := self._entry(stem, cut.kinds)) and self._believable(token, stem, cut):
                word.entry, word.joined = entry, cut.conjunction
                return
            if stem in self._plain:
                return
        if self._read_fused_negator(word, token):
            return
        lemma = spelling_key(self._analyzer.lemma(bare(token)))
        word.entry = self._entry(lemma, NOUN if word.definite else EITHER)
        if self._wildcards and not word.entry:
            word.entry = next((entry for pattern, entry in self._wildcards if pattern.fullmatch(key)), None)

    def _believable(self, token: str, stem: str, cut: Cut) -> bool:
        return len(stem) > 2 or cut.definite or not (cut.prefix or cut.suffix)

    def _read_fused_negator(self, word: Word, token: str) -> bool:
        fused = _FUSED_NEGATOR.fullmatch(word.key)
        if not fused or self._analyzer.knows(bare(token)):
            return False
        verb = self[fused["circumfixed"] or fused["prefixed"]]
        if not (verb.entry or fused["circumfixed"] or verb.key.startswith("ي")):
            return False
        word.role, word.entry = _FUSED, verb.entry
        return True
