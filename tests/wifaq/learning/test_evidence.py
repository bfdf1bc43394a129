import numpy as np
import pytest
from scipy import sparse

from wifaq.learning.best import Block
from wifaq.learning.evidence import Evidence


def votes(weighted, blocks):
    """By text, class and voter, for terms of `blocks` and no rule scores."""
    return weighted[:, len(blocks) :].toarray().reshape(weighted.shape[0], -1, len(Block))


def presence(rows):
    return sparse.csr_array(np.array(rows, dtype=np.float32))


@pytest.mark.parametrize("sizes", [(5, 5), (3, 9), (4, 5, 6)])
def test_terms_that_every_text_has_do_not_vote_against_a_training_label(sizes):
    labels, blocks = np.repeat(np.arange(len(sizes)), sizes), np.full(500, Block.LETTERS)
    weighted = Evidence(blocks).fit_transform(presence(np.ones((len(labels), len(blocks)))), labels)
    assert votes(weighted, blocks) == pytest.approx(0, abs=0.05)  # smoothing the totals leaves a trace


def test_a_term_of_one_text_votes_on_new_texts_but_not_on_that_one():
    blocks, texts = np.full(4, Block.LEMMAS), presence(np.eye(4))
    evidence = Evidence(blocks)
    assert not votes(evidence.fit_transform(texts, [0, 0, 1, 1]), blocks).any()
    assert np.sign(votes(evidence.transform(texts), blocks)[:, 0, Block.LEMMAS]).tolist() == [-1, -1, 1, 1]


def test_a_weak_term_casts_a_weaker_vote_than_a_strong_one():
    blocks = np.full(3, Block.LEMMAS)
    texts = presence([[1, 0, 0]] * 20 + [[0, 1, 0]] * 19 + [[0, 0, 1]])
    evidence = Evidence(blocks).fit(texts, [0] * 20 + [1] * 20)
    _against, strong, weak = votes(evidence.transform(presence(np.eye(3))), blocks)[:, 0, Block.LEMMAS]
    assert strong > 2 * weak > 0


def test_the_last_vote_weighs_the_blocks_against_each_other():
    blocks = np.array([Block.LEMMAS, Block.LEMMAS, Block.LETTERS, Block.LETTERS])
    texts = presence([[1, 0, 1, 0]] + [[1, 0, 0, 0]] * 19 + [[0, 1, 0, 1]] + [[0, 1, 0, 0]] * 19)
    evidence = Evidence(blocks).fit(texts, [0] * 20 + [1] * 20)
    found = votes(evidence.transform(presence([[0, 1, 1, 0]])), blocks)[0, 0]
    assert found[Block.LETTERS] < 0 < found[-1] < found[Block.LEMMAS]
