import pytest

from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.lexicon import Entry, Lexicon

TERMS = "رائع ممتاز سيئ أسوأ متعة كره أحب أعجب استحق استفاد ذكاء فقير تاب قديم إبطال ألم شر 👍 ❤ :) </3"


@pytest.fixture(scope="module")
def found():
    classifier = LexiconClassifier(Lexicon(tuple(Entry(term, "positive") for term in [*TERMS.split(), "خفيف الظل"])))
    return lambda text: [match.entry.term for match in classifier.explain(text).expressions]


@pytest.mark.parametrize(
    ("term", "forms"),
    [
        ("رائع", "رائعة رائعه وبالرائعين ورائع رَائِعٌ رائـــع راااائع رايع رائعاً قصةرائعة ﺭﺍﺋﻊ"),
        ("ممتاز", "ممتاااااز مممتاز ممتازززز للممتازات"),
        ("سيئ", "سيء سىء سئ سيئة السيئه سيئا"),
        ("أسوأ", "اسوأ اسوا أسوء الأسوأ"),
        ("متعة", "متعه بالمتعة متعتها"),
        ("أحب", "احب أحببت أحببتها يحبون وسأحبه"),
        ("أعجب", "أعجبني اعجبتنى يعجبني عجبتني بيعجبني"),
        ("استحق", "يستحق تستحقها إستحق"),
        ("استفاد", "استفدت يستفيد"),
        ("ذكاء", "ذكائه بذكاء"),
        ("فقير", "فقراء للفقراء"),
        ("👍", "👍 👍🏽"),
        ("❤", "❤️"),
        (":)", ":) :)))"),
    ],
)
def test_a_word_is_found_in_any_form(found, term, forms):
    assert {form: found(form) for form in forms.split()} == {form: [term] for form in forms.split()}


@pytest.mark.parametrize("word", ["كتاب", "كرة", "فكره", "تقديم", "أبطال", "المهم", "فيلم", "نشر", "3"])
def test_another_word_is_not_cut_down_to_an_entry(found, word):
    assert found(word) == []


def test_a_phrase_inflects_but_does_not_cross_punctuation(found):
    assert found("وخفيفة الظل") == ["خفيف الظل"]
    assert found("خفيف. الظل") == []
