import pytest

from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.lexicon import Entry, Lexicon


@pytest.fixture
def score(four_words):
    return lambda text, **choices: LexiconClassifier(four_words, "paper", **choices).explain(text).score


@pytest.mark.parametrize(
    ("text", "shifted", "reversed_"),
    [
        ("الفيلم رائع", 2, 2),
        ("الفيلم ليس جيدا", -0.6, -1),
        ("الفيلم ليس رائعا", 0.4, -2),
        ("لم يكن جيدا أبدا", -0.6, -1),
        ("القصة رائعة والإخراج ممل", 0.5, 0.5),
        ("جيد وممل", 0, 0),
        ("الفيلم ليس سيئا", -0.4, 2),
    ],
)
def test_final_settings_and_reversal(score, text, shifted, reversed_):
    assert score(text) == shifted
    assert score(text, negation_effect="reversal") == reversed_


def test_a_score_of_zero_is_undetermined_and_counts_as_wrong(four_words):
    classifier = LexiconClassifier(four_words, "paper")
    texts = ["جيد وممل", "وصل القطار", "رائع", "ممل"]
    assert list(classifier.predict(texts)) == ["undetermined", "undetermined", "positive", "negative"]
    assert classifier.score(texts, ["positive", "negative", "positive", "negative"]) == 0.5


@pytest.mark.parametrize(("text", "expected"), [("ليس رائعا", -1), ("ليس جيدا", -2), ("ليس مملا", 2), ("ليس سيئا", 1)])
def test_angular_negation_turns_by_pi(score, text, expected):
    assert score(text, negation_effect="angular") == expected


@pytest.mark.parametrize(
    ("text", "added", "multiplied"),
    [
        ("جيد جدا", 1.5, 1.5),
        ("رائع جدا", 2.5, 3),
        ("سيئ جدا", -2.5, -3),
        ("ممل قليلا", -0.5, -0.5),
        ("سيئ بعض الشيء", -1.5, -1),
    ],
)
def test_intensifier_effects(score, text, added, multiplied):
    assert score(text, intensifier_effect="add") == added
    assert score(text, intensifier_effect="angle") == added
    assert score(text) == multiplied


def test_an_angle_stays_short_of_pi(score):
    assert score("رائع حقا للغاية", intensifier_effect="add") == 3
    assert 2.5 < score("رائع حقا للغاية", intensifier_effect="angle") < 3


def test_an_intensifier_acts_on_the_nearest_word_and_before_negation(score):
    assert score("جيد والإخراج ممل جدا", aggregation="sum") == -0.5
    assert score("ليس جيدا جدا") == -0.1
    assert score("جيد جدا", intensifier_effect="none") == 1


@pytest.mark.parametrize(("window", "expected"), [(1, 1), (2, 1), (3, -0.6), (4, -0.6), (5, -0.6)])
def test_the_window_is_counted_without_stop_words(score, window, expected):
    assert score("لم يكن في هذا الفيلم تمثيل جيد", window=window) == expected


def test_the_shift_can_be_chosen(score):
    assert score("ليس رائعا", shift=2.5) == -0.5


@pytest.mark.parametrize(
    ("aggregation", "expected"),
    [("mean", 2 / 3), ("sum", 2), ("count", 1 / 3), ("product", -1), ("harmonic", 4 / 3), ("geometric", 2**0.5)],
)
def test_aggregations(score, aggregation, expected):
    assert score("رائع وجيد وممل", aggregation=aggregation) == pytest.approx(expected)
    assert score("وصل القطار", aggregation=aggregation) == 0


@pytest.mark.parametrize("aggregation", ["harmonic", "geometric"])
def test_one_sided_means_follow_the_greater_sum(score, aggregation):
    assert score("جيد وسيئ", aggregation=aggregation) == -2
    assert score("جيد وممل", aggregation=aggregation) == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("جيد أبدا", -0.6),
        ("جيد فقط", 1),
        ("فلم جيد", 1),
        ("فلم يكن جيدا", -0.6),
        ("ولم يكن جيدا", -0.6),
        ("كتاب جيد أبدأ به", 1),
        ("وجد كتابا جيدا", 1),
    ],
)
def test_operators_match_the_written_word(score, text, expected):
    assert score(text) == expected


def test_the_longest_phrase_wins_and_consumes_its_negator():
    lexicon = Lexicon((Entry("عادي", "negative"), Entry("غير عادية", "positive", "strong"), Entry("جيد", "positive")))
    explanation = LexiconClassifier(lexicon, "paper").explain("قصة غير عادية جيدة")
    assert [(match.entry.term, match.score) for match in explanation.expressions] == [("غير عادية", 2), ("جيد", 1)]
