import pickle
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV

from wifaq.errors import WifaqError
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.explanation import Explanation, kind_name
from wifaq.polarity.lexicon import Lexicon, Operators
from wifaq.polarity.preprocessing import negated_words, stop_words

PIECES = (
    "لا ما ليس غير ولم فلم إلا أبدا عدم معدوم نقص جدا قليلا لكن لو ليت هل رائع سيئة النظافة معجبنيش في و ، . 😀 ـ ً \n"
)
CLASSIFIERS = [LexiconClassifier(), LexiconClassifier(preset="paper")]


def test_an_explanation_has_offsets_scopes_and_arithmetic(four_words):
    text = "😀 لم يكن جَيِّدًا جدا أبدا"
    explanation = LexiconClassifier(four_words, "paper").explain(text)
    [match] = explanation.expressions
    assert (text[match.start : match.end], match.entry.term, match.prior, match.score) == ("جَيِّدًا", "جيد", 1, -0.1)
    assert [(step.kind, step.operation, step.amount, step.result, step.operator) for step in match.steps] == [
        ("amplifier", "×", 1.5, 1.5, 0),
        ("negation", "+", -1.6, -0.1, 1),
    ]
    assert [(each.kind, text[each.start : each.end]) for each in explanation.operators] == [
        ("amplifier", "جدا"),
        ("negation", "لم"),
        ("reinforcement", "أبدا"),
    ]
    negation = explanation.operators[1]
    assert text[negation.scope_start : negation.scope_end] == "يكن جَيِّدًا جدا أبدا"
    assert msgspec.json.decode(msgspec.json.encode(explanation), type=Explanation) == explanation


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=3), max_size=12).map(" ".join))
def test_the_steps_always_add_up_to_the_score(text):
    for classifier in CLASSIFIERS:
        explanation, end = classifier.explain(text), 0
        for match in explanation.expressions:
            assert end <= match.start < match.end <= len(text)
            score, end = match.prior, match.end
            for step in match.steps:
                score = score * step.amount if step.operation == "×" else score + step.amount
                assert step.result == pytest.approx(score, abs=1e-6)
                assert kind_name(step.kind)
            assert match.score == pytest.approx(score, abs=1e-6)
        scores = [match.score for match in explanation.expressions]
        assert explanation.score == pytest.approx(sum(scores) / max(len(scores), 1), abs=1e-6)
        assert all(0 <= each.scope_start < each.scope_end <= len(text) for each in explanation.operators)


def test_endless_words_and_texts_without_punctuation():
    for classifier in CLASSIFIERS:
        assert classifier.explain("ما" * 5000).polarity == "undetermined"
        assert len(classifier.explain("ليس جيدا جدا أبدا " * 2000).expressions) == 2000


def test_scikit_learn_can_clone_and_search_it(four_words):
    classifier = LexiconClassifier(four_words, "paper")
    assert is_classifier(classifier)
    assert clone(classifier).get_params() == classifier.get_params()
    search = GridSearchCV(classifier, {"negation_effect": ["shift", "reversal"]}, cv=2)
    search.fit(["ليس رائعا", "جيد"] * 2, ["negative", "positive"] * 2)
    assert (search.best_params_, search.best_score_) == ({"negation_effect": "reversal"}, 1)


def test_a_used_classifier_takes_new_settings_and_can_be_pickled(four_words):
    classifier = LexiconClassifier(four_words, "paper")
    assert classifier.explain("ليس جيدا").score == -0.6
    assert pickle.loads(pickle.dumps(classifier)).explain("ليس جيدا").score == -0.6
    assert classifier.set_params(negation_effect="reversal").explain("ليس جيدا").score == -1


def test_explaining_loads_no_heavy_library():
    code = (
        "import sys; from wifaq.polarity.classifier import LexiconClassifier; LexiconClassifier().explain('رائع');"
        "print({'sklearn', 'numpy', 'nltk'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"preset": "best"}, "no preset “best”"),
        ({"window": 6}, "window"),
        ({"shift": float("nan")}, "shift"),
        ({"aggregation": "median"}, "median"),
        ({"rules": {"sarcasm": True}}, "no rule “sarcasm”"),
        ({"analyzer": "camel"}, "“camel” is not installed"),
    ],
)
def test_a_bad_setting_is_named(four_words, choices, message):
    with pytest.raises(WifaqError, match=message):
        LexiconClassifier(four_words, **choices).fit()


def test_edited_operators_replace_the_default_ones(four_words):
    lexicon = Lexicon(four_words.entries, Operators(right_negators=("أبعد شيء عن",), amplifiers={"موت": 100}))
    scores = LexiconClassifier(lexicon, "paper").decision_function(["ليس جيدا", "أبعد شيء عن الجيد", "جيد موت"])
    assert list(scores) == [1, -0.6, 2]


def test_it_runs_on_alkhalil(four_words):
    pytest.importorskip("farahidi")
    assert LexiconClassifier(four_words, "paper", "alkhalil").explain("القصة رائعة والإخراج ممل").score == 0.5


def test_negated_words_and_stop_words_for_the_learned_classifiers():
    assert negated_words("الفيلم ليس جيدا، لكن ما أجمل الموسيقى") == [False, False, True, False, False, False, False]
    assert {"في", "الي"} <= stop_words()
    assert stop_words().isdisjoint({"لا", "لم", "غير", "جدا", "لكن"})
