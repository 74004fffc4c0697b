"""Make the vectors and term counts that the store lacks."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from prelims_action.embedding.backends import open_encoder
from prelims_action.embedding.model import Model
from prelims_action.embedding.recipe import Recipe
from prelims_action.embedding.terms import count_terms
from prelims_action.pipeline.survey import Survey
from prelims_action.ranking.rankings import needs_terms, needs_vectors
from prelims_action.store.manifest import Manifest
from prelims_action.store.pieces import Pieces


@dataclass
class _Work:
    """Texts by key, so that equal posts are done once."""

    vectors: dict[str, str] = field(default_factory=dict)
    terms: dict[str, str] = field(default_factory=dict)


def embed_missing(
    survey: Survey,
    *,
    save: bool = False,
    pieces: Pieces | None = None,
    share: Callable[[str], bool] | None = None,
) -> None:
    """Fill the survey's store in memory. Each new vector goes at once to `pieces`, and with `save` to disk.

    With a `share`, only the vectors whose keys it accepts are made.
    """
    store = survey.store
    for recipe, work in _missing(survey, pieces, share).items():
        model = Model(recipe, survey.root, survey.progress)
        with survey.meter.stage("load model"):
            for key, text in work.terms.items():
                store.terms[key] = count_terms(model.tokenizer, text)
            if not work.vectors:
                continue
            vectors = open_encoder(model, survey.progress, survey.notes.append).encode(
                list(work.vectors.values())
            )
        if save and store.manifest is None:
            store.save_manifest(Manifest.of(survey.recipes.chosen))
        with survey.meter.stage("embed"):
            keys = list(work.vectors)
            for n, vector in vectors:
                store.vectors[keys[n]] = vector
                if save:
                    store.vectors.save_one(keys[n])
                if pieces:
                    pieces.add(keys[n], vector)


def _missing(
    survey: Survey, pieces: Pieces | None, share: Callable[[str], bool] | None
) -> dict[Recipe, _Work]:
    missing: dict[Recipe, _Work] = defaultdict(_Work)
    store = survey.store
    for post in survey.scan.posts:
        if post.text is None:
            continue
        ranking, key = survey.scope.settings(post.group).ranking, post.keys.vector
        if (
            needs_vectors(ranking)
            and (survey.reembed or key not in store.vectors)
            and (not share or share(key))
        ):
            if pieces and (vector := pieces.find(key)) is not None:
                store.vectors[key] = vector
            else:
                missing[post.recipe].vectors[key] = post.text[: post.recipe.max_chars]
                survey.embedded += 1
        if needs_terms(ranking) and (survey.reembed or post.keys.terms not in store.terms) and not share:
            missing[post.recipe].terms[post.keys.terms] = post.text
    return missing
