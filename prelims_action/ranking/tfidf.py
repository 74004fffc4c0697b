"""Cosines between posts' TF-IDF weights.

A term in many posts is a column of a dense matrix; a rare one is a list of the posts that hold it.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.scores import Rows, Scores
from prelims_action.ranking.terms import Terms
from prelims_action.ranking.weights import weigh

# Past this share of the posts, a dense column is the cheaper form of a term, while there is room.
_DENSE_SHARE = 1 / 45
_DENSE_CELLS = 25_000_000
_ROWS_AT_ONCE = 32


class TfIdf:
    def __init__(self, terms: Sequence[Terms], keep: int | None) -> None:
        self._count = count = len(terms)
        self._weights = weights = weigh(terms, keep)
        self.lengths, self._sizes = weights.lengths, np.diff(weights.starts)
        self._posts = np.repeat(np.arange(count, dtype=np.int32), self._sizes)
        common = min(int((weights.spread > count * _DENSE_SHARE).sum()), _DENSE_CELLS // count)
        self._first_common = len(weights.terms) - common
        # Sorting column and position as one number is several times as fast as a stable argsort.
        rare = np.flatnonzero(weights.columns < self._first_common)
        order = weights.columns[rare].astype(np.int64)
        #: How many posts hold each rare term, once they are cut to their heaviest.
        self.holder_counts = np.bincount(order, minlength=self._first_common)
        order <<= 32
        order |= rare
        order.sort()
        order &= 0xFFFFFFFF
        self._holders, self._held = self._posts[order], weights.values[order]
        self._holder_starts = np.cumsum(self.holder_counts) - self.holder_counts

    def cosines(self, rows: Rows) -> Scores:
        scores: Scores = self._dense[rows] @ self._dense.T
        self.add_rarest(scores, rows, 1, self.holder_counts)
        return scores

    def rarest_within(self, steps: int) -> int:
        """How many of the rarest terms `add_rarest` can cover in about that many steps for each post."""
        return int(np.searchsorted(np.cumsum(self.holder_counts**2), steps * self._count, "right"))

    def holders_among(self, rows: Rows, terms: int) -> Rows:
        """How many of these posts hold each of that many of the rarest terms."""
        columns = self._weights.columns[_spans(self._weights.starts[rows], self._sizes[rows])]
        return np.bincount(columns[columns < terms], minlength=terms)

    def add_rarest(self, scores: Scores, rows: Rows, scale: float, counts: Rows) -> None:
        """Add the part of the cosines that comes from the rarest terms.

        `scores` has columns for the first posts, or for all. `counts` says how many of those hold each term.
        """
        weights = self._weights
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            own = rows[start : start + _ROWS_AT_ONCE]
            entries = _spans(weights.starts[own], self._sizes[own])
            offsets = np.repeat(np.arange(start, start + len(own)) * scores.shape[1], self._sizes[own])
            rare = weights.columns[entries] < len(counts)
            entries, offsets = entries[rare], offsets[rare]
            terms = weights.columns[entries]
            places = _spans(self._holder_starts[terms], sizes := counts[terms])
            products = np.repeat(weights.values[entries] * np.float32(scale), sizes) * self._held.take(places)
            np.add.at(scores.reshape(-1), np.repeat(offsets, sizes) + self._holders.take(places), products)

    def pairs(self, rows: Rows, others: Rows) -> Scores:
        """The cosines of each row with its own few others."""
        columns, values = self._padded
        scores = np.empty(others.shape, np.float32)
        own = np.zeros(len(self._weights.terms) + 1, np.float32)
        for n, row in enumerate(rows):
            own[places := columns[row].astype(np.intp)] = values[row]
            scores[n] = np.vecdot(own.take(columns.take(others[n], 0)), values.take(others[n], 0))
            own[places] = 0
        return scores

    def shared_terms(self, a: int, b: int) -> dict[int, float]:
        """The terms that two posts share, each with its part of their cosine."""
        (columns_a, values_a), (columns_b, values_b) = self._weights.row(a), self._weights.row(b)
        both, in_a, in_b = np.intersect1d(columns_a, columns_b, return_indices=True)
        products = values_a[in_a] * values_b[in_b]
        return dict(zip(self._weights.terms[both].tolist(), products.tolist(), strict=True))

    @cached_property
    def _dense(self) -> NDArray[np.float32]:
        weights = self._weights
        common = weights.columns >= self._first_common
        matrix = np.zeros((self._count, len(weights.terms) - self._first_common), np.float32)
        matrix[self._posts[common], weights.columns[common] - self._first_common] = weights.values[common]
        return matrix

    @cached_property
    def _padded(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Rows of one width, filled up with a spare column of no weight."""
        filled = np.arange(self._sizes.max()) < self._sizes[:, None]
        columns, values = (
            np.full(filled.shape, len(self._weights.terms), np.int32),
            np.zeros(filled.shape, np.float32),
        )
        columns[filled], values[filled] = self._weights.columns, self._weights.values
        return columns, values


def _spans(starts: NDArray[np.integer], sizes: NDArray[np.integer]) -> Rows:
    """Every position in these spans."""
    return np.asarray(np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes))
