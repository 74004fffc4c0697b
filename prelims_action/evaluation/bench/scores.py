"""From searches and vectors to means with intervals. A resample draws items, with all of their queries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prelims_action.evaluation.bench.corpus import Corpus, Twins
from prelims_action.evaluation.bench.retrieval import Search, Values
from prelims_action.evaluation.statistics import Bootstrap, Draws, Estimate

_HIGH_ALIGNMENT, _LOW_R1, _FEWEST_QUERIES = 0.6, 0.5, 5


@dataclass(frozen=True)
class Direction:
    source: str
    target: str
    queries: int
    alignment: float
    unrelated: float
    r1: Estimate
    mrr: Estimate
    lenient_r1: float
    lenient_mrr: float

    @classmethod
    def of(cls, search: Search, bootstrap: Bootstrap) -> Direction:
        return cls(
            search.source,
            search.target,
            len(search.items),
            mean([search], "cosine"),
            mean([search], "unrelated"),
            bootstrap.mean(search.r1).estimate(),
            bootstrap.mean(search.mrr).estimate(),
            mean([search], "lenient_r1"),
            mean([search], "lenient_mrr"),
        )

    @property
    def folded(self) -> bool:
        """Translations are close, and so is everything else."""
        return (
            self.queries >= _FEWEST_QUERIES and self.alignment >= _HIGH_ALIGNMENT and self.r1.value < _LOW_R1
        )


@dataclass(frozen=True)
class Likeness:
    """The mean cosine of texts that mean the same."""

    overall: Estimate
    by_language: dict[str, Estimate]


def mean(searches: Sequence[Search], measure: str) -> float:
    return float(np.concatenate([getattr(search, measure) for search in searches]).mean())


def by_item(searches: Sequence[Search], measure: str) -> tuple[Values, Values]:
    """Each item's sum of a measure, and its number of queries."""
    items = np.concatenate([search.items for search in searches])
    values = np.concatenate([getattr(search, measure) for search in searches])
    return np.bincount(items, values).astype(np.float64), np.bincount(items).astype(np.float64)


def drawn(searches: Sequence[Search], measure: str, bootstrap: Bootstrap) -> Draws:
    return bootstrap.ratio(*by_item(searches, measure))


def likeness(
    twins: Sequence[Twins], corpus: Corpus, vectors: NDArray[np.float32], bootstrap: Bootstrap
) -> Likeness | None:
    if not twins:
        return None
    cosines = np.array(
        [vectors[corpus.rows[first]] @ vectors[corpus.rows[second]] for _, first, second in twins]
    )
    languages = np.array([pair.language for pair in twins])
    return Likeness(
        bootstrap.mean(cosines).estimate(),
        {
            name: bootstrap.mean(cosines[languages == name]).estimate()
            for name in sorted(set(languages.tolist()))
        },
    )


def chance_levels(corpus: Corpus, directions: Sequence[Direction]) -> tuple[float, float]:
    """The R@1 and the MRR of putting the candidates in random order."""
    sizes = [len(corpus.columns[direction.target]) for direction in directions]
    levels = [(1 / size, (1 / np.arange(1, size + 1)).mean()) for size in sizes]
    r1, mrr = np.average(levels, axis=0, weights=[direction.queries for direction in directions])
    return float(r1), float(mrr)
