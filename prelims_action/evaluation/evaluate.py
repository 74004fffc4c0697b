"""Measure some variants on a site. Nothing in the site is written."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from prelims_action.evaluation.assessment import Assessment, Method
from prelims_action.evaluation.cache import Cost
from prelims_action.evaluation.corpus import Pools
from prelims_action.evaluation.entrants import Entrant, Ground, Listed
from prelims_action.evaluation.judging.labels import read_labels
from prelims_action.evaluation.judging.records import read_judgments
from prelims_action.evaluation.judging.scoring import score_strata
from prelims_action.evaluation.measures.probes import PROBE_TEXTS, separation
from prelims_action.evaluation.results import Evaluation, VariantResult
from prelims_action.evaluation.variants import Variant
from prelims_action.memory import peak_memory_mb
from prelims_action.pipeline.meter import Meter


def evaluate(
    ground: Ground,
    variants: Sequence[Variant],
    method: Method,
    judgments: Path | None = None,
    title: str = "",
) -> Evaluation:
    """Differences are from the first variant."""
    meter, notes = Meter(), ground.survey.notes
    notes[:] = ground.survey.settings.notes
    judged = read_labels(judgments, ground.names, notes.append) if judgments else []
    entrants = list(map(ground.enter, variants))
    pools = ground.covered(entrants)
    if left := sum(map(len, ground.pools.values())) - sum(map(len, pools.values())):
        notes.append(f"Posts left out, as alone in a pool or not in every variant's files: {left:,}.")
    costs = [(0, None) if isinstance(e, Listed) else e.embed(pools, unlinked=True) for e in entrants]
    results, cases = [], []
    for name, pool in pools.items():
        assessment = Assessment(name, pool, method, judged)
        for entrant in entrants:
            assessment.add(entrant, meter)
        results.append(assessment.result())
        cases += assessment.cases
    if lost := sum(len(own.labels) for own in judged) - sum(len(case.labels) for case in cases):
        fix = "If they were judged with --join or other sections, give the same here."
        notes.append(f"Judged pairs left out, as not within one pool of the posts measured: {lost:,}. {fix}")
    return Evaluation(
        title or ground.survey.root.name,
        method.k,
        list(method.tag_keys),
        method.bootstrap.resamples,
        method.bootstrap.seed,
        [_describe(ground, e, pools, *cost, meter) for e, cost in zip(entrants, costs, strict=True)],
        results,
        score_strata(cases, method.k, method.bootstrap),
        list(dict.fromkeys(notes)),
        meter.seconds,
        peak_memory_mb(),
    )


def evaluate_shown(ground: Ground, method: Method, file: Path) -> Evaluation:
    """The two variants of a judgments file, by the lists that it kept. Nothing is embedded."""
    judgments = read_judgments(file)
    variants = [
        Variant(name, lists={task.post: task.lists[side] for task in judgments.tasks})
        for side, name in enumerate(judgments.variants)
    ]
    return evaluate(ground, variants, replace(method, k=judgments.k), file)


def _describe(
    ground: Ground, entrant: Entrant, pools: Pools, embedded: int, cost: Cost | None, meter: Meter
) -> VariantResult:
    if isinstance(entrant, Listed):
        return VariantResult(entrant.name, [], [], 0, None, None, {})
    rankings = sorted(set(map(entrant.ranking, pools.values())))
    recipes = list(dict.fromkeys(filter(None, map(entrant.recipe, pools.values()))))
    probes = {recipe.name: separation(ground.cache.vectors(recipe, PROBE_TEXTS)) for recipe in recipes}
    return VariantResult(entrant.name, rankings, recipes, embedded, cost, meter.stages[entrant.name], probes)
