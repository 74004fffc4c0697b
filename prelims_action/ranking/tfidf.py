"""Cosines between posts' TF-IDF weights.

A term in many posts is a column of a dense matrix; a rare one is a list of the posts that hold it.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.scores import Rows, Scores

# Past this share of the posts, a dense column is the cheaper form of a term.
_DENSE_SHARE = 1 / 45
# The lists of rare terms are held to about this many steps for each post.
_STEPS_PER_POST = 2000


class TfIdf:
    def __init__(self, terms: Sequence[NDArray[np.uint32]]) -> None:
        self._count = count = len(terms)
        packed = np.concatenate(terms)
        posts = np.repeat(np.arange(count, dtype=np.int32), [len(own) for own in terms])
        spread = np.bincount(packed >> 8)
        # A term in one post relates it to nothing. The others are numbered from rare to common.
        self.vocabulary = np.flatnonzero(spread > 1)
        self.vocabulary = self.vocabulary[np.argsort(spread[self.vocabulary], kind="stable")]
        numbers = np.full(len(spread), -1, np.int32)
        numbers[self.vocabulary] = np.arange(len(self.vocabulary))
        columns = numbers[packed >> 8]
        shared = columns >= 0
        self._spread = spread[self.vocabulary]
        self._posts, self._columns = posts[shared], columns[shared]
        self._starts = np.searchsorted(self._posts, np.arange(count + 1, dtype=np.int32))

        rarity = (1 + np.log((1 + count) / (1 + self._spread))).astype(np.float32)
        weights = (1 + np.log(packed[shared].astype(np.uint8), dtype=np.float32)) * rarity[self._columns]
        lengths = np.sqrt(np.bincount(self._posts, weights * weights, count)).astype(np.float32)
        self._weights = weights / lengths[self._posts]

        steps = np.cumsum(self._spread**2)
        self._rare = int(((self._spread <= count * _DENSE_SHARE) & (steps <= count * _STEPS_PER_POST)).sum())
        rare = np.flatnonzero(self._columns < self._rare)
        self._holders = rare[np.argsort(self._columns[rare], kind="stable")]
        self._holder_starts = np.concatenate([[0], np.cumsum(self._spread[: self._rare])])

    def cosines(self, rows: Rows) -> Scores:
        scores: Scores = self._dense[rows] @ self._dense.T
        self.add_rare(scores, rows, 1)
        return scores

    def add_rare(self, scores: Scores, rows: Rows, scale: float) -> None:
        """Add the part of the cosines that comes from rare terms."""
        row, entries = _spans(self._starts, rows)
        rare = self._columns[entries] < self._rare
        row, entries = row[rare], entries[rare]
        owner, places = _spans(self._holder_starts, self._columns[entries])
        others = self._holders[places]
        products = (self._weights[entries] * np.float32(scale))[owner] * self._weights[others]
        np.add.at(scores.reshape(-1), row[owner] * self._count + self._posts[others], products)

    def pairs(self, rows: Rows, columns: Rows) -> Scores:
        """The cosines of each row with its own few columns."""
        scores = np.zeros(columns.shape, np.float32)
        own = np.zeros(len(self.vocabulary), np.float32)
        for n, row in enumerate(rows):
            span = slice(self._starts[row], self._starts[row + 1])
            own[self._columns[span]] = self._weights[span]
            owner, entries = _spans(self._starts, columns[n])
            scores[n] = np.bincount(
                owner, own[self._columns[entries]] * self._weights[entries], columns.shape[1]
            )
            own[self._columns[span]] = 0
        return scores

    def shared_terms(self, a: int, b: int) -> list[int]:
        """The terms that two posts share, the weightiest first."""
        first, second = (slice(self._starts[n], self._starts[n + 1]) for n in (a, b))
        both, in_a, in_b = np.intersect1d(self._columns[first], self._columns[second], return_indices=True)
        order = np.argsort(-self._weights[first][in_a] * self._weights[second][in_b], kind="stable")
        return [int(term) for term in self.vocabulary[both[order]]]

    @cached_property
    def _dense(self) -> NDArray[np.float32]:
        common = self._columns >= self._rare
        matrix = np.zeros((self._count, len(self.vocabulary) - self._rare), np.float32)
        matrix[self._posts[common], self._columns[common] - self._rare] = self._weights[common]
        return matrix


def _spans(starts: NDArray[np.integer], chosen: NDArray[np.integer]) -> tuple[Rows, Rows]:
    """Every position in the chosen spans, each with the number of its span among the chosen."""
    lengths = starts[chosen + 1] - starts[chosen]
    owner = np.repeat(np.arange(len(chosen)), lengths)
    return owner, np.arange(len(owner)) + np.repeat(starts[chosen] - np.cumsum(lengths) + lengths, lengths)
