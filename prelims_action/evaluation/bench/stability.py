"""Would a part of the data have put the models in the same order?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from prelims_action.evaluation.statistics import Bootstrap

_SHARES = (0.1, 0.25, 0.5)


@dataclass(frozen=True)
class Stability:
    items: int  # in each random subset
    rho: float  # the mean of Spearman's, between the order on a subset and on the whole
    low_rho: float  # its 5th percentile
    same_winner: float  # the share of subsets in which the best model is ahead of all that it beats


def stability(hits: NDArray[np.float64], bootstrap: Bootstrap) -> list[Stability]:
    """`hits` has a row for each model and a column for each item."""
    whole, count = hits.sum(axis=1).round(9), hits.shape[1]
    if len(set(whole)) < 2:
        return []
    best, random, result = whole == whole.max(), np.random.default_rng(bootstrap.seed), []
    for size in sorted({max(round(share * count), 1) for share in _SHARES}):
        subsets = (random.choice(count, size, replace=False) for _ in range(bootstrap.resamples))
        scores = np.array([hits[:, subset].sum(axis=1) for subset in subsets]).round(9)
        rho = spearman(scores, whole)
        wins = scores[:, best].max(axis=1) > scores[:, ~best].max(axis=1)
        result.append(Stability(size, float(rho.mean()), float(np.quantile(rho, 0.05)), float(wins.mean())))
    return result


def spearman(rows: NDArray[np.float64], whole: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of each row with `whole`. A row of equal scores tells no order, and gets 0."""
    middle = (len(whole) + 1) / 2
    ranks, own = rankdata(rows, axis=1) - middle, rankdata(whole) - middle
    return np.asarray(ranks @ own / (np.linalg.norm(ranks, axis=1) * np.linalg.norm(own)).clip(1e-12))
