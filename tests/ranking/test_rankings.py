import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prelims_action.ranking import hybrid, scores
from prelims_action.ranking.rankings import choose, make_ranking
from prelims_action.ranking.scores import blocks, highest
from prelims_action.ranking.tfidf import TfIdf

NAMES = ["cosine", "hybrid", "lexical"]


def pool(count, seed=0):
    """Post n is about topic n // 5, in its vector and in its words."""
    dice, topics = np.random.default_rng(seed), np.arange(count) // 5
    vectors = dice.normal(size=(count, 24))[topics] + 0.4 * dice.normal(size=(count, 24)) + 1
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)
    words = [
        np.append(dice.integers(0, 30, 40), 100 + 20 * topic + dice.integers(0, 20, 25)) for topic in topics
    ]
    counted = (np.unique(own, return_counts=True) for own in words)
    return vectors, [(terms << 8 | counts).astype(np.uint32) for terms, counts in counted]


def lists(ranking, count, k=3, held=None):
    return [
        own
        for rows in blocks(count)
        for own in choose(ranking, rows, k, None, held and [held[n] for n in rows])
    ]


def plain_tfidf(terms):
    counts = [{int(packed) >> 8: int(packed) & 255 for packed in own} for own in terms]
    spread = Counter(term for own in counts for term in own)
    rows = np.zeros((len(terms), max(spread) + 1))
    for row, own in zip(rows, counts, strict=True):
        for term, count in own.items():
            row[term] = (1 + math.log(count)) * math.log((len(terms) + 1) / spread[term]) * (spread[term] > 1)
    return unit(rows) @ unit(rows).T


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_cosine_is_the_plain_nearest_neighbours():
    vectors = pool(40)[0]
    cosines = unit(vectors.astype(float)) @ unit(vectors.astype(float)).T
    assert lists(make_ranking("cosine", vectors, None), 40) == np.argsort(-cosines)[:, 1:4].tolist()


def test_word_cosines_are_the_textbooks_by_either_route():
    terms, rows = pool(300)[1], np.arange(300)
    words, expected = TfIdf(terms, None), plain_tfidf(terms)
    np.testing.assert_allclose(words.cosines(rows), expected, atol=1e-5)
    np.testing.assert_allclose(words.pairs(rows, np.tile(rows[:9], (300, 1))), expected[:, :9], atol=1e-5)


def test_the_hybrid_score_is_the_documented_formula():
    vectors, terms = pool(60)
    centred, others = unit(vectors - vectors.astype(float).mean(axis=0)), ~np.eye(60, dtype=bool)
    fused = sum(part / part[others].std() for part in (centred @ centred.T, plain_tfidf(terms))) / 2
    hubs = np.sort(np.where(others, fused, -np.inf))[:, -10:].mean(axis=1)
    ours = make_ranking("hybrid", vectors, terms).scores(np.arange(60))
    np.testing.assert_allclose(ours, fused - (hubs[:, None] + hubs) / 2, atol=1e-3)


@pytest.mark.parametrize("exact_up_to", [0, 3000])
@pytest.mark.parametrize("name", NAMES)
def test_lists_stay_on_topic_in_small_blocks_and_on_a_shortlist(monkeypatch, name, exact_up_to):
    monkeypatch.setattr(scores, "_BLOCK_CELLS", 9000)
    monkeypatch.setattr(hybrid, "EXACT_UP_TO", exact_up_to)
    found = np.array(lists(make_ranking(name, *pool(300)), 300))
    assert (found // 5 == np.arange(300)[:, None] // 5).mean() > 0.98


@settings(max_examples=60)
@given(st.sampled_from(NAMES), st.lists(st.integers(0, 11), min_size=1, max_size=10), st.integers(1, 5))
def test_tiny_pools_with_equal_posts_get_full_lists(name, picks, k):
    vectors, terms = pool(12)
    ranking = make_ranking(name, vectors[picks], [terms[n] for n in picks])
    assert np.isfinite(ranking.scores(np.arange(len(picks)))).all()
    for row, own in enumerate(lists(ranking, len(picks), k)):
        assert len(set(own) - {row}) == len(own) == min(k, len(picks) - 1)
        for place, column in enumerate(own):  # of equal posts, the first by path comes first
            assert {n for n in range(column) if picks[n] == picks[column]} <= {row, *own[:place]}


@pytest.mark.parametrize("name", ["hybrid", "lexical"])
def test_posts_that_share_no_word_still_get_lists(name):
    terms = [np.array([n << 8 | 1], np.uint32) for n in range(3)] + [np.zeros(0, np.uint32)]
    assert list(map(len, lists(make_ranking(name, pool(4)[0], terms), 4))) == [3] * 4


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(1, 4))
def test_an_entry_keeps_its_place_until_a_clearly_better_one_comes(seed, k):
    ranking, dice = make_ranking("hybrid", *pool(20, seed)), np.random.default_rng(seed)
    held = [[int(n) for n in dice.permutation(20) if n != row][:k] for row in range(20)]
    chosen, score = lists(ranking, 20, k, held), ranking.scores(np.arange(20))
    assert lists(ranking, 20, k, chosen) == chosen
    for row, (old, new) in enumerate(zip(held, chosen, strict=True)):
        for before, after in zip(old, new, strict=True):
            assert after == before or (
                before not in new and score[row, after] >= score[row, before] + ranking.margin - 0.002
            )
        outside = max(score[row, n] for n in range(20) if n not in (row, *new))
        assert min(score[row, new]) >= outside - ranking.margin - 0.002


def test_a_held_entry_does_not_outlive_its_post_or_a_bar():
    ranking, barred = make_ranking("hybrid", *pool(20)), np.arange(20) == 1
    ((first, second, third),) = choose(ranking, np.array([0]), 3, barred, [[-1, 1, 4]])
    assert ({first, second}, third) == ({2, 3}, 4)


@given(st.integers(1, 3000), st.integers(1, 12))
def test_highest_finds_what_a_full_sort_finds(width, count):
    values = np.random.default_rng(width).normal(size=(3, width))
    assert (highest(values, count) == np.sort(np.argsort(-values)[:, :count])).all()


def test_in_a_large_pool_a_new_post_moves_few_lists(monkeypatch):
    monkeypatch.setattr(scores, "_BLOCK_CELLS", 9000)
    monkeypatch.setattr(hybrid, "EXACT_UP_TO", 0)
    monkeypatch.setattr(hybrid, "_SHORTLIST", 6)
    vectors, terms = pool(301)
    before = lists(make_ranking("hybrid", vectors[1:], terms[1:]), 300, 3)
    held = [[], *([n + 1 for n in own] for own in before)]
    after = lists(make_ranking("hybrid", vectors, terms), 301, 3, held)
    assert {row for row in range(301) if after[row] != held[row]} <= set(range(5))


def test_an_entry_is_scored_though_it_slips_off_the_shortlist(monkeypatch):
    monkeypatch.setattr(hybrid, "EXACT_UP_TO", 0)
    ranking, rows = make_ranking("hybrid", *pool(300)), np.array([0])
    exact = ranking.scores(rows)[0]
    far = int(exact.argmin())
    columns, found = ranking.candidates(rows, None, 3, [[far, -1]])
    assert found[columns == far] == pytest.approx(exact[far], abs=0.002)
    columns, found = ranking.candidates(rows, np.arange(300) == far, 3, [[far]])
    assert found[columns == far] == -np.inf
