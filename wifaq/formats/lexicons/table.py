"""A table with the columns term, polarity and perhaps intensity. NileULex is such a table."""

import re
from collections.abc import Callable, Iterator

from wifaq.errors import WifaqError
from wifaq.formats.cells import HEADER_DEPTH, Row
from wifaq.formats.grid import write_csv
from wifaq.formats.lexicons.classes import intensity_in, name_parts, part_of_speech_named, polarity_in
from wifaq.formats.lexicons.terms import tidy
from wifaq.formats.source import error_at, place
from wifaq.polarity.lexicon import Entry, Lexicon
from wifaq.records import Intensity, Polarity
from wifaq.translation import gettext as _

_HEADINGS = {
    "term": ("term", "terms", "word", "words", "lemma", "phrase", "ngram", "كلمه", "كلمات", "مصطلح", "مفرده", "عباره"),
    "polarity": ("polarity", "sentiment", "class", "label", "قطبيه", "تصنيف", "فئه"),
    "intensity": ("intensity", "strength", "شده", "قوه"),
    "part_of_speech": ("part of speech", "pos", "قسم كلام"),
    "source": ("source", "مصدر"),
    "learned_from": ("learned from",),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_PRIOR = re.compile(r"([+\-−–]?)([012])(?:[.,]0+)?")
_LONGEST_HEADING = 40


def _column(cell: str) -> str | None:
    return _COLUMNS.get(" ".join(name_parts(cell))) if len(cell) < _LONGEST_HEADING else None


def is_term_heading(cell: str) -> bool:
    return _column(cell) == "term"


def find_columns(rows: list[Row]) -> tuple[int, dict[str, int]] | None:
    """Where the entries start and the place of each column, by the header or else by what the first row holds."""
    for start, (_line, cells) in enumerate(rows[:HEADER_DEPTH], 1):
        columns = {column: index for index, cell in reversed(list(enumerate(cells))) if (column := _column(cell))}
        if "term" in columns and "polarity" in columns:
            return start, columns
    first = rows[0][1] if rows else []
    if len(first) > 1 and polarity_in(first[1]) and len(name_parts(first[1])) <= 2:
        return 0, {"term": 0, "polarity": 1} | ({"intensity": 2} if len(first) > 2 else {})
    return None


def _class_of(polarity: str, intensity: str) -> tuple[Polarity, Intensity]:
    """From names, or from prior scores: ±1 is weak and ±2 strong."""
    sign: Polarity | None = polarity_in(polarity)
    strength = intensity_in(polarity)
    if prior := _PRIOR.fullmatch(polarity):
        sign = "neutral" if prior[2] == "0" else "positive" if prior[1] in "+" else "negative"
        strength = "strong" if prior[2] == "2" else "weak"
    if sign is None:
        raise WifaqError(_("“%(value)s” is not a polarity. Use positive or negative.") % {"value": polarity})
    if intensity and sign != "neutral":
        level = _PRIOR.fullmatch(intensity)
        strength = ("strong" if level[2] == "2" else "weak") if level and level[2] != "0" else intensity_in(intensity)
        if strength is None:
            raise WifaqError(_("“%(value)s” is not an intensity. Use strong or weak.") % {"value": intensity})
    return sign, strength or "weak"


def read_table(
    name: str, rows: list[Row], columns: dict[str, int], source: str, skip: Callable[[int, str], None]
) -> list[Entry]:
    records = [
        (line, {column: tidy(cells[index]) if index < len(cells) else "" for column, index in columns.items()})
        for line, cells in rows
    ]
    if {record["polarity"] for _line, record in records} == {"0", "1"}:
        raise error_at(name, _("The polarities are 0 and 1, and 0 could be negative or neutral. Use their names."))
    entries = []
    for line, record in records:
        term = record["term"]
        if is_term_heading(term) and _column(record["polarity"]):
            continue  # the header again, where tables were joined
        try:
            if not term:
                raise WifaqError(_("The term is missing."))
            polarity, intensity = _class_of(record["polarity"], record.get("intensity", ""))
        except WifaqError as error:
            raise error_at(place(name, line), error) from error
        if polarity == "neutral":
            skip(line, term)
        else:
            tag = part_of_speech_named(record.get("part_of_speech", ""))
            entries.append(
                Entry(term, polarity, intensity, record.get("source") or source, tag, record.get("learned_from", ""))
            )
    return entries


def write_table(lexicon: Lexicon) -> Iterator[bytes]:
    """CSV that keeps all that an entry has."""
    columns = tuple(_HEADINGS)
    return write_csv([columns, *([getattr(entry, column) for column in columns] for entry in lexicon.entries)])
