"""What every ranking offers. Scores come a block of rows at a time, never N × N at once."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Scores = NDArray[np.floating]
Mask = NDArray[np.bool_]

_BLOCK_CELLS = 8_000_000
_GROUP = 16


class Candidates(NamedTuple):
    """Some posts for each of some lists."""

    columns: Rows
    scores: Scores  # -inf is no candidate
    clearance: Scores  # the height above the floor

    def take(self, places: Rows) -> Candidates:
        return self.each(lambda own: np.take_along_axis(own, places, axis=1))

    def each(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Candidates:
        return Candidates(*map(change, self))

    @classmethod
    def joined(cls, parts: Sequence[Candidates], axis: int) -> Candidates:
        return cls(*(np.concatenate(own, axis) for own in zip(*parts, strict=True)))


class Ranking(Protocol):
    #: How much better than an entry a newcomer must score to take its place.
    #: A ranking without one always ranks afresh, and has no floor.
    margin: float | None

    def scores(self, rows: Rows) -> Scores:
        """Each of these posts against every post, itself included."""

    def parts(self, rows: Rows) -> dict[str, Scores]:
        """What `scores` is made of, by name."""

    def relatedness(self, rows: Rows) -> Scores:
        """A plain cosine, for `min_score`: unlike a score, it hardly depends on the rest of the pool."""

    def clearance(self, rows: Rows) -> Scores:
        """How far each pair stands above the floor. Below 0, it would be filler."""

    def shared_terms(self, a: int, b: int) -> dict[int, float]:
        """The terms that count for a pair, each with its weight."""

    def candidates(
        self, rows: Rows, barred: Mask | None, k: int, current: Sequence[Sequence[int]]
    ) -> Candidates:
        """For each row, rising columns with its best k and its `current` entries."""


def blocks(count: int) -> Iterator[Rows]:
    step = max(1, _BLOCK_CELLS // max(count, 1))
    return (np.arange(start, min(start + step, count)) for start in range(0, count, step))


def bar(scores: Scores, rows: Rows, barred: Mask | None) -> Scores:
    """Take each post itself, and what is barred, out of the running."""
    if barred is not None:
        np.copyto(scores, -np.inf, where=barred)
    scores[np.arange(len(rows)), rows] = -np.inf
    return scores


def best(scores: Scores, k: int) -> list[list[int]]:
    """Each row's k highest columns, the first of equals first. -inf is never taken. Spoils `scores`."""
    rows = np.arange(len(scores))
    picks = np.full((len(scores), min(k, scores.shape[1])), -1)
    for place in range(picks.shape[1]):
        columns = scores.argmax(axis=1)
        picks[:, place] = np.where(scores[rows, columns] > -np.inf, columns, -1)
        scores[rows, columns] = -np.inf
    return [[column for column in row if column >= 0] for row in picks.tolist()]


def highest(scores: Scores, count: int) -> Rows:
    """The columns of each row's `count` highest scores, in rising order."""
    rows, width = scores.shape
    groups = width // _GROUP
    if groups < 4 * count:
        first = max(width - count, 0)
        return np.sort(np.argpartition(scores, first, axis=1)[:, first:], axis=1)
    # They all lie in the `count` groups with the highest peaks, which are far quicker to find.
    peaks = scores[:, : groups * _GROUP].reshape(rows, _GROUP, groups).max(axis=1)
    members = highest(peaks, count)[:, None] + groups * np.arange(_GROUP)[:, None]
    rest = np.broadcast_to(np.arange(groups * _GROUP, width), (rows, width % _GROUP))
    columns = np.hstack([members.reshape(rows, -1), rest])
    return np.take_along_axis(columns, highest(np.take_along_axis(scores, columns, axis=1), count), axis=1)
