"""Embed some texts with production's encoder, and measure what that costs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from prelims_action.embedding.backends import open_encoder
from prelims_action.embedding.model import Model
from prelims_action.embedding.recipe import Recipe
from prelims_action.evaluation.own_process import in_own_process
from prelims_action.memory import peak_memory_mb
from prelims_action.pipeline.meter import Meter
from prelims_action.progress import Progress
from prelims_action.ranking.scores import Scores
from prelims_action.store.pieces import Pieces


@dataclass(frozen=True)
class Trial:
    vectors: Scores
    load_seconds: float
    seconds: float
    peak_memory_mb: float
    notes: list[str]


def try_model(recipe: Recipe, texts: Iterable[str], progress: Progress) -> Trial:
    """A model's folder is looked for from the working directory."""
    keyed = {str(n): text for n, text in enumerate(texts)}
    return in_own_process(partial(_trial, recipe, keyed, Path.cwd(), progress, None))


def embed_into(
    folder: Path, recipe: Recipe, texts: Mapping[str, str], site: Path, progress: Progress
) -> Trial:
    """Each vector is kept in `folder` under its text's key as soon as it is made."""
    return in_own_process(partial(_trial, recipe, texts, site, progress, folder))


def open_pieces(folder: Path) -> Pieces:
    return Pieces(folder, "eval")


def _trial(
    recipe: Recipe, texts: Mapping[str, str], site: Path, progress: Progress, folder: Path | None
) -> Trial:
    model, meter, notes = Model(recipe, site, progress), Meter(), list[str]()
    keys, pieces, vectors = list(texts), open_pieces(folder) if folder else None, {}
    if not recipe.hosted:
        model.fetch_weights()  # a download is no part of the time
    with meter.stage("load"):
        made = open_encoder(model, progress, notes.append).encode(
            [texts[key][: recipe.max_chars] for key in keys]
        )
    with meter.stage("embed"):
        for n, vector in made:
            vectors[n] = vector
            if pieces:
                pieces.add(keys[n], vector)
    matrix = np.stack([vectors[n] for n in range(len(keys))])
    return Trial(matrix, meter.stages["load"], meter.stages["embed"], peak_memory_mb(), notes)
