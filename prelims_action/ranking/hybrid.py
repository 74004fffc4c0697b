"""Meaning and shared words together, corrected for hubs. docs/ranking.md gives the method and its reasons."""

import zlib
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
        # Drawn by content, so that a new post leaves the sample, and with it every score, much as it was.
        lots = [zlib.crc32(own.tobytes()) for own in terms]
        sample = np.sort(np.argsort(lots, kind="stable")[: len(next(blocks(count)))])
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

    def candidates(
        self, rows: Rows, barred: Mask | None, k: int, held: Sequence[Sequence[int]]
    ) -> tuple[Rows, Scores]:
        if barred is None and 2 * k <= self._width:
            columns, fused = self._columns[rows], self._fused[rows]
        else:
            columns, fused = self._near(rows, barred, max(self._width, 2 * k))
        if not self._exact and any(held):
            columns, fused = self._with_held(rows, barred, columns, fused, held)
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
        return columns, fused if self._exact else np.where(fused > -np.inf, self._pairs(rows, columns), fused)

    def _with_held(
        self, rows: Rows, barred: Mask | None, columns: Rows, fused: Scores, held: Sequence[Sequence[int]]
    ) -> tuple[Rows, Scores]:
        """A shortlist is rough, and an entry must not lose its place just for slipping off it."""
        width = max(map(len, held))
        extra = np.array([[*own, *[-1] * (width - len(own))] for own in held])
        unwanted = (
            (extra < 0) | (extra == rows[:, None]) | (extra[:, :, None] == columns[:, None]).any(axis=2)
        )
        extra = extra.clip(-1)
        if barred is not None:
            unwanted |= np.take_along_axis(
                np.broadcast_to(barred, (len(rows), len(self._hubs))), extra, axis=1
            )
        scores = np.full(extra.shape, -np.inf, fused.dtype)
        some = np.flatnonzero(~unwanted.all(axis=1))
        scores[some] = np.where(unwanted[some], -np.inf, self._pairs(rows[some], extra[some]))
        columns, fused = np.hstack([columns, extra]), np.hstack([fused, scores])
        order = np.argsort(columns, axis=1, kind="stable")
        return np.take_along_axis(columns, order, axis=1), np.take_along_axis(fused, order, axis=1)

    def _pairs(self, rows: Rows, columns: Rows) -> Scores:
        meaning: Scores = np.vecdot(self._meaning[rows, None], self._meaning[columns])
        return meaning + self.words.pairs(rows, columns) * self._word_scale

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
