import random

import pytest

from wifaq.learning.results import Example
from wifaq.polarity.lexicon import Entry, Lexicon

OPINIONS = {
    "positive": ["رائع", "جميل", "ممتع", "مدهش"],
    "negative": ["ممل", "سيئ", "ضعيف", "مزعج"],
    "neutral": ["صدر", "طبع", "ترجم", "عرض"],
}
TOPICS = "كتاب فيلم قصة مسرح شارع مدينة قطار صباح نافذة بحر جبل ورقة قلم باب سوق طريق".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def lexicon():
    """It knows only half of the opinion words, so there is something to learn."""
    return Lexicon(tuple(Entry(word, sign) for sign in ("positive", "negative") for word in OPINIONS[sign][:2]))


@pytest.fixture(scope="session")
def reviews():
    def make(count=100, labels=("positive", "negative"), seed=0):
        chance = random.Random(seed)
        return [
            Example(" ".join([*chance.sample(TOPICS, 4), *chance.sample(OPINIONS[label], 2)]), label)
            for label in (labels[number % len(labels)] for number in range(count))
        ]

    return make
