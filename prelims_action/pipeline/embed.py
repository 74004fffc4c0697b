"""Make the vectors and term counts that the store lacks."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from prelims_action.embedding.backends import open_encoder
from prelims_action.embedding.encoder import FastRefusedError, Vector
from prelims_action.embedding.model import Model
from prelims_action.embedding.recipe import Recipe
from prelims_action.embedding.terms import count_terms
from prelims_action.pipeline.survey import Survey
from prelims_action.ranking.rankings import needs_terms, needs_vectors
from prelims_action.store.manifest import Manifest
from prelims_action.store.pieces import Pieces
from prelims_action.store.store import Arrays


@dataclass
class _Work:
    """Texts by key, so that equal posts are done once."""

    vectors: dict[str, str] = field(default_factory=dict)
    terms: dict[str, str] = field(default_factory=dict)


def embedded_survey(make: Callable[..., Survey], **options: Any) -> Survey:
    """Make a survey and `embed_missing`. Where fast precision fails its check, start again with exact."""
    refusals: dict[Recipe, str] = {}
    while True:
        survey = make(fast_refused=refusals)
        survey.notes += [
            f"Exact precision is kept until --reembed, as {cause}." for cause in refusals.values()
        ]
        try:
            embed_missing(survey, **options)
        except FastRefusedError as error:
            refusals[error.recipe] = error.cause
        else:
            return survey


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
    if not store.records:  # with records, the last post's withdrawal is still a change to make
        survey.require_posts()
    for recipe, work in _missing(survey, pieces, share).items():
        model = Model(recipe, survey.root, survey.progress)
        # The tokenizer loads without the interpreter's lock, so the network loads meanwhile.
        with survey.meter.stage("load model"), ThreadPoolExecutor(1) as background:
            counting = background.submit(_count, work.terms, model, store.terms)
            vectors = _encode(work.vectors, model, survey)
            counting.result()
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
        model.close_tokenizer()  # ranking a large site needs the room


def _encode(texts: dict[str, str], model: Model, survey: Survey) -> Iterable[tuple[int, Vector]]:
    return (
        open_encoder(model, survey.progress, survey.notes.append).encode(list(texts.values()))
        if texts
        else ()
    )


def _count(texts: dict[str, str], model: Model, terms: Arrays) -> None:
    if texts:
        tokenizer = model.tokenizer
        for key, text in texts.items():
            terms[key] = count_terms(tokenizer, text)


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
