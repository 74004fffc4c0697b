"""TF-IDF weights of a pool's terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_FREQUENCY = np.log(np.arange(256).clip(1), dtype=np.float32) + 1
_CHUNK = 2000


@dataclass(frozen=True)
class Weights:
    """A sparse matrix with a row for each post. Its columns run from rare terms to common ones."""

    starts: NDArray[np.intp]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]
    terms: NDArray[np.intp]  # of each column
    spread: NDArray[np.intp]  # how many posts hold each column's term

    def row(self, post: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        span = slice(self.starts[post], self.starts[post + 1])
        return self.columns[span], self.values[span]


def weigh(posts: Sequence[NDArray[np.uint32]], keep: int | None) -> Weights:
    """Rows of unit length, each then cut to its `keep` heaviest terms."""
    terms, spread = _shared_terms(posts)
    # Column 0 stands for every term that only one post has, and that so relates it to nothing.
    column_of = np.zeros(2**24, np.int32)
    column_of[terms] = np.arange(1, len(terms) + 1)
    rarity = np.log((len(posts) + 1) / np.append(len(posts) + 1, spread)).astype(np.float32)
    rows = []
    for packed in posts:
        columns = column_of.take(packed >> 8)
        values = _FREQUENCY.take(packed & 255) * rarity.take(columns)
        values /= np.sqrt(values @ values) or 1
        # Whatever ties with the first term left out goes too, so no order of terms decides.
        floor = np.partition(values, -keep - 1)[-keep - 1] if keep and len(values) > keep else 0
        kept = np.flatnonzero(values > floor if floor < values.max(initial=0) else values > 0)[:keep]
        rows.append((columns.take(kept) - 1, values.take(kept)))
    starts = np.cumsum([0, *(len(columns) for columns, _ in rows)])
    return Weights(
        starts, np.concatenate([r[0] for r in rows]), np.concatenate([r[1] for r in rows]), terms, spread
    )


def _shared_terms(posts: Sequence[NDArray[np.uint32]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The terms that two posts or more hold, rarest first, and how many hold each."""
    spread, shared = np.zeros(2**24, np.int32), []
    for start in range(0, len(posts), _CHUNK):
        terms, counts = np.unique(np.concatenate(posts[start : start + _CHUNK]) >> 8, return_counts=True)
        before = spread[terms]
        spread[terms] = before + counts
        shared.append(terms[(before < 2) & (before + counts >= 2)])
    terms = np.sort(np.concatenate(shared))
    terms = terms[np.argsort(spread[terms], kind="stable")]
    return terms.astype(np.intp), spread[terms].astype(np.intp)
