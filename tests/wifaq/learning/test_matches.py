import pytest

from wifaq.learning.matches import expressions_of
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.lexicon import Entry, Lexicon

LEXICON = Lexicon((Entry("رائع", "positive", "strong"), Entry("جيد", "positive"), Entry("ممل", "negative")))


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("الفيلم رائع", [("رائع", "positive-strong")]),
        ("الفيلم ممل جدا", [("ممل جدا", "negative-strong")]),
        ("الفيلم ليس رائعا", [("ليس رائعا", "negative-weak")]),
        ("لم يكن جيدا أبدا", [("لم يكن جيدا أبدا", "negative-weak")]),
        ("ليس جيدا رائعا", [("ليس جيدا", "negative-weak"), ("رائعا", "negative-weak")]),
        ("وصلنا أمس", []),
    ],
)
def test_a_span_takes_in_its_operators_and_never_overlaps_another(text, marked):
    found = expressions_of(LexiconClassifier(LEXICON, "paper", negation_effect="reversal").explain(text))
    assert [(text[each.start : each.end], each.class_code) for each in found] == marked
