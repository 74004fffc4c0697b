"""The form of every measure that is a share."""

from typing import NamedTuple


class Tally(NamedTuple):
    """One of each for every unit that an interval resamples. The measure is Σ hits / Σ totals."""

    hits: list[float]
    totals: list[float]
