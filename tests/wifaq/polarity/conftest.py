import pytest

from wifaq.polarity.lexicon import Entry, Lexicon


@pytest.fixture(scope="session")
def four_words():
    return Lexicon(
        (
            Entry("رائع", "positive", "strong"),
            Entry("جيد", "positive"),
            Entry("ممل", "negative"),
            Entry("سيئ", "negative", "strong"),
        )
    )
