"""Words with their offsets."""

from typing import NamedTuple

import regex

# A word keeps its vowel marks and joiners. Each emoji, with its modifiers, is a word too: it can carry an opinion.
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*|(?=\p{Extended_Pictographic})\X")


class Token(NamedTuple):
    start: int
    end: int
    text: str


def tokenize(text: str) -> list[Token]:
    return [Token(*match.span(), match[0]) for match in WORD.finditer(text)]


def words(text: str) -> list[str]:
    return WORD.findall(text)
