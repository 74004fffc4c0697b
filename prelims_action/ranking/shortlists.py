"""Every post's highest-scoring posts, from one score for each pair rather than two."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from prelims_action.ranking.scores import Rows, Scores, bar, highest


class _Pairs(NamedTuple):
    posts: Rows
    others: Rows
    scores: Scores


def shortlists(stripes: Iterable[tuple[Rows, Scores]], count: int, width: int) -> Rows:
    """The columns of each post's `width` highest scores, in rising order. It is itself the last choice.

    A stripe is the next posts' scores against themselves and all earlier posts. The first stripe has `width`
    posts or more, unless it is the only one.
    """
    width, lowest, found = min(width, count), np.empty(count, np.float32), list[_Pairs]()
    for rows, scores in stripes:
        start, end = rows[0], rows[-1] + 1
        columns = highest(bar(scores, rows, None), width)
        own = np.take_along_axis(scores, columns, axis=1)
        lowest[rows] = own.min(axis=1)
        found.append(_Pairs(rows.repeat(width), columns.ravel(), own.ravel()))
        # An earlier post takes note only of those that beat the last on its list.
        later, earlier = np.divmod(np.flatnonzero(scores[:, :start] > lowest[:start]), start)
        found.append(_Pairs(earlier, rows[later], scores[later, earlier]))
        if end == count or sum(len(pairs.posts) for pairs in found) > 2 * width * end:
            found = [_best(_Pairs(*map(np.concatenate, zip(*found, strict=True))), width)]
            lowest[:end] = found[0].scores[width - 1 :: width]
    return np.sort(found[0].others.reshape(count, width), axis=1)


def _best(pairs: _Pairs, width: int) -> _Pairs:
    """Each post's best pairs, the best first."""
    by_score = np.argsort(-pairs.scores)
    # Sorting post and place as one number is several times as fast as a stable argsort.
    places = np.sort(pairs.posts[by_score] << 32 | np.arange(len(by_score))) & 0xFFFFFFFF
    sizes = np.bincount(pairs.posts)
    kept = by_score[places[(np.cumsum(sizes) - sizes)[:, None] + np.arange(width)]].ravel()
    return _Pairs(pairs.posts[kept], pairs.others[kept], pairs.scores[kept])
