"""The named signals whose weighted sum is a pair's score. docs/ranking.md gives the reason for each."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.scores import Rows, Scores, blocks
from prelims_action.ranking.terms import Terms
from prelims_action.ranking.tfidf import TfIdf

#: `python -m benchmarks.fit_ranking` fits the first three. Too few blogs have the rest to fit them.
WEIGHTS = {"meaning": 0.41, "words": 0.59, "time": 1.03, "series": 0.5, "section": 0.1}

#: A cosine favours short posts. This share of each post's length is replaced by the pool's mean length.
_PIVOT = 0.3
_MOST_SERIES = 3
#: A longer series counts for less. It tends to be a column or an advent calendar, on many subjects.
_SHORT_SERIES = 5
_SHORTLIST_STEPS = 1500
#: A product with fewer rows than this is bound by memory, and not by arithmetic.
_STRIPE = 400


class Placed(Protocol):
    """Where a post stands in its blog."""

    @property
    def date(self) -> datetime | None: ...
    @property
    def series(self) -> frozenset[str]: ...
    @property
    def section(self) -> str: ...


@dataclass(frozen=True)
class _Scale:
    mean: float
    deviation: float

    @classmethod
    def of(cls, values: Scores) -> _Scale:
        """With two posts, or equal ones, there is no spread to divide by."""
        if not values.size:
            return cls(0, 1)
        return cls(float(values.mean(dtype=np.float64)), max(float(values.std()), 0.01))

    def standardize(self, values: Scores) -> Scores:
        return (values - self.mean) / self.deviation


class Signals:
    """Meaning and words are in standard deviations from the pool's mean pair. The rest run from 0 to 1.

    A signal that cannot tell this pool's pairs apart, such as time where no post has a date, is left out.
    """

    def __init__(
        self,
        vectors: NDArray[np.floating] | None,
        terms: Sequence[Terms],
        posts: Sequence[Placed],
        keep_terms: int | None,
    ) -> None:
        count = len(terms)
        self.has_meaning = vectors is not None
        self._vectors = np.zeros((count, 0), np.float32) if vectors is None else vectors.astype(np.float32)
        self._vectors /= np.linalg.norm(self._vectors, axis=1, keepdims=True).clip(1e-6)
        self.tfidf = TfIdf(terms, keep_terms)
        self._rarest = self.tfidf.rarest_within(_SHORTLIST_STEPS)
        lengths = self.tfidf.lengths
        self._pivots = lengths / ((1 - _PIVOT) * lengths + _PIVOT * lengths.mean()).clip(1e-6)
        self._days, self._series, self._sections = _days(posts), _series(posts), _sections(posts)

        # Drawn by content, so that a new post leaves the sample, and with it every score, much as it was.
        lots = [zlib.crc32(own.tobytes()) for own in terms]
        sample = np.sort(np.argsort(lots, kind="stable")[: len(next(blocks(count)))])
        self._sampled = sample, self.tfidf.cosines(sample)
        others = sample[:, None] != np.arange(count)
        overlaps = (self._sampled[1] * self._pivots[sample, None] * self._pivots)[others]
        self._overlap = _Scale.of(overlaps)
        self._words = _Scale.of(self._flattened(overlaps))
        self._meaning = _Scale.of((self._vectors[sample] @ self._vectors.T)[others])

    def between(self, rows: Rows, columns: Rows | None = None) -> dict[str, Scores]:
        """Each row against its own columns, or else against every post."""
        if columns is None:
            cosines, overlaps = self._vectors[rows] @ self._vectors.T, self.word_cosines(rows)
            columns = np.arange(len(self._vectors))
        else:
            cosines = np.vecdot(self._vectors[rows, None], self._vectors[columns])
            overlaps = self.tfidf.pairs(rows, columns)
        a, b = rows[:, None], columns
        signals = {"meaning": self._meaning.standardize(cosines)} if self.has_meaning else {}
        signals["words"] = self._words.standardize(
            self._flattened(overlaps * self._pivots[a] * self._pivots[b])
        )
        if self._days is not None:
            apart = np.abs(self._days[a] - self._days[b])
            signals["time"] = np.fmax(0.7 * np.exp(apart / -365) + 0.3 * np.exp(apart / -30), 0)
        if self._series:
            numbers, strengths = self._series
            shared = [
                np.where(own[a] == other[b], strengths[own[a]], 0)
                for own, other in product(numbers, repeat=2)
            ]
            signals["series"] = np.max(shared, axis=0)
        if self._sections is not None:
            signals["section"] = (self._sections[a] == self._sections[b]).astype(np.float32)
        return signals

    def weighted(self, signals: dict[str, Scores]) -> dict[str, Scores]:
        """Without vectors, words take the weight of meaning too."""
        weights = WEIGHTS if self.has_meaning else WEIGHTS | {"words": WEIGHTS["words"] + WEIGHTS["meaning"]}
        return {name: weights[name] * values for name, values in signals.items()}

    def rough(self, rows: Rows) -> Scores:
        """A quick guess at the order of every post, from the vectors and the rarest terms alone."""
        scores = np.empty((len(rows), len(self._vectors)), np.float32)
        return self._rough(scores, rows, self.tfidf.holder_counts[: self._rarest])

    def rough_stripes(self) -> Iterator[tuple[Rows, Scores]]:
        """That guess for a few posts at a time, against those and all earlier posts only.

        Each stripe's scores are overwritten by the next.
        """
        count, holders = len(self._vectors), np.zeros(self._rarest, np.intp)
        room = np.empty(_STRIPE * count, np.float32)
        for rows in np.split(np.arange(count), range(_STRIPE, count, _STRIPE)):
            holders += self.tfidf.holders_among(rows, self._rarest)
            scores = room[: len(rows) * (rows[-1] + 1)].reshape(len(rows), -1)
            yield rows, self._rough(scores, rows, holders)

    def cosines(self, meaning: Scores) -> Scores:
        """The plain cosines behind that signal."""
        return meaning * self._meaning.deviation + self._meaning.mean

    def word_cosines(self, rows: Rows) -> Scores:
        """Most pools are one block, which the sample then is."""
        sample, cosines = self._sampled
        return cosines if np.array_equal(rows, sample) else self.tfidf.cosines(rows)

    def _rough(self, scores: Scores, rows: Rows, holders: Rows) -> Scores:
        """Fill `scores`, which has columns for the first posts or for all."""
        np.matmul(self._vectors[rows] / self._meaning.deviation, self._vectors[: scores.shape[1]].T, scores)
        self.tfidf.add_rarest(scores, rows, 1 / self._overlap.deviation, holders)
        return scores

    def _flattened(self, overlaps: Scores) -> Scores:
        """A few pairs share far more than all others. Without the logarithm, only they would count."""
        return np.asarray(np.log(overlaps + max(self._overlap.mean / 2, 1e-6)))


def _days(posts: Sequence[Placed]) -> Scores | None:
    """NaN for a post without a date. Whole days, which float32 holds exactly."""
    days = np.array([post.date.timestamp() // 86400 if post.date else np.nan for post in posts], np.float32)
    return None if np.isnan(days).all() else days


def _series(posts: Sequence[Placed]) -> tuple[list[Rows], Scores] | None:
    """The number of each post's first series, second series and so on, or 0. And each number's strength."""
    sizes = Counter(name for post in posts for name in post.series)
    if not sizes:
        return None
    numbers = {name: n for n, name in enumerate(sizes, 1)}
    strengths = np.array([0, *(min(_SHORT_SERIES / size, 1) for size in sizes.values())], np.float32)
    names = [sorted(post.series) for post in posts]
    places = range(min(max(map(len, names)), _MOST_SERIES))
    return [np.array([numbers[own[n]] if n < len(own) else 0 for own in names]) for n in places], strengths


def _sections(posts: Sequence[Placed]) -> Rows | None:
    names, numbers = np.unique([post.section for post in posts], return_inverse=True)
    return numbers if len(names) > 1 else None
