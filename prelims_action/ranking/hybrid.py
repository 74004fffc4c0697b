"""Meaning and shared words together, corrected for hubs. docs/ranking.md gives the method and the reasons."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.cosine import Cosine
from prelims_action.ranking.scores import Mask, Rows, Scores, bar, blocks
from prelims_action.ranking.tfidf import TfIdf

_HUB_NEIGHBOURS = 10
_SAMPLE = 400
EXACT_UP_TO = 5000


class Hybrid:
    """Without vectors, it ranks by words alone."""

    margin: float | None = 0.25

    def __init__(self, vectors: NDArray[np.floating] | None, terms: Sequence[NDArray[np.uint32]]) -> None:
        self.words, self._vectors, count = TfIdf(terms), vectors, len(terms)
        self._exact = count <= EXACT_UP_TO
        centred = np.zeros((count, 0), np.float32) if vectors is None else vectors.astype(np.float32)
        centred -= centred.mean(axis=0)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-6)
        sample = np.linspace(0, count - 1, min(count, _SAMPLE)).astype(np.intp)
        others = sample[:, None] != sample
        share = 1 if vectors is None else 0.5
        self._word_scale = share / _deviation(
            self.words.pairs(sample, np.tile(sample, (len(sample), 1)))[others]
        )
        self._meaning = (
            centred * np.float32(share / _deviation((centred[sample] @ centred[sample].T)[others])) ** 0.5
        )
        columns, fused = zip(*(self._near(rows, None, 100) for rows in blocks(count)), strict=True)
        self._columns, self._fused = np.concatenate(columns), np.concatenate(fused)
        nearest = -np.sort(-self._fused, axis=1)[:, : min(_HUB_NEIGHBOURS, count - 1)]
        self._hubs = nearest.sum(axis=1) / max(nearest.shape[1], 1) / 2

    def parts(self, rows: Rows) -> dict[str, Scores]:
        return {
            "meaning": self._meaning[rows] @ self._meaning.T,
            "words": self.words.cosines(rows) * self._word_scale,
            "hubs": -self._hubs[rows, None] - self._hubs,
        }

    def scores(self, rows: Rows) -> Scores:
        return np.asarray(sum(self.parts(rows).values()))

    def relatedness(self, rows: Rows) -> Scores:
        return self.words.cosines(rows) if self._vectors is None else Cosine(self._vectors).scores(rows)

    def candidates(self, rows: Rows, barred: Mask | None, k: int) -> tuple[Rows, Scores]:
        columns, fused = (
            (self._columns[rows], self._fused[rows]) if barred is None else self._near(rows, barred, 100)
        )
        return columns, (fused - self._hubs[rows, None] - self._hubs[columns]).round(4)

    def _near(self, rows: Rows, barred: Mask | None, width: int) -> tuple[Rows, Scores]:
        scores = bar(
            self._meaning[rows] @ self._meaning.T + self.words.cosines(rows) * self._word_scale, rows, barred
        )
        width = min(width, scores.shape[1])
        columns = np.sort(np.argpartition(scores, -width, axis=1)[:, -width:], axis=1)
        return columns, np.take_along_axis(scores, columns, axis=1)


def _deviation(values: Scores) -> float:
    return max(float(values.std()), 1e-3) if values.size else 1.0
