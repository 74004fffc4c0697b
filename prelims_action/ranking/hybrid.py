"""Meaning and shared words together, corrected for hubs. docs/ranking.md gives the method and its reasons."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.cosine import Cosine
from prelims_action.ranking.scores import Mask, Rows, Scores, bar, blocks, highest
from prelims_action.ranking.tfidf import TfIdf

_HUB_NEIGHBOURS = 10
_CANDIDATES = 100

#: A larger pool keeps each post's heaviest terms, and scores a shortlist that its rarest terms help to draw.
EXACT_UP_TO = 3000
_HEAVIEST_TERMS = 256
_SHORTLIST = 32
_SHORTLIST_STEPS = 1500


class Hybrid:
    """Scores are in standard deviations over the pool's pairs. Without vectors, words alone count."""

    margin: float | None = 0.5

    def __init__(self, vectors: NDArray[np.floating] | None, terms: Sequence[NDArray[np.uint32]]) -> None:
        self._vectors, count = vectors, len(terms)
        self._exact = count <= EXACT_UP_TO
        self.words = TfIdf(terms, None if self._exact else _HEAVIEST_TERMS)
        self._rarest = self.words.rarest_within(_SHORTLIST_STEPS)

        # What all of a blog's posts have in common says nothing of which two belong together.
        centred = np.zeros((count, 0), np.float32) if vectors is None else vectors.astype(np.float32)
        centred -= centred.mean(axis=0, dtype=np.float64)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-6)
        sample = np.linspace(0, count - 1, len(next(blocks(count)))).round().astype(np.intp)
        self._sampled = sample, self.words.cosines(sample)
        others = sample[:, None] != np.arange(count)
        share = 1 if vectors is None else 0.5
        self._word_scale = share / _deviation(self._sampled[1][others])
        self._meaning = centred * (share / _deviation((centred[sample] @ centred.T)[others])) ** 0.5

        self._width = _CANDIDATES if self._exact else _SHORTLIST
        columns, fused = zip(*(self._near(rows, None, self._width) for rows in blocks(count)), strict=True)
        self._columns, self._fused = np.concatenate(columns), np.concatenate(fused)
        nearest = -np.sort(-self._fused, axis=1)[:, : min(_HUB_NEIGHBOURS, count - 1)]
        self._hubs = nearest.sum(axis=1) / max(nearest.shape[1], 1) / 2

    def parts(self, rows: Rows) -> dict[str, Scores]:
        return {
            "meaning": self._meaning[rows] @ self._meaning.T,
            "words": self._word_cosines(rows) * self._word_scale,
            "hubs": -self._hubs[rows, None] - self._hubs,
        }

    def scores(self, rows: Rows) -> Scores:
        return np.asarray(sum(self.parts(rows).values()))

    def relatedness(self, rows: Rows) -> Scores:
        return self._cosine.scores(rows) if self._cosine else self._word_cosines(rows)

    def candidates(self, rows: Rows, barred: Mask | None, k: int) -> tuple[Rows, Scores]:
        if barred is None and 2 * k <= self._width:
            columns, fused = self._columns[rows], self._fused[rows]
        else:
            columns, fused = self._near(rows, barred, max(self._width, 2 * k))
        # Rounded, because equal posts must tie in whatever order a machine sums.
        return columns, (fused - self._hubs[rows, None] - self._hubs[columns]).round(3)

    def _near(self, rows: Rows, barred: Mask | None, width: int) -> tuple[Rows, Scores]:
        """The nearest posts before the correction for hubs, which moves none of them far."""
        scores = self._meaning[rows] @ self._meaning.T
        if self._exact:
            scores += self._word_cosines(rows) * self._word_scale
        else:
            self.words.add_rarest(scores, rows, self._word_scale, self._rarest)
        columns = highest(bar(scores, rows, barred), width)
        fused = np.take_along_axis(scores, columns, axis=1)
        if not self._exact:
            meaning = np.vecdot(self._meaning[rows, None], self._meaning[columns])
            fused = np.where(
                fused > -np.inf, meaning + self.words.pairs(rows, columns) * self._word_scale, fused
            )
        return columns, fused

    def _word_cosines(self, rows: Rows) -> Scores:
        """Most pools are one block, which the sample then is."""
        sample, cosines = self._sampled
        return cosines if np.array_equal(rows, sample) else self.words.cosines(rows)

    @cached_property
    def _cosine(self) -> Cosine | None:
        return None if self._vectors is None else Cosine(self._vectors)


def _deviation(values: Scores) -> float:
    """With two posts, or equal ones, there is no spread to divide by."""
    return max(float(values.std()), 0.01) if values.size else 1.0
