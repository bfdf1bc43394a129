import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wifaq.errors import WifaqError
from wifaq.text.correction import Correction, with_line_ends_of
from wifaq.text.segmenters import segment
from wifaq.text.tokens import tokenize

seeded = settings(derandomize=True, max_examples=200, deadline=None)


def words_after(old, new, marked):
    start = old.index(marked)
    found = Correction(old, new).moved(start, start + len(marked))
    return found and new[slice(*found)]


def pieces_after(old, new, closed=()):
    ranges = segment(old)
    layout = Correction(old, new, {start for start, _ in ranges}).layout(ranges, closed)
    return [found and new[slice(*found)] for found in layout.moved], [new[slice(*found)] for found in layout.added]


@pytest.mark.parametrize(
    ("old", "new", "marked", "expected"),
    [
        ("الفلم رائع", "الفيلم رائع", "رائع", "رائع"),
        ("الفيلم رايع", "الفيلم رائع", "رايع", "رائع"),
        ("القصة رائع", "القصة رائعة", "رائع", "رائعة"),
        ("القصة متاز", "القصة ممتاز", "متاز", "ممتاز"),
        ("الفيلم رائع", "الفيلم رائع جدا", "رائع", "رائع"),
        ("الفيلم رائع", "الفيلم حقا رائع.", "رائع", "رائع"),
        ("الفلم رائع", "الآن الفيلم رائع", "الفلم", "الفيلم"),
        ("اعجبني كثيرا", "أَعْجَبَنِي كثيرا", "اعجب", "أَعْجَبَ"),
        ("ممل ورايع", "ممل ورائع", "رايع", "رائع"),
        ("جيد جدا جدا هنا", "جيد هنا", "جيد جدا جدا", "جيد"),
        ("لابأس به", "لا بأس به", "لابأس", "لا بأس"),
        ("😍 الفلم رائع", "😍😍 الفيلم رائع", "رائع", "رائع"),
        ("الفيلم رائع جدا", "الفيلم جدا", "رائع", None),
        ("الفيلم رائع", "الفيلم ممتاز", "رائع", None),
    ],
)
def test_a_range_moves_with_its_words(old, new, marked, expected):
    assert words_after(old, new, marked) == expected


def test_a_missing_word_joins_its_clause_and_a_new_sentence_stands_alone():
    old = "الفيلم جميل لكن نهايته مملة."
    assert pieces_after(old, "الفيلم جميل جدا لكن نهايته مملة.") == (["الفيلم جميل جدا", "لكن نهايته مملة."], [])
    assert pieces_after(old, f"إن {old} أنصح به.") == (["إن الفيلم جميل", "لكن نهايته مملة."], ["أنصح به."])


def test_new_words_never_join_a_segment_that_is_left_out():
    assert pieces_after("الفصل الأول", "الفصل الأول جميل", closed={0}) == (["الفصل الأول"], ["جميل"])


def test_sentences_that_begin_alike_are_not_mixed_up():
    short, long = "شاهدته أمس. الفيلم رائع.", "شاهدته أمس. الفيلم طويل. الفيلم رائع."
    assert pieces_after(short, long) == (["شاهدته أمس.", "الفيلم رائع."], ["الفيلم طويل."])
    assert pieces_after(long, short) == (["شاهدته أمس.", None, "الفيلم رائع."], [])


texts = st.lists(st.sampled_from(["جميل", "لكن", "و", "ة", "َ", " ", " ", " ", ". ", "\r\n", "😍", "12"]), max_size=25)
edits = st.lists(st.tuples(st.integers(0, 80), st.integers(0, 5), texts.map(lambda parts: parts[:3])), max_size=4)


@seeded
@given(texts.map("".join), edits)
def test_segments_stay_in_order_cover_the_text_and_hold_their_words(old, changes):
    new = old
    for at, removed, added in changes:
        new = new[:at] + "".join(added) + new[at + removed :]
    ranges = segment(old)
    correction = Correction(old, new, {start for start, _ in ranges})
    layout = correction.layout(ranges)
    standing = [found for found in layout.moved if found]
    assert standing == sorted(standing)
    every = sorted(standing + layout.added)
    assert all(start < end for start, end in every)
    assert all(left[1] <= right[0] for left, right in pairwise(every))
    assert "".join("".join(new[start:end] for start, end in every).split()) == "".join(new.split())
    for (start, end), home in zip(ranges, layout.moved, strict=True):
        for token in tokenize(old[start:end]):
            if found := correction.moved(start + token.start, start + token.end):
                assert max(found[0], home[0]) < min(found[1], home[1])


def test_scattered_typos_in_a_long_document_leave_every_word_in_its_place():
    chance = random.Random(7)
    old = ["".join(chance.choices("بتثجحخدذرزسشصضطعفقكلمن", k=5)) for _ in range(30_000)]
    new = [word[:2] + "ي" + word[2:] if chance.random() < 0.01 else word for word in old]
    correction = Correction(" ".join(old), " ".join(new))
    assert [correction.new[slice(*correction.moved(6 * n, 6 * n + 5))] for n in range(len(old))] == new


def test_another_text_altogether_is_no_correction():
    with pytest.raises(WifaqError, match="new document"):
        Correction("جميل", "ممل " * 21_000)


@pytest.mark.parametrize(
    ("original", "typed", "expected"),
    [
        ("أ\nب", "أ\r\nب\r\nج", "أ\nب\nج"),
        ("أ\r\nب", "أ\r\nج\r\nب", "أ\r\nج\r\nب"),
        ("أ\r\nب\nج\rد", "جديد\r\nأ\r\nبب\r\nج\r\nد", "جديد\r\nأ\r\nبب\nج\rد"),
        (" أ", " أ\r\nب", " أ\nب"),
    ],
)
def test_lines_keep_their_own_endings(original, typed, expected):
    assert with_line_ends_of(original, typed) == expected
