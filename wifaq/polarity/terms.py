"""How texts and lexicon terms are cut into tokens, and when two terms are the same."""

import regex

from wifaq.text.spelling import spelling_key
from wifaq.text.tokens import WORD

CLAUSE_MARKS = ",،;؛:()[]|*•–—-"
SENTENCE_MARKS = ".!?؟…\n"

_EMOTICON = r"[:;]-?(?:\)+|(?:\(+|[DPp]|/(?!/))(?![\p{L}\p{N}]))|\^_*\^|-_+-|<3(?!\d)"
_DECIMAL = r"\d+[.,]\d+"
_MARK = f"[{regex.escape(CLAUSE_MARKS + SENTENCE_MARKS)}]"
# One group, so that `split` gives the gaps and the tokens in turn.
TOKEN = regex.compile(f"({_DECIMAL}|{WORD.pattern}|{_EMOTICON}|{_MARK})")


def term_words(term: str) -> list[str]:
    """The keys of a term's words, without its punctuation."""
    return [
        spelling_key(token) for token in TOKEN.findall(term) if token not in CLAUSE_MARKS + SENTENCE_MARKS or token[1:]
    ]


def term_key(term: str) -> str:
    """Equal for terms that differ only in diacritics, spacing or the spelling of alef and ى."""
    term = term.strip()
    key = " ".join(term_words(term))
    return "*" * term.startswith("*") + key + "*" * term.endswith("*") if key else term
