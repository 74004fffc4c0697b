"""One measure over all variants: each one's estimate, and its paired difference from the first."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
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
    def of(cls, name: Name, k: int | None, scale: Scale, draws: Mapping[str, Draws]) -> list[Measure]:
        """Empty where no variant has draws."""
        if not draws:
            return []
        first, *others = draws
        ceiling = 1 if scale.ceiling is None else scale.ceiling
        estimates = {variant: own.estimate((0, ceiling)) for variant, own in draws.items()}
        differences = {
            variant: (draws[variant] - draws[first]).estimate((-ceiling, ceiling)) for variant in others
        }
        visible = {variant: smallest_visible(own) for variant, own in (differences or estimates).items()}
        return [cls(name, k, scale, estimates, differences, visible)]

    def without_differences(self, variants: Collection[str] | None = None) -> Measure:
        """For variants that it cannot compare fairly with the first. By default, for all."""
        kept = {} if variants is None else {n: d for n, d in self.differences.items() if n not in variants}
        return replace(self, differences=kept)

    def never_differs(self, variant: str) -> bool:
        difference = self.differences[variant]
        return self.units >= FEWEST_UNITS and difference.low == difference.high == 0

    @property
    def baseline(self) -> str:
        return next(iter(self.estimates))

    @property
    def units(self) -> int:
        return self.estimates[self.baseline].units


def comparable(measure: Measure, saw_links: Collection[str]) -> Measure:
    """Link recall cannot compare a variant that saw the words of links with one that did not."""
    if measure.name != "link_recall":
        return measure
    first_saw = measure.baseline in saw_links
    return measure.without_differences([n for n in measure.differences if (n in saw_links) != first_saw])
