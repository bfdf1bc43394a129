"""Where sentences begin."""

import re

from wifaq.text.segmenters.grammar import CONJUNCTIONS, Role
from wifaq.text.segmenters.scanning import LINE_BREAK, Scan
from wifaq.text.segmenters.wordlists import wordlist

_QUESTION_OR_CRY = re.compile(r"[!?؟‼⁉]")
_DOTS = re.compile(r"…|\. ?\.")
_STOP = re.compile(r"[.۔]")
_INITIALS = re.compile(r"[^\W\d]|(?:[a-z]{1,2}\.)+[a-z]")
_SENTENCE_OPENERS = (Role.VERB, Role.CONNECTIVE, Role.OPENER, Role.RESTART)


def sentence_starts(scan: Scan) -> list[int]:
    """The index of each sentence's first word."""
    starts = [0]
    for index in range(1, len(scan.words)):
        if scan.gaps[index] != " " and _ends_sentence(scan, index, length=index - starts[-1]):
            starts.append(index)
    return starts


def _ends_sentence(scan: Scan, index: int, length: int) -> bool:
    gap, last = scan.gaps[index], scan.words[index - 1]
    if breaks := LINE_BREAK.findall(gap):
        is_wrapped_line = len(breaks) == 1 and gap.isspace() and last.leans
        return not is_wrapped_line
    if scan.starts[index] in scan.enclosed:
        return False
    if _QUESTION_OR_CRY.search(gap):
        closes_a_title = scan.starts[index] - len(gap) in scan.enclosed and not _STOP.search(gap)
        return not closes_a_title or _opens_sentence(scan, index)
    if _DOTS.search(gap):
        return length > 1 and not last.leans  # otherwise a hesitation
    if not _STOP.search(gap):
        return False
    if last.role is Role.NUMBER and length == 1:
        return False  # numbers an item of a list
    if gap.endswith(".") and scan.words[index].role is Role.NUMBER:
        return False  # .5
    if not gap.lstrip(" \u0640").startswith("."):
        return True
    if last.key in wordlist("titles"):
        return False
    if _INITIALS.fullmatch(last.key) or last.key in wordlist("abbreviations"):
        return gap != "." and _opens_sentence(scan, index)
    return True


def _opens_sentence(scan: Scan, index: int) -> bool:
    word = scan.words[index]
    return word.role in _SENTENCE_OPENERS or bool(word.conjunction) or word.key in CONJUNCTIONS
