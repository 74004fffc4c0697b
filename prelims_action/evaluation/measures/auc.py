"""The chance that a related pair scores above an unrelated one, with half for a tie."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.scores import Mask, Scores


def auc(scores: Scores, related: Mask) -> float:
    return float(_share_below(scores[related], scores[~related]).mean())


def auc_of_all_pairs(scores: Scores, related: Mask) -> Callable[[NDArray[np.float32]], Scores]:
    """Both are posts × posts. The result takes how often each post is drawn, a row for each resample.

    A pair's placement is the share of the other kind of pairs that it is on the right side of, and the AUC
    is the mean placement of either kind. A resample weighs the pairs anew and keeps their placements, as
    DeLong's method does. That turns a sort of all pairs into a product of matrices.
    """
    above = np.triu(np.ones(scores.shape, bool), 1)
    yes, no = above & related, above & ~related
    up, down = np.zeros((2, *scores.shape), np.float32)
    placements = _share_below(scores[yes], scores[no])
    value = float(placements.mean())
    up[yes], down[no] = placements - value, 1 - _share_below(scores[no], scores[yes]) - value
    is_related = yes.astype(np.float32)

    def resampled(weights: NDArray[np.float32]) -> Scores:
        ups, downs, pairs = ((weights @ m * weights).sum(1, np.float64) for m in (up, down, is_related))
        others = (weights.sum(1, np.float64) ** 2 - (weights**2).sum(1, np.float64)) / 2 - pairs
        moves = (ups / pairs + downs / others).round(6)  # below that lies float32's noise
        return np.asarray(np.where((pairs > 0) & (others > 0), value + moves, np.nan))

    return resampled


def _share_below(scores: Scores, others: Scores) -> Scores:
    order, others = scores.argsort(), np.sort(others)  # searching in order is many times faster
    rising, shares = scores[order], np.empty(len(scores))
    shares[order] = others.searchsorted(rising, "left") + others.searchsorted(rising, "right")
    return shares / (2 * len(others))
