"""A page's glyphs, which stand from left to right, put into reading order and ordinary letters."""

import re
import unicodedata
from itertools import pairwise

from bidi import get_display
from msgspec import Struct

_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
_CONTROLS = re.compile("[\x01-\x1f\x7f-\x9f\u2028\u2029]")
_BRACKETS = ("()", "[]", "«»")
_SENTENCE_ENDS = (".", "!", "?", "؟", ":")
# Right-to-left letters that no longer occur once presentation forms are gone.
_STAND_INS = [chr(code) for code in range(0xFBD3, 0xFD3E)]
_WORD_GAP = 0.15  # of the font size
_WORD_GAP_BESIDE_SPACES = 0.5
_FULL_LINE = 0.85  # of the widest on the page


class Glyph(Struct, gc=False):
    text: str
    left: float
    right: float
    baseline: float
    size: float


def page_text(glyphs: list[Glyph]) -> str:
    """A line per paragraph, as far as it shows: a full line that ends no sentence runs on into the next."""
    lines = _lines(glyphs)
    page_is_rtl = _direction("".join(glyph.text for glyph in glyphs)) > 0
    widths = [line[-1].right - line[0].left for line in lines]
    full = _FULL_LINE * max(widths, default=0)
    parts: list[str] = []
    for line, width in zip(lines, widths, strict=True):
        if text := _in_reading_order(_with_spaces(line), page_is_rtl).strip():
            parts += text, " " if width >= full and not text.endswith(_SENTENCE_ENDS) else "\n"
    return "".join(parts[:-1])


def _lines(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """Lines in the order that they are drawn, which keeps columns apart; each vowel mark joins its letter."""
    lines: list[list[Glyph]] = []
    marks: list[tuple[int, Glyph]] = []
    for glyph in glyphs:
        glyph.text = _ordinary(glyph.text)
        if not glyph.text:
            continue
        if all(map(unicodedata.combining, glyph.text)):
            marks.append((max(len(lines) - 1, 0), glyph))
        elif lines and abs(glyph.baseline - lines[-1][-1].baseline) <= 0.7 * max(glyph.size, lines[-1][-1].size):
            lines[-1].append(glyph)
        else:
            lines.append([glyph])
    for index, mark in marks:
        near = [glyph for line in lines[index : index + 2] for glyph in line if glyph.text.strip()]
        if near:
            min(near, key=lambda glyph: _distance(glyph, mark)).text += mark.text
    return [sorted(line, key=lambda glyph: glyph.left + glyph.right) for line in lines]


def _distance(letter: Glyph, mark: Glyph) -> float:
    across = abs(letter.left + letter.right - mark.left - mark.right) / 2
    return across + abs(letter.baseline - mark.baseline)


def _ordinary(text: str) -> str:
    # The presentation form of a lone vowel mark unfolds to a space and the mark.
    text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]).lstrip(" "), text)
    return _CONTROLS.sub(" ", text)


def _with_spaces(line: list[Glyph]) -> list[str]:
    """Some files draw no spaces and only leave gaps."""
    gap = _WORD_GAP_BESIDE_SPACES if any(glyph.text == " " for glyph in line) else _WORD_GAP
    texts = [line[0].text]
    for before, glyph in pairwise(line):
        if glyph.left - before.right > gap * glyph.size and " " not in (before.text, glyph.text):
            texts.append(" ")
        texts.append(glyph.text)
    return texts


def _direction(text: str) -> int:
    """Above zero where right-to-left letters outnumber the others."""
    return sum({"AL": 1, "R": 1, "L": -1}.get(unicodedata.bidirectional(letter), 0) for letter in text)


def _in_reading_order(texts: list[str], page_is_rtl: bool) -> str:
    """Laying a displayed line out again undoes its layout. Ligatures and vowelled letters go through it whole."""
    if not any(_direction(text) > 0 for text in texts):
        return "".join(texts)
    clusters = dict.fromkeys(text for text in texts if len(text) > 1 and _direction(text) > 0)
    stand_ins = dict(zip(clusters, _STAND_INS, strict=False))
    shown = "".join(stand_ins.get(text, text) for text in texts)
    is_rtl = page_is_rtl or _direction(shown) > 0
    ordered: str = get_display(shown, base_dir="R" if is_rtl else "L")
    ordered = ordered.translate({ord(stand_in): text for text, stand_in in stand_ins.items()})
    # Files differ in whether a mirrored bracket is named by its shape or by its meaning.
    for opening, closing in (tuple(pair) for pair in _BRACKETS):
        if _openings(closing, ordered) > _openings(opening, ordered):
            ordered = ordered.translate({ord(opening): closing, ord(closing): opening})
    return ordered


def _openings(bracket: str, text: str) -> int:
    return len(re.findall(rf"(?<!\S){re.escape(bracket)}\w", text))
