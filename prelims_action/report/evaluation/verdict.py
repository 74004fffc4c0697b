"""What the intervals allow one to say, in plain words. It reads the measures at the site's own k."""

from collections.abc import Iterator, Sequence

from prelims_action.evaluation.measure import Measure
from prelims_action.evaluation.results import PoolResult
from prelims_action.evaluation.statistics import FEWEST_UNITS
from prelims_action.report.document import figure
from prelims_action.report.evaluation.measures import sample, title
from prelims_action.report.wording import count

#: Settings seldom differ by more, so a sample that cannot see this much is called small.
_LARGE_DIFFERENCE = 0.1


def pool_verdict(pool: PoolResult, k: int) -> Iterator[str]:
    if len(pool.posts) <= k + 1:
        yield (
            f"With {count(len(pool.posts), 'post')}, a list of {k} holds all the others, so there is "
            "nothing to decide. Join sections with --join, or come back with more posts."
        )
        return
    yield from _missing_referees(pool)
    yield from verdict(pool.measures, k)


def verdict(measures: Sequence[Measure], k: int) -> Iterator[str]:
    main = [measure for measure in measures if measure.k in (k, None)]
    for variant, baseline in dict.fromkeys((name, m.baseline) for m in main for name in m.differences):
        own = [measure for measure in main if variant in measure.differences and measure.baseline == baseline]
        yield _comparison(own, variant, baseline)
    if small := [m for m in main if not m.differences and _is_small(m)]:
        yield f"The sample is too small to decide between similar settings: {_limits(small, None)}."


def _comparison(measures: Sequence[Measure], variant: str, baseline: str) -> str:
    better, worse, open_ = (
        [m for m in measures if m.differences[variant].sign == sign] for sign in (1, -1, 0)
    )
    settled = [f"{word} on {_titles(own)}" for word, own in (("better", better), ("worse", worse)) if own]
    if settled:
        sentences = [f"Against “{baseline}”, “{variant}” is {', but '.join(settled)}."]
    else:
        sentences = [f"No difference is shown between “{baseline}” and “{variant}”."]
    same = [m for m in open_ if m.units >= FEWEST_UNITS and _never_differs(m, variant)]
    if same:
        sentences.append(f"They score the same throughout on {_titles(same)}.")
    if undecided := [measure for measure in open_ if measure not in same]:
        sentences.append(f"The sample is too small to decide {'the rest' if settled or same else 'it'}:")
        sentences.append(f"{_limits(undecided, variant)}.")
    return " ".join(sentences)


def _never_differs(measure: Measure, variant: str) -> bool:
    return measure.differences[variant].low == measure.differences[variant].high == 0


def _is_small(measure: Measure) -> bool:
    return measure.smallest_visible[measure.baseline] > _LARGE_DIFFERENCE


def _limits(measures: Sequence[Measure], variant: str | None) -> str:
    limits = (
        f"{figure(m.smallest_visible[variant or m.baseline])} in {title(m)} ({sample(m)})" for m in measures
    )
    return f"the smallest difference that it could see is about {_listed(list(limits))}"


def _titles(measures: Sequence[Measure]) -> str:
    return _listed(list(map(title, measures)))


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _missing_referees(pool: PoolResult) -> Iterator[str]:
    tagged, causes = pool.supply.tagged, []
    if not tagged:
        causes.append("No post has a label, so tags cannot referee; --tag-key names other keys.")
    elif not pool.same_label_pairs:
        causes.append("No two posts share a label, so tags cannot referee.")
    elif pool.same_label_pairs == tagged * (tagged - 1) // 2:
        causes.append("All tagged posts share a label, so tags cannot referee; --tag-key picks the keys.")
    if not pool.linked_pairs:
        causes.append("No post links to another of its pool, so links cannot referee.")
    if not pool.measures:
        causes.append("Nothing here measures quality. To judge lists yourself, run prelims-action judge.")
    if causes:
        yield " ".join(causes)
