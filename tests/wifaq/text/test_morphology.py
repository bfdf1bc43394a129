import pytest

from wifaq.errors import WifaqError
from wifaq.text.affixes import NOUN, VERB, stems_among
from wifaq.text.morphology import analyzer, installed_analyzers
from wifaq.text.spelling import spelling_key, unstretched


@pytest.mark.parametrize("name", installed_analyzers())
def test_lemmas_and_roots(name):
    words = analyzer(name)
    assert (words.lemma("الفقراء"), words.listed_lemma("فقراء"), words.root("الكاتبون")) == ("فقير", "فقير", "كتب")
    assert (words.lemma("xyz"), words.listed_lemma("xyz"), words.lemma("")) == ("xyz", None, "")


@pytest.mark.skipif("alkhalil" not in installed_analyzers(), reason="AlKhalil is not installed")
def test_alkhalil_finds_the_root_of_a_word_that_is_also_a_name():
    words = analyzer("alkhalil")
    assert list(map(words.root, ["رائع", "رائعة", "جميلة", "جمال", "الله"])) == ["روع", "روع", "جمل", "جمل", "الله"]
    assert words.lemma("جميلة") == "جميل"


def test_roots_are_those_of_the_isri_stemmer():
    from nltk.stem.isri import ISRIStemmer

    words = ["والمكتبات", "أعجبتني", "إسلامية", "يكون", "الذي", "استمتعنا", "آمال", "xyz", ""]
    assert list(map(analyzer().root, words)) == list(map(ISRIStemmer().stem, words))


def test_an_unknown_analyser_is_named():
    with pytest.raises(WifaqError, match="camel"):
        analyzer("camel")


def test_stems_come_least_changed_first():
    found = stems_among("وبالجميلة", {"جميل", "جميلة", "بالجميلة", "ميل"})
    assert [(stem, cut.kinds) for stem, cut in found] == [("بالجميلة", NOUN | VERB), ("جميلة", NOUN), ("جميل", NOUN)]


def test_affixes_must_agree():
    assert [stem for stem, _cut in stems_among("يستحقها", {"استحق"})] == ["استحق"]
    assert stems_among("الكتابهم", {"كتاب"}) == stems_among("يكتبة", {"كتب"}) == []


def test_spelling_keys_keep_what_tells_words_apart():
    assert spelling_key("إِلى") == spelling_key("الي")
    assert spelling_key("كرة") != spelling_key("كره")
    assert spelling_key("أبدأ") != spelling_key("أبدا")


def test_stretched_letters():
    assert unstretched("ممتاااز")[0] == "ممتاز"
    assert unstretched("ممل") == []
