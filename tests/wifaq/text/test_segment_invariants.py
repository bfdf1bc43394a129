import time
import timeit
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wifaq.text.segmenters import segment
from wifaq.text.tokens import tokenize, words

FRAGMENTS = [
    *["و", "ف", "لكن", "أما", "من", "ثم", "حتى", "لا", "يكتب", "وقالوا", "الفيلم", "جَمِيلٌ", "نحن", "د", "هو", "مما"],
    *["المتحدث الأول:", "الفصل 1", "3.5", "٢", "www.example.org", "ok", "👍🏽", "ـــ", "\u064e", "\u200f", "\ufeff"],
    *'.،؛:؟!…"«»()-#*',
    *["\n", "\r\n", "\u00a0", "\x1c"],
]
arabic = st.lists(st.tuples(st.sampled_from(FRAGMENTS), st.sampled_from(["", " ", " "])), max_size=40).map(
    lambda pairs: "".join(map("".join, pairs))
)
texts = arabic | st.text()
units = st.sampled_from(["discourse", "sentence"])
seeded = settings(derandomize=True, max_examples=150, deadline=None)


@seeded
@given(texts, units)
def test_segments_are_ordered_trimmed_and_drop_only_white_space(text, unit):
    ranges = segment(text, unit)
    assert all(start < end and text[start:end] == text[start:end].strip() for start, end in ranges)
    for (_, end), (start, _) in pairwise([(0, 0), *ranges, (len(text), len(text))]):
        assert end <= start
        assert not text[end:start].strip()


@seeded
@given(texts, units)
def test_no_segment_is_punctuation_alone(text, unit):
    ranges = segment(text, unit)
    assert len(ranges) <= 1 or all(words(text[start:end]) for start, end in ranges)


@seeded
@given(texts, units)
def test_no_cut_falls_inside_a_word(text, unit):
    inside = {offset for token in tokenize(text) for offset in range(token.start + 1, token.end)}
    assert inside.isdisjoint(start for start, _ in segment(text, unit))


@seeded
@given(texts)
def test_discourse_segments_subdivide_sentences(text):
    assert {start for start, _ in segment(text, "sentence")} <= {start for start, _ in segment(text)}


def test_a_run_with_no_sign_of_a_clause_still_fits_on_a_screen():
    text = "كلمة " * 1000
    assert max(len(text[start:end].split()) for start, end in segment(text)) <= 105


@pytest.mark.parametrize("unit", ["كلمة ", "ك", ".", "، ", "(", '"', "\n", "و ", "1.", "a.", "www.", "نحن ", "أما ب، "])
def test_time_grows_in_step_with_length(unit):
    def seconds(characters):
        text = "بداية " + unit * (characters // len(unit)) + " نهاية"
        # The best of three, in this thread and with no garbage collection, so that earlier tests add nothing.
        return min(timeit.repeat(lambda: segment(text), timer=time.thread_time, number=1, repeat=3))

    # Eight times the text would take 64 times as long if the work were quadratic.
    assert seconds(80_000) < 24 * seconds(10_000) + 0.05
