import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.lexicons.explaining import shown
from tests.workshop import FOUR_WORDS, Workshop
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.polarity.lexicon import Lexicon

PAPER = LexiconClassifier(Lexicon(FOUR_WORDS), "paper")


def test_an_explanation_has_the_words_the_scope_and_the_arithmetic():
    drawn = shown(PAPER.explain("الفيلم ليس جيدا جدا"))
    (row,) = drawn.rows
    assert (row.text, row.prior, row.score) == ("جيدا", "+1", "−0.1")
    assert [(step.arithmetic, step.operator) for step in row.steps] == [
        ("× 1.5 = +1.5", "جدا"),
        ("− 1.6 = −0.1", "ليس"),
    ]
    assert [(operator.text, operator.scope) for operator in drawn.operators] == [("جدا", "جيدا"), ("ليس", "جيدا جدا")]
    assert [piece.text for piece in drawn.pieces if piece.unmatched] == ["الفيلم"]


@pytest.mark.parametrize(
    ("aggregation", "formula", "score"),
    [
        ("mean", "(−1 + 1 − 2) ÷ 3", "−0.667"),
        ("sum", "−1 + 1 − 2", "−2"),
        ("count", "(−1 + 1 − 1) ÷ 3", "−0.333"),
        ("product", "(−1) × 1 × (−1)", "+1"),
        ("harmonic", "−2 ÷ (1/1 + 1/2)", "−1.333"),
        ("geometric", "−(1 × 2)^(1/2)", "−1.414"),
    ],
)
def test_the_formula_gives_the_score(aggregation, formula, score):
    drawn = shown(LexiconClassifier(Lexicon(FOUR_WORDS), "paper", aggregation=aggregation).explain("ممل جيد سيئ"))
    assert (drawn.formula, drawn.score) == (formula, score)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["ليس", "جيدا", "جدا", "قصةرائعة", "أبدا", "👍🏽", " ", " ", "،", "\n", "<"]), max_size=10)
)
def test_the_pieces_are_the_text_unchanged(parts):
    assert "".join(piece.text for piece in shown(PAPER.explain("".join(parts))).pieces) == "".join(parts)


def test_anyone_signed_in_can_try_the_default_lexicon_and_sees_no_other(cast):
    Workshop(cast)
    for user in (cast.outsider, cast.first):
        page = cast.client(user).get("/try/", {"text": "الفيلم ليس جيدا", "project": cast.project.slug}).text
        assert '<mark class="positive-weak">جيدا</mark>' in page and 'class="badge negative"' in page
        assert "not been validated by a linguist" in page
        assert "lexicons/word" not in page and "Ours" not in page


@pytest.mark.parametrize(("options", "score"), [({}, 0.4), ({"negation_effect": "reversal"}, -2), ({"shift": 0}, 2)])
def test_the_page_and_the_api_take_a_preset_and_strategies(cast, options, score):
    shop = Workshop(cast)
    wanted = {"version": shop.version.pk, "preset": "paper", **options}
    assert shop.client.get("/try/", {"text": "الفيلم ليس رائعا", **wanted}).context["explanation"].score == score
    answer = shop.client.post(
        "/api/classify/", {"texts": ["الفيلم ليس رائعا"], **wanted}, content_type="application/json"
    )
    assert answer.json()["results"][0]["score"] == score


def test_the_api_refuses_bad_settings_too_much_text_and_others_lexicons(cast):
    version = Workshop(cast).version.pk
    for body, status in (({"window": 9}, 400), ({"texts": ["ا" * 100_001]}, 400), ({"version": version}, 403)):
        answer = cast.client(cast.first).post(
            "/api/classify/", {"texts": ["جيد"], **body}, content_type="application/json"
        )
        assert answer.status_code == status


def test_a_missed_word_goes_to_a_new_copy_of_the_default_and_the_sentence_is_scored_again(cast):
    client = cast.client(cast.manager)
    page = client.get("/try/", {"text": "الكتاب"}).text
    link = html.unescape(re.search(r'<a href="([^"]+)"[^>]*>الكتاب</a>', page)[1])
    assert client.get(link).context["form"]["term"].value() == "كتاب"
    assert not cast.project.lexicons.exists()
    again = client.post(link, {"term": "كتاب", "class_code": "negative-strong"}, follow=True)
    assert again.context["explanation"].expressions[0].entry.source == "sentence"


def test_the_way_back_stays_on_the_site(cast):
    shop = Workshop(cast)
    assert shop.add("شيق", "positive-weak", next="//example.org/").url == shop.url()
