"""One measure over all variants: each one's estimate, and its paired difference from the first."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from prelims_action.evaluation.statistics import FEWEST_UNITS, Draws, Estimate, smallest_visible

Name = Literal[
    "tag_precision", "tag_auc", "link_recall", "judged_precision", "reranked_precision", "judged_auc"
]


@dataclass(frozen=True)
class Scale:
    """What random lists would get, and what perfect ones would."""

    chance: float | None = None
    ceiling: float | None = None
    most_hits: int | None = None
    slots: int | None = None


@dataclass(frozen=True)
class Measure:
    name: Name
    k: int | None
    scale: Scale
    estimates: dict[str, Estimate]  # of the variants that can be measured so; the first is the baseline
    differences: dict[str, Estimate]
    smallest_visible: dict[str, float]  # for each difference, or for a lone estimate

    @classmethod
    def of(cls, name: Name, k: int | None, scale: Scale, draws: Mapping[str, Draws]) -> list["Measure"]:
        """Empty where no variant has draws."""
        if not draws:
            return []
        first, *others = draws
        estimates = {variant: own.estimate((0, 1)) for variant, own in draws.items()}
        differences = {variant: (draws[variant] - draws[first]).estimate((-1, 1)) for variant in others}
        visible = {variant: smallest_visible(own) for variant, own in (differences or estimates).items()}
        return [cls(name, k, scale, estimates, differences, visible)]

    def never_differs(self, variant: str) -> bool:
        difference = self.differences[variant]
        return self.units >= FEWEST_UNITS and difference.low == difference.high == 0

    @property
    def baseline(self) -> str:
        return next(iter(self.estimates))

    @property
    def units(self) -> int:
        return self.estimates[self.baseline].units
