"""The evidence that a new clause begins at a word."""

import re
from enum import IntEnum

import regex

from wifaq.text.segmenters.grammar import CONJUNCTIONS, Role, Word
from wifaq.text.segmenters.scanning import Scan


class Evidence(IntEnum):
    NONE = 0
    PHRASE = 1  # a conjunction, a relative or a verb, which may well continue the clause
    LIKELY = 2  # a pause or a fresh start in speech
    CLAUSE = 3  # a clause after a conjunction, which may share its subject and its point with the one before
    MARKED = 4  # a connective, an item of a list, or a clause with a pause before it or a subject of its own


_COMMA = regex.compile(r"[,،]|\s[-–—|/]\s|\p{Extended_Pictographic}")
_SEMICOLON = re.compile(r"[;؛•]")
_AFTER_ITEM_NUMBER = re.compile(r" ?[-)\u0640] ?")
_COMPARES = re.compile(r"ا\w{2,3}|\w*(?:كثير|قليل|بعض|خير)ا?")
_PAST_SHAPE = re.compile(r"[ات]?[^\Wاوي]ا?[^\Wاوي][^\Wاويه]")  # فعل، فاعل، أفعل، تفعل، تفاعل
_POSSESSED = re.compile(r"\w{3,}(?:ها|هم|ته|نا|كم)")
_STARTS_CLAUSE = (Role.VERB, Role.OPENER, Role.RESTART, Role.RELATIVE)
_INERT = (Role.OTHER, Role.DEFINITE, Role.PREPOSITION, Role.MAYBE_VERB)
_COORDINATORS = (*CONJUNCTIONS, "او")
_VERBS = (Role.VERB, Role.MAYBE_VERB)
_SUBJECT_WORDS = 3
_FRONTED_WORDS = 4
_ALSO = ("ايضا", "كذلك")
_COPULAS = ("هو", "هي")


def evidence(scan: Scan, index: int, first: int, end: int) -> Evidence:
    """How clearly a clause begins at word `index`. The current one began at `first`; the sentence ends at `end`."""
    words, gap = scan.words, scan.gaps[index]
    word, last = words[index], words[index - 1]
    if gap == " " and word.role in _INERT and not word.conjunction:
        return Evidence.NONE  # most words
    if scan.starts[index] in scan.enclosed:
        return Evidence.NONE
    paused = False
    if gap != " ":
        if _SEMICOLON.search(gap):
            return Evidence.MARKED
        paused = bool(_COMMA.search(gap))
    if last.key in CONJUNCTIONS or (last.leans and (not paused or last.role is Role.CONNECTIVE)):
        return Evidence.NONE
    head = index + 1 if word.key in _COORDINATORS and index + 1 < end else index
    joined = head > index or bool(word.conjunction)
    if joined and words[head].key in _ALSO and head + 1 < end:
        head += 1
    role = words[head].role
    following = words[head + 1].role if head + 1 < end else None

    if word.key == "مما" and not paused and _COMPARES.fullmatch(last.key):
        return Evidence.NONE  # "than", not "which"
    if role is Role.CONNECTIVE or (role is Role.PREVERB and following in (*_VERBS, Role.NEGATOR)):
        return Evidence.MARKED
    if role is Role.RESTART and following and ":" in scan.gaps[head + 1]:
        return Evidence.MARKED  # ثانيا:
    if role is Role.NUMBER and _numbers_an_item(scan, head, end):
        return Evidence.MARKED
    is_negated_verb = role is Role.NEGATOR and following in _VERBS
    if not joined and not paused and ":" not in gap:
        return _unjoined(role, is_negated_verb, last)

    resumes = "ف" in (word.key, word.conjunction)
    if (resumes or not joined) and _is_fronted_phrase(words, first, index):
        return Evidence.PHRASE
    if last.role is Role.RESTART:
        return Evidence.NONE
    if words[head].key in _COPULAS and following is Role.DEFINITE and not (paused or resumes):
        return Evidence.LIKELY  # glosses the noun before it: هدفنا الأول وهو العدل
    if role is Role.VERB and last.role is Role.VERB and not paused:
        return Evidence.NONE  # two verbs that share what follows: نناقش ونحلل القضية
    if role in _STARTS_CLAUSE or is_negated_verb or (role is Role.PURPOSE and paused):
        return Evidence.MARKED if paused else Evidence.CLAUSE
    if role is Role.MAYBE_VERB and _continues_verbs(words, first, index, paused):
        return Evidence.CLAUSE
    if joined and paused and _is_unlisted_verb(words[head]) and following in (Role.DEFINITE, Role.PREPOSITION):
        return Evidence.CLAUSE
    # Nouns that are joined agree in definiteness, so رائعة والإخراج is no pair of nouns.
    if (paused or not _is_definite(last)) and _is_nominal_clause(scan, head, end):
        return Evidence.MARKED
    if paused and joined and (resumes or _predicate_follows(scan, head, end)):
        return Evidence.CLAUSE
    if role is Role.PREPOSITION:
        return Evidence.PHRASE
    return Evidence.LIKELY if paused or role in (Role.NEGATOR, Role.MAYBE_VERB) else Evidence.PHRASE


def _unjoined(role: Role, is_negated_verb: bool, last: Word) -> Evidence:
    if last.role in (Role.VERB, Role.OPENER, Role.RESTART, Role.PURPOSE):
        return Evidence.NONE  # its subject, or the verb that it helps
    if role is Role.PURPOSE:
        return Evidence.CLAUSE
    if role is Role.RESTART:
        return Evidence.LIKELY
    return Evidence.PHRASE if role in _STARTS_CLAUSE or is_negated_verb else Evidence.NONE


def _numbers_an_item(scan: Scan, index: int, end: int) -> bool:
    return (
        len(scan.words[index].key) == 1
        and index + 1 < end
        and scan.words[index + 1].role is not Role.NUMBER
        and "(" not in scan.gaps[index]
        and bool(_AFTER_ITEM_NUMBER.fullmatch(scan.gaps[index + 1]))
    )


def _is_fronted_phrase(words: list[Word], first: int, index: int) -> bool:
    """A time, a place or a topic that belongs to the clause after it: في العام الماضي، … or أما الخدمة فـ…"""
    first += words[first].key in CONJUNCTIONS
    if words[first].key == "اما":
        return not any(word.conjunction == "ف" or word.role is Role.VERB for word in words[first + 1 : index])
    first += words[first].role is Role.CONNECTIVE
    return words[first].role is Role.PREPOSITION and not any(word.role is Role.VERB for word in words[first:index])


def _predicate_follows(scan: Scan, head: int, end: int) -> bool:
    """Whether the phrase at `head` leads to a verb of its own, unlike an item of a list: وفي العام التالي عاد."""
    for index in range(head + 1, min(end, head + 1 + _FRONTED_WORDS)):
        word = scan.words[index]
        if word.conjunction or not scan.gaps[index].isspace():
            return False
        if word.role not in (*_INERT, Role.NUMBER):
            return word.role is Role.VERB or word.key == "ان"
    return False


def _continues_verbs(words: list[Word], first: int, index: int, paused: bool) -> bool:
    """A word that may be a verb or a noun is read as a verb after a pause, or when the clause before has a verb too."""
    if paused:
        return True
    follows_verbal_noun = any(word.role is Role.MAYBE_VERB for word in words[max(first + 1, index - 3) : index])
    return not follows_verbal_noun and any(word.role in _VERBS for word in words[first:index])


def _is_unlisted_verb(word: Word) -> bool:
    return word.role is Role.OTHER and bool(_PAST_SHAPE.fullmatch(word.key))


def _is_definite(word: Word) -> bool:
    return word.role is Role.DEFINITE or word.key.startswith(("بال", "لل", "كال")) or _is_possessed(word)


def _is_possessed(word: Word) -> bool:
    return word.role is Role.OTHER and bool(_POSSESSED.fullmatch(word.key))


def _is_nominal_clause(scan: Scan, head: int, end: int) -> bool:
    """A definite subject and then something said of it: الإخراج ممل، الغرف الجديدة لا تعجبني."""
    if scan.words[head].role is not Role.DEFINITE and not _is_possessed(scan.words[head]):
        return False
    for index in range(head + 1, min(end, head + 1 + _SUBJECT_WORDS)):
        word = scan.words[index]
        if not scan.gaps[index].isspace():
            return False  # nothing parts a subject from its predicate
        if word.conjunction or word.role is not Role.DEFINITE:
            predicate = word.role in (*_VERBS, Role.OPENER, Role.NEGATOR) or word.key == "غير"
            adjective = word.role is Role.OTHER and not _is_definite(word)
            return not word.conjunction and (predicate or adjective)
    return False
