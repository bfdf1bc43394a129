import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.utils.estimator_checks import parametrize_with_checks

from wifaq.learning import svm
from wifaq.learning.evaluation import evaluate
from wifaq.learning.features import Material
from wifaq.learning.results import Example
from wifaq.learning.settings import Settings
from wifaq.learning.skcm import SKCM
from wifaq.polarity.lexicon import Entry, Lexicon

AS_WRITTEN = Settings(form="surface", prune_singletons=False, remove_stop_words=False)
EXAMPLE = ["فيلم جميل رائع", "فيلم ممل ممل", "قصة قصة جميل"]


def lexicon_of(positive, negative):
    return Lexicon((*(Entry(term, "positive") for term in positive), *(Entry(term, "negative") for term in negative)))


def weighted(texts, lexicon, method="skcm", settings=AS_WRITTEN):
    """A dict of term and value for each text."""
    features = Material(texts, settings, lexicon).features(method)
    columns = svm.vocabulary(features.matrix, settings)
    matrix = svm.weighting(method, features.kinds[columns], settings).fit_transform(features.matrix[:, columns])
    return [{features.name(columns[place]): row[place] for place in np.flatnonzero(row)} for row in matrix.toarray()]


def figure_2(crps, utrms, plst, nlst):
    """The paper's loops, with its names."""
    tplrty = []
    for term in utrms:
        neg = pos = 0
        for review in crps:
            if term in review:
                neg += sum(keyword in review for keyword in nlst)
                pos += sum(keyword in review for keyword in plst)
        tplrty.append(pos - neg)
    skcm1 = [[weight * (term in review) for term, weight in zip(utrms, tplrty, strict=True)] for review in crps]
    skcm2 = [[weight * review.count(term) for term, weight in zip(utrms, tplrty, strict=True)] for review in crps]
    return tplrty, skcm1, skcm2


@parametrize_with_checks([SKCM(), SKCM(frequency=True, centred=True)])
def test_it_is_a_scikit_learn_transformer(estimator, check):
    check(estimator)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.lists(st.integers(0, 7), max_size=8), min_size=1, max_size=8),
    st.sets(st.integers(0, 7)),
    st.sets(st.integers(0, 7)),
)
def test_it_equals_the_papers_loops(reviews, positive, negative):
    weights, by_presence, by_frequency = figure_2(reviews, range(8), positive, negative)
    counts = sparse.csr_array([[review.count(term) for term in range(8)] for review in reviews])
    signs = [(term in positive) - (term in negative) for term in range(8)]
    assert SKCM(signs).fit(counts).weights_.tolist() == weights
    assert SKCM(signs).fit_transform(counts).toarray().tolist() == by_presence
    assert SKCM(signs).fit_transform(counts.toarray()).tolist() == by_presence
    assert SKCM(signs, frequency=True).fit_transform(counts).toarray().tolist() == by_frequency


def test_the_worked_example():
    lexicon = lexicon_of(["جميل", "رائع"], ["ممل"])
    assert weighted(EXAMPLE, lexicon) == [
        {"فيلم": 1, "جميل": 3, "رائع": 2},
        {"فيلم": 1, "ممل": -1},
        {"قصه": 1, "جميل": 3},
    ]
    assert weighted(EXAMPLE, lexicon, "skcm-tf")[1] == {"فيلم": 1, "ممل": -2}


def test_the_listed_terms_carry_the_weights_of_the_whole_corpus():
    examples = [Example(text, label) for text, label in zip(EXAMPLE, ["positive", "negative", "positive"], strict=True)]
    examples.append(Example("قصة", "negative"))  # its balance is 0, so it moves no weight
    test = [Example("ممل فيلم", "negative")]
    result = evaluate(examples, ["skcm"], AS_WRITTEN, lexicon_of(["جميل", "رائع"], ["ممل"]), test).results[0]
    assert [(term.term, term.weight) for term in result.highest[:2] + result.lowest] == [
        ("جميل", 3),
        ("رائع", 2),
        ("ممل", -1),
    ]


def test_a_root_in_both_keyword_lists_counts_as_zero():
    settings = Settings(prune_singletons=False)
    assert weighted(["كتاب جميل"], lexicon_of(["جميل"], []), settings=settings) == [{"كتب": 1, "جمل": 1}]
    assert weighted(["كتاب جميل"], lexicon_of(["جميل", "الجميلة"], ["جمال"]), settings=settings) == [{}]


def test_a_phrase_is_one_keyword_and_the_longest_wins():
    lexicon = lexicon_of(["جميل", "في القمة"], ["غير جميل", "في القمة وحده"])
    settings = Settings(form="surface", prune_singletons=False)
    assert weighted(
        ["فيلم غير جميل", "بطل في القمة وحده", "كتاب في القمة", "غير", "جميل"], lexicon, "skcm", settings
    ) == [
        {"فيلم": -1, "غير جميل": -1},
        {"بطل": -1, "في القمه وحده": -1},
        {"كتاب": 1, "في القمه": 1},
        {},
        {"جميل": 1},
    ]


@pytest.mark.parametrize(
    ("choices", "terms"),
    [
        ({"form": "surface", "remove_stop_words": False}, {"في", "الكتاب", "لم", "كتاب", "جدا"}),
        ({"form": "surface"}, {"الكتاب", "لم", "كتاب", "جدا"}),
        ({"form": "root", "prune_singletons": True}, {"كتب"}),
        ({"form": "lemma", "prune_singletons": True}, {"كتاب"}),
        (
            {"form": "surface", "ngrams": 3},
            {"الكتاب", "لم", "كتاب", "جدا", "الكتاب لم", "لم كتاب", "الكتاب لم كتاب"},
        ),
    ],
)
def test_each_preprocessing_step_can_be_switched(choices, terms):
    settings = Settings(**{"prune_singletons": False} | choices)
    assert set().union(*weighted(["في الكِتَاب لم كتاب", "جداً"], Lexicon(), "presence", settings)) == terms


def test_keywords_must_match_the_columns():
    with pytest.raises(ValueError, match="3 terms"):
        SKCM([1, -1]).fit([[1, 0, 1]])


def test_alkhalil_gives_the_roots_where_it_is_installed():
    pytest.importorskip("farahidi")
    settings = Settings(analyzer="alkhalil", prune_singletons=False)
    assert weighted(["الرواية أروع"], lexicon_of(["أروع"], []), settings=settings) == [{"روي": 1, "روع": 1}]
