import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prelims_action.ranking import signals
from prelims_action.ranking.shortlists import shortlists
from prelims_action.ranking.terms import COUNT
from prelims_action.ranking.weights import weigh
from tests.ranking.test_rankings import plain_weights, pool, unit

ORDERS = {
    "random": lambda noise, n: noise,
    "each post beats all before it": lambda noise, n: noise + 9 * n,
    "each post loses to all before it": lambda noise, n: noise - 9 * n,
    "many ties": lambda noise, n: noise.round(),
}


@settings(max_examples=150)
@given(st.integers(1, 200), st.integers(1, 6), st.integers(0, 9), st.sampled_from(list(ORDERS)))
def test_half_of_the_scores_give_every_posts_highest(count, width, more, order):
    rows = np.arange(count)
    half = ORDERS[order](np.random.default_rng(count).normal(size=(count, count)), rows)
    scores = (half + half.T).astype(np.float32)
    stripes = np.split(rows, range(width + more, count, width + more))
    found = shortlists(((own, scores[own, : own[-1] + 1]) for own in stripes), count, width)
    np.fill_diagonal(scores, -np.inf)
    assert (np.diff(found) > 0).all()
    np.testing.assert_array_equal(np.sort(np.take_along_axis(scores, found, 1)), np.sort(scores)[:, -width:])


@pytest.mark.parametrize("with_vectors", [True, False])
def test_stripes_are_parts_of_the_whole_guess(monkeypatch, with_vectors):
    monkeypatch.setattr(signals, "_STRIPE", 37)
    vectors, terms = pool(300)
    own = signals.Signals(vectors if with_vectors else None, terms, [], 20)
    whole = own.rough(np.arange(300))
    stripes = [(rows, scores.copy()) for rows, scores in own.rough_stripes()]
    assert np.concatenate([rows for rows, _ in stripes]).tolist() == list(range(300))
    assert whole.std() > 0.1
    np.testing.assert_allclose(whole, whole.T, atol=1e-4)
    for rows, scores in stripes:
        np.testing.assert_allclose(scores, whole[rows, : rows[-1] + 1], atol=1e-4)


@pytest.mark.parametrize("keep", [1, 12, 500])
def test_a_post_keeps_its_heaviest_terms(keep):
    terms = pool(250)[1]
    weights = weigh(terms, keep)
    for post, plain in enumerate(unit(plain_weights(terms))):
        columns, values = weights.row(post)
        np.testing.assert_allclose(values, plain[weights.terms[columns]], atol=1e-6)
        assert 1 <= len(values) <= keep
        left_out = np.delete(plain, weights.terms[columns]).max()
        assert left_out <= values.min() + 1e-6
        assert (plain > left_out - 1e-6).sum() > keep or left_out == 0


def test_equal_terms_are_cut_to_the_same_number():
    same = (np.arange(9, dtype=np.uint32) << 8) | 1
    weights = weigh([same, same, np.zeros(0, np.uint32)], 4)
    assert np.diff(weights.starts).tolist() == [4, 4, 0]


@pytest.mark.parametrize("shared", [0, 255, 256, 65_535, 65_536])
def test_any_number_of_shared_terms_gets_a_column_each(shared):
    same = (np.arange(shared, dtype=np.uint32) << 8) | COUNT
    assert weigh([same, same], None).row(1)[0].tolist() == list(range(shared))
