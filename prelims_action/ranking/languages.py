"""Tell from their terms whether two groups of posts are written in the same language."""

from collections.abc import Sequence

import numpy as np

from prelims_action.ranking.terms import COUNT, Terms

_COMMONEST = 30
#: With this many terms in the smaller group, one language overlaps at least so much. Less text shows nothing.
_TOTALS, _LEAST_OVERLAPS = (150, 1000), (0.3, 0.5)


class Usage:
    """How often some posts use each term. The commonest ones are the small words of their language."""

    def __init__(self, posts: Sequence[Terms]) -> None:
        packed = np.concatenate(posts)
        self._terms, places = np.unique(packed >> 8, return_inverse=True)
        self._counts = np.bincount(places, packed & COUNT)
        self.total = int(self._counts.sum())

    def differs_from(self, larger: Usage) -> bool:
        least = float(np.interp(min(self.total, larger.total), _TOTALS, _LEAST_OVERLAPS, left=0))
        return least > 0 and self.overlap(larger) < least

    def overlap(self, larger: Usage) -> float:
        """1 where these posts use each of the other's commonest terms at least as often, and 0 for never."""
        commonest = np.argsort(-larger._counts, kind="stable")[:_COMMONEST]
        _, here, there = np.intersect1d(self._terms, larger._terms[commonest], return_indices=True)
        rates = larger._counts[commonest] / larger.total
        return float(np.minimum(self._counts[here] / self.total, rates[there]).sum() / rates.sum())
