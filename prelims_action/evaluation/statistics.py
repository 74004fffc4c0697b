"""Intervals and tests. Nothing here knows what a score measures."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

_TAIL = 0.025  # on each side of a 95% interval
_POWER = 0.8
#: With fewer units than this, a bootstrap is too unreliable to call a difference certain.
FEWEST_UNITS = 20
_BATCH_CELLS = 5_000_000

#: A row for each resample, holding how often it drew each unit.
Weights = NDArray[np.float32]
#: Pairs of units that tend to score alike, each pair once.
Neighbours = frozenset[tuple[int, int]]
#: One value for each row of weights.
Statistic = Callable[[Weights], NDArray[np.floating]]


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. Fewer than two units give no interval."""

    value: float
    low: float | None
    high: float | None
    units: int

    @property
    def leaning(self) -> int:
        """Of a difference: 1 or -1 if its whole interval is on that side of 0, and otherwise 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)

    @property
    def sign(self) -> int:
        """The leaning, if there are enough units to be sure of it."""
        return self.leaning if self.units >= FEWEST_UNITS else 0

    def is_sure_among(self, tests: int) -> bool:
        """Whether its sign still holds as one of so many tests, of which any may be lucky (Bonferroni)."""
        if self.low is None or self.high is None or not self.sign:
            return False
        margin = abs(self.value - (self.low if self.sign > 0 else self.high))
        return bool(abs(self.value) > margin * stats.norm.isf(_TAIL / tests) / stats.norm.isf(_TAIL))

    @property
    def detectable(self) -> float | None:
        """The smallest true difference that an interval this wide would show four times in five."""
        if self.low is None or self.high is None or self.low == self.high:
            return None
        return (self.high - self.low) / 2 * float(1 + stats.norm.ppf(_POWER) / stats.norm.isf(_TAIL))


@dataclass(frozen=True, eq=False)
class Dependence:
    """A bootstrap assumes independent units. If neighbours score alike, its intervals are too narrow."""

    residuals: NDArray[np.floating]  # of each unit
    neighbours: Neighbours

    def __sub__(self, other: Dependence) -> Dependence:
        return Dependence(self.residuals - other.residuals, self.neighbours | other.neighbours)

    @property
    def widening(self) -> float:
        """The standard error with the neighbours' covariance, over that without it."""
        first, second = np.array(sorted(self.neighbours), np.intp).reshape(-1, 2).T
        shared, own = self.residuals[first] @ self.residuals[second], self.residuals @ self.residuals
        return math.sqrt(1 + 2 * shared / own) if shared > 0 else 1.0


@dataclass(frozen=True, eq=False)
class Draws:
    """A statistic on the data, and on each resample of it."""

    value: float
    resampled: NDArray[np.floating]
    units: int
    dependence: Dependence | None = None

    def __sub__(self, other: Draws) -> Draws:
        """The paired difference. Both must come from one `Bootstrap`, on the same units in one order."""
        assert self.units == other.units
        dependence = self.dependence - other.dependence if self.dependence and other.dependence else None
        return Draws(self.value - other.value, self.resampled - other.resampled, self.units, dependence)

    def estimate(self, within: tuple[float, float] = (-math.inf, math.inf)) -> Estimate:
        defined = self.resampled[np.isfinite(self.resampled)]
        if not defined.size:
            return Estimate(self.value, None, None, self.units)
        # Plain percentiles are too narrow for few units. This widens them as Student's t would.
        reach = stats.t.isf(_TAIL, self.units - 1) * math.sqrt(self.units / (self.units - 1))
        tail = stats.norm.sf(reach)
        widening = self.dependence.widening if self.dependence else 1
        ends = self.value + (np.quantile(defined, [tail, 1 - tail]) - self.value) * widening
        low, high = ends.clip(*within).round(12)
        return Estimate(self.value, float(low), float(high), self.units)


@dataclass(frozen=True)
class Bootstrap:
    """It draws the same resamples whenever the number of units is the same, which is what pairs them."""

    resamples: int = 1000
    seed: int = 0

    def of(self, statistic: Statistic, units: int) -> Draws:
        def on_drawn(drawn: NDArray[np.intp], axis: int) -> NDArray[np.floating]:
            counts = [np.bincount(row, minlength=units) for row in np.atleast_2d(drawn)]
            return statistic(np.array(counts, np.float32)).reshape(drawn.shape[:-1])

        # A resample may hold nothing to count. It gives NaN, which `estimate` leaves out.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            value = float(statistic(np.ones((1, units), np.float32))[0])
            if units < 2:
                return Draws(value, np.empty(0), units)
            result = stats.bootstrap(
                (np.arange(units),),
                on_drawn,
                n_resamples=self.resamples,
                batch=max(1, _BATCH_CELLS // units),
                method="percentile",
                rng=np.random.default_rng(self.seed),
            )
        return Draws(value, result.bootstrap_distribution, units)

    def ratio(self, hits: ArrayLike, totals: ArrayLike, neighbours: Neighbours | None = None) -> Draws:
        """Σ hits / Σ totals, with one of each for a unit. `neighbours` are units that may move together."""
        above, below = np.asarray(hits, np.float64), np.asarray(totals, np.float64)
        draws = self.of(lambda weights: weights @ above / (weights @ below), len(above))
        if neighbours is None:
            return draws
        return replace(draws, dependence=Dependence(above - draws.value * below, neighbours))

    def mean(self, scores: ArrayLike) -> Draws:
        return self.ratio(scores, np.ones_like(scores))


def smallest_visible(estimate: Estimate) -> float:
    """`detectable`, for a share. With too few units, it assumes scores that vary as much as they can."""
    if estimate.units >= FEWEST_UNITS and estimate.detectable is not None:
        return estimate.detectable
    return min(1.0, float(stats.norm.isf(_TAIL) + stats.norm.ppf(_POWER)) / 2 / math.sqrt(estimate.units))


def trend(times: ArrayLike, scores: ArrayLike) -> tuple[float, float] | None:
    """Spearman's ρ and its p-value, where both vary."""
    x, y = np.asarray(times, np.float64), np.asarray(scores, np.float64)
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return None
    result = stats.spearmanr(x, y)
    return float(result.statistic), float(result.pvalue)


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p-value. Ties are left out."""
    return float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
