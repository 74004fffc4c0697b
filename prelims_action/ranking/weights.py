"""TF-IDF weights of a pool's terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.terms import COUNT, IN_TITLE, Terms

_FIELDS = np.arange(256)
#: What a term weighs within one post, by its lower 8 bits.
_IN_POST = np.asarray(
    np.sqrt(1 + np.log((_FIELDS & COUNT).clip(1))) * np.where(_FIELDS & IN_TITLE, 2, 1), np.float32
)
_RARITY_POWER = 1.5
#: A post that uses a topic's word at all tends to use it again, which is not so for "however".
_REPETITION_POWER = 0.4
_POSTS_AT_ONCE = 100


@dataclass(frozen=True)
class TermWeights:
    """A sparse matrix with a row for each post. Its columns run from rare terms to common ones."""

    starts: NDArray[np.intp]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]
    lengths: NDArray[np.float32]  # of each row, before it was scaled to 1
    terms: NDArray[np.intp]  # of each column
    spread: NDArray[np.intp]  # how many posts hold each column's term

    def row(self, post: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        span = slice(self.starts[post], self.starts[post + 1])
        return self.columns[span], self.values[span]


def weigh(posts: Sequence[Terms], keep: int | None) -> TermWeights:
    """Rows of unit length, each then cut to its `keep` heaviest terms."""
    terms, spread, uses = _shared_terms(posts)
    # Column 0 stands for every term that only one post has, and that so relates it to nothing.
    column_of = np.zeros(2**24, np.min_scalar_type(len(terms)))
    column_of[terms] = np.arange(1, len(terms) + 1)
    rarity = np.log((len(posts) + 1) / spread) ** _RARITY_POWER
    in_pool = np.append(0, rarity * (uses / spread) ** _REPETITION_POWER).astype(np.float32)

    def rows(start: int) -> tuple[NDArray[Any], ...]:
        own = posts[start : start + _POSTS_AT_ONCE]
        packed, sizes = np.concatenate(own), list(map(len, own))
        columns = column_of.take(packed >> 8)
        values = _IN_POST.take(packed & 255) * in_pool.take(columns)
        ends = np.cumsum(sizes)
        by_post = np.split(values, ends[:-1])
        lengths = np.sqrt([row @ row for row in by_post])
        if keep:
            for row in by_post:
                _cut(row, keep)
        kept = np.flatnonzero(values > 0)
        counts = np.diff(kept.searchsorted(ends), prepend=0)
        return (
            counts,
            columns.take(kept).astype(np.int32) - 1,
            values.take(kept) / lengths.repeat(counts),
            lengths,
        )

    parts = map(rows, range(0, len(posts), _POSTS_AT_ONCE))
    counts, columns, values, lengths = map(np.concatenate, zip(*parts, strict=True))
    return TermWeights(np.append(0, np.cumsum(counts)), columns, values, lengths, terms, spread)


def _cut(values: NDArray[np.float32], keep: int) -> None:
    """Set all but the heaviest to 0. A tie at the limit goes whole, unless nothing would be left."""
    if len(values) > keep:
        floor = np.partition(values, -keep - 1)[-keep - 1]
        if np.count_nonzero(kept := values > floor):
            values *= kept
        else:
            values[values < floor] = 0
            values[np.flatnonzero(values)[keep:]] = 0


def _shared_terms(posts: Sequence[Terms]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The terms that two posts or more hold, rarest first. How many hold each, and how often they use it."""
    packed = np.concatenate(posts)
    packed.sort()
    counts = packed.astype(np.uint8) & COUNT
    packed >>= 8
    is_first = np.ones(len(packed), bool)
    is_first[1:] = packed[1:] != packed[:-1]
    firsts = np.flatnonzero(is_first)
    spread, uses = np.diff(firsts, append=len(packed)), np.add.reduceat(counts, firsts, dtype=np.uint32)
    shared = np.flatnonzero(spread > 1)
    shared = shared[np.argsort(spread[shared], kind="stable")]
    return packed[firsts[shared]].astype(np.intp), spread[shared], uses[shared].astype(np.intp)
