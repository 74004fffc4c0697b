"""The sum of the signals, corrected for hubs. docs/ranking.md gives the method and its reasons."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.cosine import Cosine
from prelims_action.ranking.floor import clearance
from prelims_action.ranking.reference import Reference
from prelims_action.ranking.scores import Candidates, Mask, Rows, Scores, bar, blocks, highest
from prelims_action.ranking.shortlists import shortlists
from prelims_action.ranking.signals import Placed, Signals
from prelims_action.ranking.terms import Terms

_HUB_NEIGHBOURS = 10
_HUB_WEIGHT = 0.45
_CANDIDATES = 100

#: A larger pool keeps each post's heaviest terms, and scores a shortlist that its rarest terms help to draw.
EXACT_UP_TO = 3000
_HEAVIEST_TERMS = 256
_SHORTLIST = 32


class Hybrid:
    """Scores are in about standard deviations over the pool's pairs. Without vectors, meaning is left out."""

    margin: float | None = 0.5

    def __init__(
        self,
        vectors: NDArray[np.floating] | None,
        terms: Sequence[Terms],
        posts: Sequence[Placed],
        reference: Reference | None,
    ) -> None:
        self._vectors, self._reference, self._count = vectors, reference, len(terms)
        self._exact = self._count <= EXACT_UP_TO
        self.signals = Signals(vectors, terms, posts, None if self._exact else _HEAVIEST_TERMS)
        self._width = _CANDIDATES if self._exact else _SHORTLIST
        self._nearest = Candidates.joined(list(self._near_all()), axis=0)
        best = -np.sort(-self._nearest.scores, axis=1)[:, : min(_HUB_NEIGHBOURS, self._count - 1)]
        self._hubs = _HUB_WEIGHT * best.sum(axis=1) / max(best.shape[1], 1)

    def parts(self, rows: Rows) -> dict[str, Scores]:
        hubs = -self._hubs[rows, None] - self._hubs
        return self.signals.weighted(self.signals.between(rows)) | {"hubs": hubs}

    def scores(self, rows: Rows) -> Scores:
        return np.asarray(sum(self.parts(rows).values()))

    def relatedness(self, rows: Rows) -> Scores:
        return self._cosine.scores(rows) if self._cosine else self.signals.word_cosines(rows)

    def clearance(self, rows: Rows) -> Scores:
        return self._scored(rows, None).clearance

    def shared_terms(self, a: int, b: int) -> dict[int, float]:
        return self.signals.tfidf.shared_terms(a, b)

    def candidates(
        self, rows: Rows, barred: Mask | None, k: int, current: Sequence[Sequence[int]]
    ) -> Candidates:
        if barred is not None:
            barred = np.broadcast_to(barred, (len(rows), self._count))
        found = self._open(rows, barred, k)
        if not self._exact and any(current):
            found = self._with_current(rows, barred, found, current)
        scores = found.scores - self._hubs[rows, None] - self._hubs[found.columns]
        # Rounded, because equal posts must tie in whatever order a machine sums.
        return Candidates(found.columns, scores.round(3), found.clearance.round(3))

    def _open(self, rows: Rows, barred: Mask | None, k: int) -> Candidates:
        """The nearest posts that are not barred. They are looked for again only where many are."""
        if 2 * k > self._width:
            return self._near(rows, barred, 2 * k)
        found = self._nearest.each(lambda own: own[rows])
        if barred is not None:
            lost = np.take_along_axis(barred, found.columns, axis=1)
            found.scores[lost] = -np.inf
            if (short := lost.sum(axis=1) > self._width // 4).any():
                for own, again in zip(
                    found, self._near(rows[short], barred[short], self._width), strict=True
                ):
                    own[short] = again
        return found

    def _near_all(self) -> Iterator[Candidates]:
        if self._exact:
            yield from (self._near(rows, None, self._width) for rows in blocks(self._count))
            return
        columns = shortlists(self.signals.rough_stripes(), self._count, self._width)
        for rows in blocks(self._count):
            found = self._scored(rows, columns[rows])
            found.scores[found.columns == rows[:, None]] = -np.inf
            yield found

    def _near(self, rows: Rows, barred: Mask | None, width: int) -> Candidates:
        """The nearest posts before the correction for hubs, which moves none of them far."""
        if self._exact:
            every = self._scored(rows, None)
            return every.take(highest(bar(every.scores, rows, barred), width))
        rough = bar(self.signals.rough(rows), rows, barred)
        found = self._scored(rows, highest(rough, width))
        found.scores[np.take_along_axis(rough, found.columns, axis=1) == -np.inf] = -np.inf
        return found

    def _with_current(
        self, rows: Rows, barred: Mask | None, found: Candidates, current: Sequence[Sequence[int]]
    ) -> Candidates:
        """A shortlist is rough, and an entry must not lose its place just for slipping off it."""
        width = max(map(len, current))
        columns = np.array([[*own, *[-1] * (width - len(own))] for own in current]).clip(-1)
        known = (columns[:, :, None] == found.columns[:, None]).any(axis=2)
        unwanted = (columns < 0) | (columns == rows[:, None]) | known
        if barred is not None:
            unwanted |= np.take_along_axis(barred, columns, axis=1)
        extra = Candidates(columns, *np.zeros((2, *columns.shape), np.float32))
        some = ~unwanted.all(axis=1)
        _, extra.scores[some], extra.clearance[some] = self._scored(rows[some], columns[some])
        extra.scores[unwanted] = -np.inf
        both = Candidates.joined([found, extra], axis=1)
        return both.take(np.argsort(both.columns, axis=1, kind="stable"))

    def _scored(self, rows: Rows, columns: Rows | None) -> Candidates:
        """Before the correction for hubs."""
        values = self.signals.between(rows, columns)
        scores = np.asarray(sum(self.signals.weighted(values).values()))
        if columns is None:
            columns = np.broadcast_to(np.arange(self._count), scores.shape)
        return Candidates(columns, scores, clearance(self.signals, values, self._count, self._reference))

    @cached_property
    def _cosine(self) -> Cosine | None:
        return None if self._vectors is None else Cosine(self._vectors)
