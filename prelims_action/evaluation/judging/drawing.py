"""Draw the tasks of a new judgments file."""

import random
from collections.abc import Mapping, Sequence

from prelims_action.errors import PrelimsError
from prelims_action.evaluation.corpus import Pools
from prelims_action.evaluation.entrants import Entrant, Ground, Listed
from prelims_action.evaluation.judging.records import STRATA, Judgments, Task
from prelims_action.evaluation.variants import Variant


def new_judgments(ground: Ground, variants: Sequence[Variant], k: int, sample: int, seed: int) -> Judgments:
    entrants = list(map(ground.enter, variants))
    pools = ground.covered(entrants)
    first, second = (_lists(entrant, pools, k) for entrant in entrants)
    if all(set(first[post]) == set(second[post]) for post in first):
        fix = "Choose variants that differ more, or join small sections with --join."
        raise PrelimsError(
            "the two variants list the same posts everywhere, so there is nothing to judge", fix
        )
    return Judgments(seed, k, [variant.name for variant in variants], draw_tasks(first, second, sample, seed))


def draw_tasks(
    first: Mapping[str, list[str]], second: Mapping[str, list[str]], sample: int, seed: int
) -> list[Task]:
    """The random sample comes first, and each stratum is in random order, so a judge may stop anywhere."""
    rng = random.Random(seed)
    posts = sorted(post for post in first if first[post] or second[post])
    rng.shuffle(posts)
    tasks = []
    for number, post in enumerate(posts):
        swapped = set(first[post]).isdisjoint(second[post])
        stratum = "random" if number < sample else "swapped" if swapped else "rest"
        tasks.append(Task(post, stratum, [first[post], second[post]], left=rng.randrange(2)))
    return sorted(tasks, key=lambda task: STRATA.index(task.stratum))


def _lists(entrant: Entrant, pools: Pools, k: int) -> dict[str, list[str]]:
    if not isinstance(entrant, Listed):
        entrant.embed(pools, unlinked=False)
    lists: dict[str, list[str]] = {}
    for pool in pools.values():
        found = entrant.lists(pool) if isinstance(entrant, Listed) else entrant.prepare(pool)().lists(k)
        lists |= {post.file: [pool[n].file for n in own[:k]] for post, own in zip(pool, found, strict=True)}
    return lists
